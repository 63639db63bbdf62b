import codecs
import csv
import io
import json
import os
import re
import shlex

import pytest
import segno

from dots_tui import belongings
from dots_tui.belongings import prune_guests
from tests.support.admin import admin, contents
from tests.support.clients import Terminal
from tests.support.play import refused, win_match
from tests.support.roster import with_code
from tests.support.server import server_here, settings_here
from tests.support.waiting import until

LONG = "Maximilian Alexander Schwarzenberger"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path))


@pytest.fixture
def resume(connect):
    async def as_pupil(code):
        services = await connect()
        await services.account.resume(code)
        return services

    return as_pupil


async def test_names_are_made_to_fit_and_a_longer_list_keeps_them(enrol, connect, resume, database_url):
    await (await connect("stranger")).account.rename("Ada")
    listed = ["Ada", "Sam", "sam", "Sam 2", LONG, "Maximilian Schwarzenbach", "Ai"]
    first = await enrol(*listed)
    assert [*first] == ["Ada 2", "Sam", "sam 3", "Sam 2", "Maximilian S.", "Maximilian S. 2", "Ai 2"]
    again = await enrol("Zoë", *listed, "Sam")
    assert [name for name, code in again.items() if code] == ["Zoë", "Sam 4"]
    assert [*again][1:-1] == [*first]
    assert await enrol(*first) == dict.fromkeys(first, "")
    for name, code in first.items():
        assert (await resume(code)).account.profile.name == name


async def test_a_second_class_is_told_how_its_emma_gets_a_card(host, enrol, resume, tmp_path):
    first = await enrol("Emma Stone", "Ms Ray")
    (path := tmp_path / "7b.txt").write_text("Kofi Osei\nEmma Stone\nMs Ray")
    err = (await host("roster", path)).err
    assert "no new code or card: Emma Stone, Ms Ray." in err
    advice = shlex.split(re.search(r"run this again with (.*)\.", err)[1])
    second = await enrol("Kofi Osei", "Emma Stone", "Ms Ray", options=advice)
    assert [name for name, code in second.items() if code] == ["Emma Stone 2"]
    for name, codes in {"Emma Stone": first, "Emma Stone 2": second}.items():
        assert (await resume(codes[name])).account.profile.name == name
    with refused("bad-roster"):
        await enrol("Zoë", options=["--another", "Emma Stone"])


async def test_cards_lead_to_the_running_server_and_names_stay_text(host, tmp_path, sqlite_url):
    (tmp_path / "list").write_text(f"=1+1\n<b>\n{LONG}")
    async with settings_here(tmp_path, database=sqlite_url, web_port=0) as server:
        out, err = await host(
            "roster", tmp_path / "list", "--open", "--cards", cards := tmp_path / "cards.html"
        )
        assert out.encode().startswith(codecs.BOM_UTF8)
        rows = [*csv.DictReader(io.StringIO(out[1:]))]
        async with await with_code(server.port, rows[0]["code"]) as pupil:
            assert (pupil.hello["name"], pupil.hello["guest"]) == ("=1+1", False)
    assert [row["name"] for row in rows] == ["'=1+1", "<b>", "Maximilian S."]
    assert f"{LONG} plays as Maximilian S." in err
    page = cards.read_text()
    assert "<b>" not in page and "&lt;b&gt;" in page and cards.stat().st_mode & 0o777 == 0o600
    for row in rows:
        assert row["ssh"] == f"ssh -p {server.port} {row['code']}@127.0.0.1"
        assert row["link"] == f"http://127.0.0.1:{server.web_port}/join/{row['code']}"
        picture = segno.make_qr(row["link"], error="m", mask=0).svg_inline().split(' d="')[-1]
        assert row["ssh"] in page and row["link"] in page and picture in page


async def test_names_in_a_guessed_code_page_are_shown_and_asked_about(host, tmp_path, monkeypatch, capsys):
    (path := tmp_path / "list").write_bytes("Łukasz Wałęsa\nMałgorzata Żak".encode("cp1250"))
    with refused("bad-roster") as caught:
        await host("roster", path)
    assert "add --encoding windows-1250." in caught.value.message
    assert "Łukasz Wałęsa" in capsys.readouterr().err
    assert "Łukasz Wałęsa,," in (await host("roster", path, "--encoding", "windows-1250", "--dry-run")).out

    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        keys.write(b"\n")
        with refused("declined"):
            await host("roster", path)
        keys.write(b"y\n")
        out, err = await host("roster", path)
    assert [row["name"] for row in csv.DictReader(io.StringIO(out[1:]))] == [
        "Łukasz Wałęsa",
        "Małgorzata Żak",
    ]
    assert "Added 2 players" in err


async def test_no_code_is_lost_to_a_rehearsal_a_failure_or_later_cards(enrol, tmp_path, database_url):
    cards = tmp_path / "cards.html"
    assert await enrol("Ada", options=["--dry-run", "--cards", cards]) == {"Ada": ""}
    with refused("bad-file"):
        await enrol("Ada", options=["--cards", tmp_path / "no" / "cards.html"])
    with refused("bad-roster"):
        await enrol("Ada", "Bo\x1b[2J", options=["--cards", cards])
    assert not contents(database_url)["player"] and not cards.exists()
    ada = (await enrol("Ada", options=["--cards", cards]))["Ada"]
    await enrol("Ada", options=["--cards", cards])
    bob = (await enrol("Ada", "Bob", options=["--cards", cards]))["Bob"]
    assert bob in cards.read_text() and ada in (tmp_path / "cards-1.html").read_text()


async def test_a_roster_can_come_before_the_first_run(tmp_path, capsys):
    (tmp_path / "list").write_text("Ada")
    await admin(tmp_path / "new" / "server.db", "roster", tmp_path / "list", "--public-url=https://a.example")
    out, err = capsys.readouterr()
    _, code, ssh, link = out.splitlines()[1].split(",")
    assert (ssh, link) == (f"ssh -p 2222 {code}@a.example", f"https://a.example/join/{code}")
    assert "a new one was made" in err


@pytest.mark.slow
async def test_a_code_outlasts_linking_and_a_restore_until_it_is_replaced(
    enrol, host, connect, resume, tmp_path
):
    old = (await enrol("Ada"))["Ada"]
    by_code, laptop, browser = await resume(old), await connect("laptop"), await connect("browser:1")
    await belongings.link(laptop.account, await by_code.account.link_code())
    await belongings.link(browser.account, old)
    with refused("key-in-use"):
        await laptop.account.remove_key((await laptop.account.keys())[0].fingerprint)
    ended = []
    for one in (by_code, laptop, browser):
        one.account.endings.add(lambda _, one=one: ended.append(one))
    assert (await resume(old)).account.profile.name == browser.account.profile.name == "Ada"

    new = (await host("code", "ada")).out.strip()
    await until(lambda: ended)
    with refused("bad-code"):
        await resume(old)
    assert (await resume(new)).account.profile.name == "Ada" and ended == [by_code]
    newest = (await host("code", "ada", "--sign-out")).out.strip()
    await until(lambda: laptop in ended and browser in ended)

    await host("backup", tmp_path / "backup.db")
    await host("restore", tmp_path / "backup.db")
    assert (await resume(newest)).account.name_locked and await enrol("Ada") == {"Ada": ""}


async def test_a_guests_new_code_ends_the_old_one_and_its_session(host, connect, resume):
    guest, ended = await connect(), []
    guest.account.endings.add(ended.append)
    new = (await host("code", guest.account.profile.name)).out.strip()
    await until(lambda: ended)
    with refused("bad-code"):
        await resume(guest.account.resume_code)
    assert (await resume(new)).account.profile == guest.account.profile


@pytest.mark.parametrize("key", ["key", "browser:1"])
async def test_only_the_host_can_change_or_shed_a_locked_name(host, connect, engine, key):
    rude, other = await connect(key), await connect("other")
    await host("rename", rude.account.profile.name, "Polite", "--lock")
    seat = await rude.streak()
    await win_match(seat, engine)
    with refused("name-locked"):
        await seat.save("Rude")
    assert (await seat.save("Polite")).streak == 1
    seat.close()
    code = await other.account.link_code()
    for escape in (
        rude.account.rename("polite"),
        belongings.delete(rude.account),
        belongings.link(rude.account, code),
    ):
        with refused("name-locked"):
            await escape
    assert "locked" in (await host("rename", "Polite", "Kind")).out
    await host("rename", "Kind", "Kind", "--unlock")
    await rude.account.rename("Mine")


async def test_an_old_name_is_free_only_when_the_host_says_so(host, connect):
    impostor, ada = await connect("impostor"), await connect("ada")
    await impostor.account.rename("Ada")
    await host("rename", "Ada", "Bob")
    with refused("name-taken"):
        await ada.account.rename("Ada")
    await host("rename", "Ada", "Bob", "--free")
    await ada.account.rename("Ada")
    with refused("name-taken"):
        await ada.account.rename("Bob")


async def test_pupils_and_locked_guests_never_expire(enrol, host, connect, database, clock, default_url):
    await enrol("Ada")
    locked, _ = await connect(), await connect()
    await host("rename", locked.account.profile.name, "Bob", "--lock")
    clock.advance(1000 * 86_400)
    await prune_guests(database, days=30)
    assert [row["name"] for row in contents(default_url)["player"]] == ["Ada", "Bob"]
    assert json.loads((await host("whois", "ada", "--json")).out)["last_seen"] is None


async def test_profile_offers_a_pupil_neither_a_new_name_nor_deletion(enrol, tmp_path, sqlite_url):
    code = (await enrol("Ada"))["Ada"]
    async with server_here(tmp_path, database=sqlite_url) as port, await with_code(port, code) as text:
        assert (await text.ask("name Rude"))["code"] == "name-locked"
        app = await Terminal.open(port, connection=text.connection)
        await app.tap_on("Profile")
        await app.sees("The host has locked your name.")
        await app.sees("Rating and record")
        assert "Change" not in app.text and "Delete" not in app.text
