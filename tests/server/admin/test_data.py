import asyncio
import resource
import shutil
import sqlite3
import stat
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import psycopg
import pytest

from dots_server.live_play import LivePlay
from dots_server.settings import Settings
from dots_tui import belongings
from dots_tui.accounts.account import Account
from dots_tui.accounts.queries import Bans, Players
from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.games.clocks import Clocks, TimeControl
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Live
from dots_tui.learn.queries import Completions, Training
from dots_tui.learn.records import FirstTry, Habit
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.news import AtomTokens
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Announcements, Presence, Sighting
from dots_tui.online.queries.ratings import Ratings, Skill
from dots_tui.online.queries.reports import Reports
from dots_tui.online.queries.table import Talk
from dots_tui.online.records import Offer
from dots_tui.online.terms import parse_terms
from dots_tui.rules import Board, Game
from dots_tui.solo.queries import Scores
from dots_tui.solo.setup import Setup
from dots_tui.solo.streak import first_match
from dots_tui.storage import Database, topics
from dots_tui.storage.location import Location
from dots_tui.storage.tables.learn import study
from dots_tui.storage.upkeep import replacing
from dots_tui.storage.upkeep.opening import opened
from dots_tui.tournaments.plan import parse_plan
from dots_tui.tournaments.queries import StoredTournaments
from dots_tui.tournaments.records import Meeting
from tests.support.admin import admin, admin_process, contents
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.databases import on_both_databases
from tests.support.live import draw_lines, meet
from tests.support.play import refused
from tests.support.server import server_here
from tests.support.waiting import until

HOUR = 3600


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path))


def transact(database, work):
    with opened(Location.parse(database), create=True) as connector:
        return connector.run(work, True, 30)[0]


def fill(tx):
    """Something in every table, as a server left it an hour ago, with Ada 20 seconds into her minute."""
    tx.now -= HOUR
    Presence(tx).beat("long gone")
    ada, lei, gone = (Players(tx).add(name, [name.lower()]).id for name in ("Ada", "李雷", "Gone"))
    Players(tx).give_key(ada, "ada")
    StoredTournaments(tx).add("cup", parse_plan("swiss 1"), ada)
    StoredTournaments(tx).add_entrant(cup := StoredTournaments(tx).get("cup"), lei, False)
    StoredTournaments(tx).add_meetings(cup, [Meeting(1, (StoredTournaments(tx).entrants(cup)[0].id,))])
    Scores(tx).save(Games(tx).add(first_match(tx, ada)).run.id, 7)
    clocks = Clocks(TimeControl(60_000, 0), (60_000, 60_000), tx.now - 20)
    game = Game.of(Board(3, 3), [0, 5])
    live = Games(tx).add(GameRecord(0, "online", game, (ada, lei), "person", 2, live=Live(clocks)))
    tx.connection.exec_driver_sql(  # `Reviews` would keep no review of a game that goes on.
        f"""INSERT INTO reviewed_position VALUES ({live.id}, 0, '{{"0": -3}}', true, NULL, NULL)"""
    )
    Completions(tx).complete(lei, "lesson")
    Ratings(tx).put(Skill(lei, 25.5, 1 / 3))
    Bans(tx).add("192.0.2.0/24")
    Players(tx).enrol(lei, "李雷")
    Presence(tx).remember(Sighting(ada, "192.0.2.1", tx.now))
    Announcements(tx).add("Hello")
    Talk(tx).add(live.id, ada, "Hello")
    Training(tx).add_first_try(lei, FirstTry(3, tx.now, 1234.5, 99.5))
    Training(tx).add_habit(lei, Habit(best_rush=4))
    Training(tx).correct(lei, live.id, 0, [live.id])
    Offers(tx).add(Offer(0, "quick", parse_terms("3x3 3d"), lei, "李雷"), "")
    Blocks(tx).add(lei, ada)
    Reports(tx).add(lei, Players(tx).get(ada), "Rude")
    AtomTokens(tx).renew(ada)
    place = {"size": "3x3", "lines": "b1", "line_count": 1, "text": "3x3 b1 {safe}"}
    about = {"name": "Opening", "headers": {}, "shared": False, "saved_at": tx.now}
    tx.connection.execute(study.insert(), {"player_id": ada, **about, **place})
    Games(tx).add(first_match(tx, gone))
    belongings.forget(tx, gone)


@pytest.fixture
def old_server(tmp_path, migrated_sqlite):
    path = tmp_path / "old" / "server.db"
    path.parent.mkdir()
    shutil.copy(migrated_sqlite, path)
    transact(path, fill)
    return path


@pytest.fixture
async def backup(old_server, tmp_path):
    await admin(old_server, "backup", path := tmp_path / "a #1?.db")
    return path


def next_ids(tx):
    match = Games(tx).add(first_match(tx, Players(tx).add("Next", ["next"]).id))
    return match.player_ids[1], match.run.id, match.id


def lasting(tables):
    """Without the clocks, which get held."""
    held = dict.fromkeys(("clocks_since", "due_at", "bank_ms", "away_since", "excused_until"))
    return {name: [row | held for row in rows] for name, rows in tables.items()}


def safety_copy(folder):
    (path,) = folder.glob("before-restore-*.db")
    return path


@on_both_databases
async def test_a_backup_holds_everything_in_one_private_file(database_url, tmp_path):
    transact(database_url, fill)
    (folder := tmp_path / "backups").mkdir()
    for _ in range(2):
        await admin(database_url, "backup", folder)
    first, second = folder.iterdir()
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    assert [table for table, rows in contents(database_url).items() if not rows] == []
    assert contents(first) == contents(second) == contents(database_url)


async def test_a_backup_replaces_no_file(old_server, backup, tmp_path):
    before = backup.read_bytes()
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    for path in (backup, old_server, tmp_path / "link"):
        with refused("file-exists"):
            await admin(old_server, "backup", path)
    with refused("bad-file"):
        await admin(old_server, "backup", tmp_path / "no" / "folder.db")
    assert backup.read_bytes() == before
    with refused("bad-file"):
        await admin(old_server, "backup", f"{tmp_path}/missing/")


@pytest.mark.slow
async def test_a_backup_that_does_not_fit_leaves_no_file(old_server, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    status, _, error = await admin_process(
        tmp_path,
        *("backup", folder, f"--database={old_server}"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )
    assert status == 1 and error.count("\n") == 1 and "Cannot write" in error and "full" in error
    assert not [*folder.iterdir()]


@on_both_databases
async def test_a_restore_into_nothing_gives_back_every_row_and_reuses_no_id(backup, database_url):
    before = backup.read_bytes()
    await admin(database_url, "restore", backup)
    assert backup.read_bytes() == before
    assert lasting(contents(database_url)) == lasting(contents(backup))
    assert [one.name for one in transact(database_url, lambda tx: Offers(tx).quick(9))] == ["李雷"]
    assert transact(database_url, next_ids) == (4, 3, 4)


@pytest.mark.slow
async def test_a_restore_can_be_undone_from_its_safety_copy(backup, database_url, tmp_path, capsys):
    transact(database_url, lambda tx: Players(tx).add("Newcomer", ["newcomer"]))
    before = contents(database_url)
    await admin(database_url, "restore", backup)
    assert str(safety_copy(tmp_path)) in capsys.readouterr().out
    assert contents(safety_copy(tmp_path)) == before
    assert transact(database_url, lambda tx: [row.name for row in Scores(tx).top(False, False, 9)]) == ["Ada"]
    await admin(database_url, "restore", safety_copy(tmp_path))
    assert [row["name"] for row in contents(database_url)["player"]] == ["Newcomer"]


@pytest.mark.slow
async def test_a_restore_that_fails_half_way_changes_nothing(backup, database_url, monkeypatch):
    transact(database_url, fill)
    before = contents(database_url)

    def fail(*_):
        raise Refused("storage-full", "")

    monkeypatch.setattr(replacing, "reserve_ids", fail)
    with refused("storage-full"):
        await admin(database_url, "restore", backup)
    assert contents(database_url) == before


def sql(*statements):
    def change(path):
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            for statement in statements:
                connection.execute(statement)

    return change


def rewritten(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


SPOILT = {
    "missing": (Path.unlink, "No such file"),
    "empty": (rewritten(lambda _: b""), "not a backup"),
    "text": (rewritten(lambda _: b"hello\n" * 999), "not a backup"),
    "cut short": (rewritten(lambda data: data[: len(data) // 2]), "damaged"),
    "overwritten": (rewritten(lambda data: data[:8192] + b"x" * 8192 + data[16384:]), "damaged"),
    "a changed line": (sql("UPDATE game SET lines = 'z9'"), "damaged"),
    "changed settings": (rewritten(lambda data: data.replace(b"Ada{}", b"Ada{\xff")), "damaged"),
    "an orphan": (sql("DELETE FROM player"), "damaged"),
    "a lost table": (sql("DROP TABLE rating"), "damaged"),
    "foreign": (lambda path: (path.unlink(), sql("CREATE TABLE alembic_version (x)")(path)), "not a backup"),
    "newer": (sql("UPDATE alembic_version SET version_num = '9999'"), "newer version"),
}


@pytest.mark.slow_variants
@pytest.mark.parametrize("fault", SPOILT)
async def test_a_bad_backup_is_refused_before_anything_is_touched(backup, old_server, tmp_path, fault):
    spoil, reason = SPOILT[fault]
    spoil(backup)
    before = contents(old_server)
    for target in (old_server, tmp_path / "new.db"):
        with pytest.raises(Refused, match=reason):
            await admin(target, "restore", backup)
    assert contents(old_server) == before and not (tmp_path / "new.db").exists()


@pytest.mark.slow
async def test_a_damaged_database_is_set_aside_and_a_foreign_one_left_alone(backup, old_server, tmp_path):
    old_server.write_bytes(damaged := old_server.read_bytes()[:4096] + b"x" * 200_000)
    await admin(old_server, "restore", backup)
    assert lasting(contents(old_server)) == lasting(contents(backup))
    assert [path.read_bytes() for path in old_server.parent.glob("damaged-*.db")] == [damaged]
    sql("CREATE TABLE recipes (x)")(tmp_path / "other.db")
    with refused("storage-foreign"):
        await admin(tmp_path / "other.db", "restore", backup)


@pytest.mark.slow
async def test_nobody_acts_as_somebody_else_even_before_hearing_of_a_restore(
    backup, database_url, database, connect
):
    """The guest has id 1 here, and Ada has it in the backup."""
    guest, endings = await connect(), []
    guest.account.endings.add(endings.append)
    seat = await guest.classic(Setup(opponent="friend"))

    async def meddle():
        while not endings:
            for act in (seat.undo, lambda: seat.play(0, seat.state.revision), guest.account.link_code):
                with suppress(Refused):
                    await act()

    await asyncio.gather(meddle(), admin(database_url, "restore", backup))
    for act in (
        guest.streak,
        lambda: belongings.delete(guest.account),
        lambda: guest.account.rename("Thief"),
    ):
        with refused("no-profile"):
            await act()
    seat.close()
    assert "restored" in endings[0]
    tables = contents(database_url)
    assert [(row["name"], row["link_hash"]) for row in tables["player"]] == [("Ada", None), ("李雷", None)]
    assert len(tables["game"]) == 2


@pytest.mark.slow
async def test_a_restore_does_not_wait_for_a_server_that_waits_for_it(backup, postgres):
    """A server takes a game's lock before it touches any table."""
    transact(url := postgres.new_database(), fill)
    with psycopg.connect(url) as server:
        server.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [topics.live_game(2)])
        await admin(url, "restore", backup)
    assert [row["id"] for row in contents(url)["player"]] == [4, 5]


async def test_a_database_deleted_under_its_server_is_not_restored_behind_its_back(backup, tmp_path):
    async with server_here(tmp_path):
        (tmp_path / "server.db").unlink()
        with refused("already-running"):
            await admin(tmp_path / "server.db", "restore", backup)


@pytest.mark.slow
async def test_no_revision_falls(backup, database_url):
    transact(database_url, fill)
    transact(database_url, lambda tx: Games(tx).replace(game := Games(tx).get(2), replace(game, revision=40)))
    await admin(database_url, "restore", backup)
    assert transact(database_url, lambda tx: Games(tx).get(2).revision) > 40


@pytest.mark.slow
@pytest.mark.parametrize("hours_until_started", [0, 5])
async def test_clocks_stand_as_they_were_in_the_backup(
    backup, database_url, engine, clock, hours_until_started
):
    await admin(database_url, "restore", backup)
    clock.now = time.time() + hours_until_started * HOUR
    database = Database(database_url, clock)
    live_play = LivePlay(backend := Backend(database, engine), Settings())
    await live_play.start()
    online = live_play.connect(
        account := Account(backend, local=False, key="ada"), "127.0.0.1", "HOST"
    ).online
    await online.join()
    state = (await online.seat(online.inbox.game_id)).state
    assert state.your_turn and state.clocks_ms(clock.now) == (40_000, 60_000)
    assert state.claim_at > clock.now + 60
    account.close()
    await online.leave()
    await live_play.stop()
    await database.close()


@pytest.mark.slow
async def test_backing_up_and_restoring_under_players(database_url, tmp_path):
    keys, path = (new_key(), new_key()), tmp_path / "backup.db"
    async with server_here(tmp_path, database=database_url) as port:
        players = [await TextClient.open(port, key) for key in keys]
        kept = await draw_lines(await meet(*players), players, 4)
        await admin(database_url, "backup", path)
        watcher = await Terminal.open(port, f"watch {kept['id']}")
        await watcher.sees(players[0].hello["name"])
        await draw_lines(kept, players, 3)
        await admin(database_url, "restore", path)
        await until(lambda: all(client.closed for client in (*players, watcher)))
        assert watcher.restored and "restored the server from a backup" in watcher.after_app
        again = [await TextClient.open(port, key) for key in keys]
        assert [client.hello for client in again] == [client.hello for client in players]
        for client in again:
            state = await client.ask("online", type="state")
            assert (state["id"], state["lines"]) == (kept["id"], kept["lines"])
        assert (await draw_lines(state, again))["reason"] == "boxes"
        for client in (*players, *again, watcher):
            client.drop()


async def test_a_move_carries_every_row_and_sequence(old_server, postgres):
    before, url = contents(old_server), postgres.new_database()
    await admin(old_server, "move", url)
    assert contents(old_server) == before and lasting(contents(url)) == lasting(before)
    assert transact(url, next_ids) == (4, 3, 4)
    with refused("not-empty"):
        await admin(old_server, "move", url)
    assert len(contents(url)["player"]) == 3


async def test_a_move_is_refused_while_serving_and_in_other_directions(old_server, postgres, tmp_path):
    url = postgres.new_database()
    async with server_here(tmp_path, database=str(old_server)):
        with refused("already-running"):
            await admin(old_server, "move", url)
    for source, target in ((url, old_server), (old_server, shutil.copy(old_server, tmp_path))):
        with refused("bad-database"):
            await admin(source, "move", target)
    with refused("bad-file"):
        await admin(tmp_path / "typo.db", "move", url)
    with refused("no-database"):
        await admin(url, "who")


async def test_a_backup_with_any_changed_byte_is_refused(backup, old_server):
    whole = backup.read_bytes()
    for place in (whole.index(b"Ada"), whole.index(b"192.0.2.0"), 18, 61, 69, len(whole) - 1):
        backup.write_bytes(whole[:place] + bytes([whole[place] ^ 3]) + whole[place + 1 :])
        with refused("bad-backup"):
            await admin(old_server, "restore", backup)


async def test_a_backup_that_has_served_as_a_database_still_restores(backup, old_server):
    await admin(backup, "ban", "address", "10.0.0.0/8")
    await admin(old_server, "restore", backup)
    assert len(contents(old_server)["address_ban"]) == 2


@pytest.mark.slow
async def test_after_a_move_the_old_file_says_where_the_data_went(old_server, backup, postgres):
    home, url = old_server.parent, postgres.new_database().replace("dots@", "dots:hunter2@")
    await admin(old_server, "move", url)
    before = contents(old_server)
    for words in (("ban", "player", "Ada"), ("backup", home), ("restore", backup), ("run", "--port=0")):
        status, _, error = await admin_process(home, *words)
        assert status == 1 and f"moved to {Location.parse(url)}" in error and "hunter2" not in error
    assert contents(old_server) == before
    status, _, error = await admin_process(home, "restore", backup, f"--database={old_server}")
    assert status == 0 and "moved to" in error
    assert await admin_process(home, "who") == (0, "Nobody is connected.\n", "")
