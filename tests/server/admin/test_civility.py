"""What players tell the host, and what the host does about it, beside a running server."""

import json
import re

import asyncssh
import pytest
from click.testing import CliRunner

from dots_server.cli import dots_server
from dots_server.settings import Settings, flag
from dots_tui.accounts.queries import Bans, Players
from tests.support.admin import admin
from tests.support.clients import TextClient, new_key
from tests.support.databases import on_both_databases
from tests.support.live import draw_lines, meet
from tests.support.play import refused
from tests.support.server import ServerProcess, settings_here
from tests.support.waiting import until
from tests.support.web import visitor


@pytest.fixture
async def served(tmp_path, default_url):
    async with settings_here(tmp_path, database=default_url, web_port=0, chat="free", open=True) as settings:
        yield settings


@pytest.fixture
def host(default_url, capsys):
    """Runs a command, and returns what it printed."""

    async def run(*words):
        capsys.readouterr()
        await admin(default_url, *words)
        lines = capsys.readouterr().out.splitlines()  # The server in this process logs there too.
        text = "\n".join(line for line in lines if not re.match(r"[\d-]{10} [\d:]{8} \[", line))
        return json.loads(text) if "--json" in words else text

    return run


async def named(port, name, key=None):
    client = await TextClient.open(port, key)
    await client.ask(f"name {name}", type="hello")
    return client


@on_both_databases
async def test_a_report_reaches_the_host_as_text_and_is_closed(served, database_url, host):
    async with await named(served.port, "Ada") as ada, await named(served.port, "Mal O'Ry") as mal:
        await meet(ada, mal)
        await mal.ask("say [b]idiot[/]", type="ok")
        await ada.ask('report "mal o\'ry" it\'s \x1b[2J\x00\u202e "bad"', type="ok")
        (report,) = await host("reports", "--json")
        text = 'it\'s ?[2J?? "bad"'
        assert (report["by"], report["about"], report["text"], report["game"]) == ("Ada", "Mal O'Ry", text, 1)
        assert report["at"].endswith("+00:00")
        printed = await host("reports")
        assert text in printed and "Mal O'Ry: [b]idiot[/]" in printed
        with refused("no-such-report"):
            await host("close-report", report["id"], 99)
        assert await host("close-report", report["id"]) == "Closed 1 report."
        assert await host("reports", "--json") == [] and await host("reports") == "No report is open."


async def test_text_mode_blocks_by_a_name_with_or_without_quotes(served):
    async with await named(served.port, "Ada") as ada, await named(served.port, "Mal Ory") as mal:
        await ada.ask('block "mal ory"', type="ok")
        assert await ada.ask("blocked") == {"type": "blocked", "names": ["Mal Ory"]}
        assert (await mal.ask("challenge Ada"))["code"] == "challenges-off"
        assert (await ada.ask('report "Mal Ory"'))["code"] == "usage"
        await ada.ask("unblock Mal Ory", type="ok")
        assert (await ada.ask("blocked"))["names"] == []


@pytest.mark.slow
async def test_a_report_is_logged_without_its_words_and_counted(tmp_path, sqlite_url):
    async with (
        ServerProcess(tmp_path, database=sqlite_url, metrics_port=0) as server,
        await named(server.port, "Ada") as ada,
        await named(server.port, "Mallory"),
    ):
        await ada.ask("report Mallory Rudeness", type="ok")
        (entry,) = server.events("report")
        assert (entry["id"], entry["player"], entry["about"]) == (1, 1, 2)
        assert "Rudeness" not in server.log and "Mallory" not in server.log
        assert "dots_reports_total 1.0" in (await server.get("/metrics"))[1]


@on_both_databases
async def test_players_are_listed_newest_first(served, database_url, host, database):
    await database.write(lambda tx: Players(tx).enrol(Players(tx).add("Pupil", ["pupil"]).id, "Pupil"))
    async with await named(served.port, "Ada") as ada, await named(served.port, "李雷") as li:
        await draw_lines(await meet(ada, li, "2x2 10+0"), [ada, li])
        await meet(ada, li, room="unfinished")
        newest, older, pupil = await host("players", "--json")
        assert [(one["name"], one["games"]) for one in (newest, older)] == [("李雷", 1), ("Ada", 1)]
        assert older["first_seen"] <= newest["first_seen"] <= newest["last_seen"]
        assert pupil == {"name": "Pupil", "first_seen": None, "last_seen": None, "games": 0}
        assert (await host("players")).splitlines()[-1].split() == ["Pupil", "-", "-", "0"]


@on_both_databases
async def test_the_host_stops_a_tournament_in_which_a_block_does_not_hold(served, database_url, host):
    async with await named(served.port, "Ada") as ada, await named(served.port, "Bo") as bo:
        await ada.ask("block Bo", type="ok")
        await ada.ask("tournament new cup swiss 3 3x3 10+0", type="tournament")
        for client in (ada, bo):
            await client.ask("tournament join cup")
        ada.send("tournament start cup")
        await bo.next(type="state")
        (listed,) = await host("tournaments", "--json")
        assert (listed["code"], listed["organiser"], listed["status"]) == ("cup", "Ada", "running")
        assert (await host("tournaments")).split()[-6:] == ["cup", "Ada", "swiss", "running", "1", "2"]
        await host("stop-tournament", "CUP")
        await bo.next(type="state", reason="void")
        assert "the host stopped it" in (await ada.ask("tournament show cup", status="over"))["why"]
        assert await host("tournaments", "--json") == []
        for code, word in ("tournament-over", "cup"), ("no-such-tournament", "other"):
            with refused(code):
                await host("stop-tournament", word)


@pytest.mark.parametrize("target", ["player Mallory", "address 127.0.0.0/8"])
async def test_a_ban_tells_why_at_the_ssh_door(served, host, target):
    key = new_key()
    async with await named(served.port, "Mallory", key) as client:
        await host("ban", *target.split(), "--for", "7d", "--reason", "No insults, [b]please")
        await client.ended()
    told = r"banned from this server until [\d-]+ [\d:]+ UTC\. Reason: No insults, \[b\]please"
    assert re.search(told, client.stderr)
    with pytest.raises((ConnectionError, asyncssh.Error), match=told):
        await TextClient.open(served.port, key)
    assert re.search(r"until .* UTC  No insults", await host("bans"))


async def test_a_ban_tells_why_in_a_browser(served, host):
    async with visitor(served.web_port) as browser:
        socket = await browser.profile()
        await socket.rename("Mallory")
        await host("ban", "player", "Mallory", "--reason", "<b>Rude")
        for ended in await socket.ended(), await (await browser.socket()).ended():
            assert ended["line"].endswith("banned from this server. Reason: <b>Rude")
        await host("ban", "address", "127.0.0.1", "--reason", "<b>Again")

        async def page_says_why():
            status, page = await browser.get("/")
            return status == 403 and "Reason: &lt;b&gt;Again" in page

        await until(page_says_why)


@on_both_databases
async def test_a_ban_lapses_by_itself_unless_it_was_replaced(database_url, visit, database, clock, host):
    for name in ("Brief", "Longer", "Lasting"):
        await (await visit(name)).account.rename(name)
        await host("ban", "player", name, "--for", "1h")
    await host("ban", "address", "192.0.2.1", "--for", "1h")
    await host("ban", "player", "Longer", "--for", "1W")
    await host("ban", "player", "Lasting")
    clock.advance(3700)

    async def lapsed():
        bans = await database.read(lambda tx: [*Bans(tx).on_players(), *Bans(tx).on_networks()])
        return bans == ["Lasting", "Longer"]

    await until(lapsed)
    assert (await visit("Brief")).profile.name == "Brief"


@pytest.mark.parametrize(
    "words",
    ["--for 7", "--for 0d", "--for=-1d", "--for 1y", "--for 999999w", "--reason=", "--reason \x1b[2J"],
)
async def test_a_ban_with_wrong_terms_is_not_made(database, host, words):
    with refused("bad-option"):
        await host("ban", "address", "192.0.2.1", *words.split())
    assert await database.read(lambda tx: Bans(tx).networks()) == []


def test_the_help_of_run_has_a_handful_of_options_first_and_all_of_them_once():
    text = CliRunner().invoke(dots_server, ["run", "--help"]).output
    first, options = text.partition("Other options:")[0], re.compile(r"^  (--[a-z-]+)", re.M)
    assert {"--host", "--port", "--web-port"} <= set(options.findall(first)) and len(
        options.findall(first)
    ) < 9
    assert sorted(options.findall(text)) == sorted(map(flag, Settings.model_fields))
