import json

import asyncssh
import pytest

from dots_tui.accounts.queries import Bans, Players
from dots_tui.online.queries.presence import Presence
from tests.support.admin import admin, admin_process
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.play import refused, win_match
from tests.support.server import server_here
from tests.support.waiting import until


@pytest.fixture
async def port(tmp_path, database_url):
    async with server_here(tmp_path, database=database_url) as served:
        yield served


async def test_who_lists_names_as_typed_in_straight_columns(port, database_url, capsys):
    await admin(database_url, "who")
    assert capsys.readouterr().out.endswith("Nobody is connected.\n")
    async with await TextClient.open(port) as first, await TextClient.open(port) as second:
        await first.ask("name 李雷", type="hello")
        await second.ask("name [/] '; --", type="hello")
        capsys.readouterr()
        await admin(database_url, "who")
        assert [line[: line.index("0.0.1") + 5] for line in capsys.readouterr().out.splitlines()[1:]] == [
            "李雷       127.0.0.1",
            "[/] '; --  127.0.0.1",
        ]


async def test_who_leaves_out_the_players_of_a_dead_process(database, default_url, clock, capsys):
    def arrive(tx, name):
        Presence(tx).beat(name)
        Presence(tx).add(name, name, Players(tx).add(name, [name]).id, "192.0.2.1")

    clock.advance(-60)
    await database.write(lambda tx: arrive(tx, "dead"))
    clock.advance(600)
    await database.write(lambda tx: arrive(tx, "alive"))
    await admin(default_url, "who", "--json")
    assert [one["name"] for one in json.loads(capsys.readouterr().out)] == ["alive"]


async def test_a_banned_player_is_thrown_out_and_kept_out_until_unbanned(port, database_url, capsys):
    key = new_key()
    async with await TextClient.open(port, key) as client, await TextClient.open(port) as bystander:
        await client.ask("name Mallory", type="hello")
        async with await Terminal.open(port, "streak", key) as terminal:
            await terminal.sees("Start")
            await admin(database_url, "ban", "Player", " mallory ")
            await terminal.ended()
            assert terminal.restored and "banned" in terminal.after_app
        await client.ended()
        assert await bystander.ask("lobby", type="lobby")
    with pytest.raises(ConnectionError, match="banned"):
        await TextClient.open(port, key)
    await admin(database_url, "bans")
    assert "player  Mallory\n" in capsys.readouterr().out
    await admin(database_url, "unban", "player", "Mallory")
    async with await TextClient.open(port, key) as client:
        assert client.hello["name"] == "Mallory"
    with refused("not-banned"):
        await admin(database_url, "unban", "player", "Mallory")


async def test_a_banned_network_is_thrown_out_and_kept_out(port, database_url):
    async with await TextClient.open(port) as client:
        await admin(database_url, "ban", "address", "127.0.0.9/24")
        await client.ended()
    with pytest.raises(asyncssh.Error, match="banned"):
        await TextClient.open(port)
    with refused("not-banned") as caught:
        await admin(database_url, "unban", "address", "127.0.0.1")
    assert "Still banned: 127.0.0.0/24" in caught.value.message


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" 192.0.2.7 ", "192.0.2.7/32"),
        ("192.0.2.7/255.255.255.0", "192.0.2.0/24"),
        ("::ffff:192.0.2.7", "192.0.2.7/32"),
        ("[2001:DB8::1]", "2001:db8::1/128"),
        ("2001:db8::1/64", "2001:db8::/64"),
        ("fe80::1%eth0", "fe80::1/128"),
    ],
)
async def test_an_address_may_be_written_in_any_way(database, default_url, typed, stored):
    await admin(default_url, "ban", "address", typed)
    assert await database.read(lambda tx: Bans(tx).networks()) == [stored]
    await admin(default_url, "unban", "address", typed)
    assert await database.read(lambda tx: Bans(tx).networks()) == []


async def test_a_rename_reaches_the_player_and_obeys_the_rules_for_names(connect, database_url):
    rude, ada = await connect("rude"), await connect("ada")
    await ada.account.rename("Ada")
    await admin(database_url, "rename", rude.account.profile.name, "José")
    await until(lambda: rude.account.profile.name == "José")
    with refused("name-taken"):
        await admin(database_url, "rename", "José", "АDA")
    with refused("bad-name"):
        await admin(database_url, "rename", "José", "\x1b[2J")


@pytest.mark.slow
async def test_a_removed_score_leaves_an_open_hall_and_cannot_be_saved_again(connect, engine, database_url):
    cheat, tables = await connect("cheat"), []
    seat = await cheat.streak()
    for wins in (1, 2):
        await seat.reset()
        for _ in range(wins):
            await win_match(seat, engine)
        await seat.save("Cheat")
    stop = await cheat.hall.follow(0, False, lambda rows: tables.append([row.streak for row in rows]))
    with refused("no-such-score") as caught:
        await admin(database_url, "remove-score", "Cheat", "3")
    assert "Saved streaks: 2, 1." in caught.value.message
    await admin(database_url, "remove-score", "Cheat", "2")
    await until(lambda: tables == [[2], [1]] and not seat.state.record.started)
    with refused("nothing-to-save"):
        await seat.save("Cheat")
    await admin(database_url, "remove-score", "Cheat", "ALL")
    await until(lambda: tables[-1] == [])
    stop()
    seat.close()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["ban", "player", "Nobody"], "Nobody is called 'Nobody'"),
        (["ban", "address", "example.org\n\x1b[2J"], "not an address"),
        (["ban", "Mallory"], "'player', 'address'"),
        (["who", "--database=mysql://x"], "A database is"),
    ],
)
async def test_a_wrong_call_gets_one_line(tmp_path, sqlite_url, words, reason):
    status, out, error = await admin_process(tmp_path, words[0], f"--database={sqlite_url}", *words[1:])
    assert status != 0 and out == "" and reason in error
    assert error.endswith("\n") and error[:-1].isprintable()


@pytest.mark.parametrize(
    "words",
    ["who", "bans", "ban player A", "unban address ::1", "rename A B", "remove-score A 1", "backup ."],
)
async def test_a_mistyped_database_is_not_made(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    with refused("no-database"):
        await admin("typo/server.db", *words.split())
    assert not [*tmp_path.iterdir()]


async def test_an_unused_postgres_database_is_left_unused(postgres):
    url = postgres.new_database()
    for _ in range(2):
        with refused("no-database"):
            await admin(url, "who")
