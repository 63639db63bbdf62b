import io
import json

import pytest

from dots_tui.accounts.queries import Bans, Players
from dots_tui.online.queries.presence import ADDRESS_DAYS, ADDRESSES_KEPT, Presence, Sighting
from tests.support.admin import contents
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.databases import on_both_databases
from tests.support.live import draw_lines, meet
from tests.support.play import refused
from tests.support.server import server_here


async def test_whois_finds_someone_who_has_left_by_an_earlier_name(host, visit, database_url):
    gone = await visit("SHA256:abc")
    await gone.account.rename("Rude")
    await gone.account.rename("Angel")
    await gone.close()
    facts = json.loads((await host("whois", "rude", "--json")).out)
    assert (facts["name"], facts["number"]) == ("Angel", gone.account.profile.id)
    assert not facts["connected"] and facts["addresses"][0]["address"] == "127.0.0.1"
    out = (await host("whois", "rude")).out
    assert all(part in out for part in ("SHA256:abc", "127.0.0.1", facts["last_seen"]))


async def test_only_a_few_addresses_are_kept_and_not_for_long(database, clock, database_url):
    def seen(tx, number):
        Presence(tx).remember(Sighting(ada.id, f"192.0.2.{number}", tx.now - (20 - number) * 86_400))

    def kept():
        return {int(row["address"].split(".")[3]) for row in contents(database_url)["player_address"]}

    ada = await database.write(lambda tx: Players(tx).add("Ada", ["ada"]))
    await database.write(lambda tx: [seen(tx, number) for number in range(10)])
    assert kept() == set(range(10 - ADDRESSES_KEPT, 10))
    clock.advance((ADDRESS_DAYS - 11.5) * 86_400)
    assert len(await database.read(lambda tx: Presence(tx).recent())) == 1
    await database.write(lambda tx: Presence(tx).forget_old_addresses())
    assert kept() == {9}


@pytest.mark.slow
async def test_deleting_a_player_resigns_their_games_and_frees_their_name(host, tmp_path, database_url):
    async with (
        server_here(tmp_path, database=database_url) as port,
        await TextClient.open(port, new_key()) as rude,
        await TextClient.open(port, new_key()) as penfriend,
        await TextClient.open(port) as opponent,
    ):
        await rude.ask("name Rude", type="hello")
        await meet(rude, penfriend, "3x3 3d", "slow")
        await draw_lines(await meet(rude, opponent), (rude, opponent), 4)
        await host("rename", "Rude", "Rude", "--lock")
        assert "Resigned 2 games" in (await host("delete-player", "Rude")).out
        await rude.ended()
        assert "deleted" in rude.stderr
        assert (await opponent.next(type="state", reason="resign"))["winner"] == 2
        await penfriend.next(type="state", reason="void")
        await opponent.ask("name Rude", type="hello")


@pytest.mark.parametrize(
    ("players", "terminal", "answer", "banned"),
    [(2, False, "n", True), (1, True, "n", True), (2, True, "n", False), (2, True, "y", True)],
)
async def test_an_address_ban_counts_and_asks_only_a_terminal(
    host, visit, database, monkeypatch, players, terminal, answer, banned
):
    class Input(io.StringIO):
        def isatty(self):
            return terminal

    for number in range(players):
        await visit(f"key {number}")
    monkeypatch.setattr("sys.stdin", Input(f"{answer}\n"))
    monkeypatch.setattr("dots_tui.online.presence.DEAD_AFTER_SECONDS", 600)
    assert "hits 0 players" in (await host("ban", "address", "2001:db8::/64")).out
    if banned:
        assert f"hits {players} player" in (await host("ban", "address", "127.0.0.0/24")).out
    else:
        with refused("declined"):
            await host("ban", "address", "127.0.0.0/24")
    assert ("127.0.0.0/24" in await database.read(lambda tx: Bans(tx).networks())) == banned


@pytest.mark.parametrize("text", ["", "a" * 201, "\x1b[2J"])
async def test_an_announcement_is_a_short_plain_line(host, text):
    with refused("bad-option"):
        await host("announce", text)


@pytest.mark.slow
@on_both_databases
async def test_announcements_reach_every_process_once(host, tmp_path, database, database_url):
    await database.open()
    await host("announce", "Before anyone came")
    async with server_here(tmp_path, database=database_url, motd=" Be\nkind ") as port:
        if "postgres" in database_url:
            async with server_here(tmp_path, database=database_url) as other_port:
                await hear_announcements(host, port, other_port)
        else:
            await hear_announcements(host, port, port)


async def hear_announcements(host, port, other_port):
    async with (
        await TextClient.open(port) as script,
        await TextClient.open(port) as near,
        await TextClient.open(other_port) as far,
        await Terminal.open(other_port) as app,
    ):
        assert script.hello["motd"] == "Be kind"
        for client in (near, far):
            await client.ask("notices on", type="ok")
        await app.sees("Streak")
        said = ["Again", "Again", "[b]Pens down"]
        for text in said:
            await host("announce", text)
        for client in (near, far):
            assert [(await client.next(code="announcement"))["text"] for _ in said] == said
        await app.sees("From the host: [b]Pens down")
        assert (await script.ask("lobby"))["type"] == "lobby"


async def test_an_announcement_can_be_read_on_a_phone_that_shows_a_card(tmp_path, database_url, host):
    async with (
        server_here(tmp_path, database=database_url) as port,
        await Terminal.open(port, size=(40, 20)) as app,
    ):
        await app.tap_on("Online")
        await app.sees("Your name")
        await host("announce", "This is the last round, so pens down")
        await app.sees("pens down")


async def test_a_name_that_ends_in_a_full_stop_gets_no_second_one(enrol, host):
    await enrol("Ada Lovelace")
    assert (await host("rename", "Ada Lovelace", "Ada L.")).out.startswith(
        "Renamed Ada Lovelace to Ada L. The"
    )
    for *command, done in (
        ("ban", "player", "Banned"),
        ("unban", "player", "Unbanned"),
        ("delete-player", "Deleted"),
    ):
        assert (await host(*command, "Ada L.")).out.strip() == f"{done} Ada L."
