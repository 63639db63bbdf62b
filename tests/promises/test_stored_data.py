"""What a release has stored opens whole in this version. These files are never made again: migrations must fit them."""

import json
import lzma
import sqlite3
import stat
from contextlib import closing
from functools import partial
from pathlib import Path

import psycopg
import pytest

from dots_tui.storage import Database
from tests.promises import survey
from tests.support.admin import admin, contents
from tests.support.clients import TextClient
from tests.support.live import draw_lines
from tests.support.play import refused
from tests.support.server import server_here

FIRST_TABLES = (
    *("player", "player_name", "player_key", "run", "game", "live_game", "current_game", "best", "tally"),
    *("rating", "node", "presence", "offer", "address_ban", "restore", "reviewed_position", "completed"),
)
TABLES = {
    "0001": FIRST_TABLES,
    "0007": (
        *FIRST_TABLES,
        *("game_player", "player_address", "announcement", "tournament", "entrant", "meeting", "remark"),
        *("spectator", "first_try", "habit", "correction"),
    ),
}
"""For each release, which is named after its last migration."""
MOVED_TO_GAME_PLAYER = {
    "game": ("id", {"player{}_id": "player_id", "bot{}": "bot"}),
    "live_game": (
        "game_id",
        {
            "bank{}_ms": "bank_ms",
            "away{}_since": "away_since",
            "excused{}_until": "excused_until",
            "rating{}_change": "rating_change",
        },
    ),
}


def where_it_went(table, columns):
    key, moved = MOVED_TO_GAME_PLAYER.get(table, ("", {}))
    for old, new in moved.items():
        for side in (1, 2):
            value = f"SELECT {new} FROM game_player p WHERE p.game_id = {table}.{key} AND side = {side}"
            columns = columns.replace(f'"{old.format(side)}"', f"({value})")
    return columns


def unpacked(release, name):
    return lzma.decompress((Path(__file__).parent / release / f"{name}.xz").read_bytes())


FACTS, CLUB_FACTS = (json.loads(unpacked(release, "said.json")) for release in TABLES)
"""For each database, what the release itself answered to the survey."""


def laid_out(folder, release, name, *others):
    for part in (name, *others):
        (folder / part).write_bytes(unpacked(release, part))
        (folder / part).chmod(0o644)
    return folder / name


def within(old, new):
    """`new`, without the fields that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: within(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


async def assert_same_answers(facts, ask):
    assert within(facts["said"], await ask(**facts["asked"])) == facts["said"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path))


@pytest.fixture
def release():
    return "0001"


@pytest.fixture
def stored(kind, release, request, tmp_path):
    if kind == "local":
        return laid_out(tmp_path, release, "local.db")
    if kind == "sqlite":
        log = ["server.db-wal"] if release == "0001" else []  # As a crash left it.
        return laid_out(tmp_path, release, "server.db", *log)
    url = request.getfixturevalue("postgres").new_database()
    with psycopg.connect(url) as connection:
        connection.execute(unpacked(release, "postgres.sql"))
    return url


@pytest.mark.parametrize("release", TABLES)
@pytest.mark.parametrize("kind", ["local", "sqlite", "postgres"])
async def test_opening_keeps_every_value_of_every_row(kind, release, stored):
    """A migration that moves a value must say here where it went."""

    def rows(queries):
        with closing(
            psycopg.connect(stored) if kind == "postgres" else sqlite3.connect(stored)
        ) as connection:
            found = {}
            for table, columns in queries.items():
                cursor = connection.execute(f'SELECT {columns} FROM "{table}"')
                found[table] = ", ".join(f'"{one[0]}"' for one in cursor.description), {*map(repr, cursor)}
            return found

    before = rows(dict.fromkeys(TABLES[release], "*"))
    await (database := Database(stored)).open()
    await database.close()
    after = rows({table: where_it_went(table, columns) for table, (columns, _) in before.items()})
    assert kind == "local" or all(values for _, values in before.values())
    assert not [table for table in before if before[table][1] - after[table][1]]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["local"])
async def test_a_local_database_answers_as_it_did(stored, tmp_path):
    await assert_same_answers(FACTS["local"], lambda **asked: survey.of_machine(tmp_path, **asked))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_servers_database_answers_as_it_did(kind, stored, tmp_path):
    await assert_same_answers(FACTS[kind], lambda **asked: survey.of_server(tmp_path, stored, **asked))


@pytest.mark.slow
async def test_an_old_backup_restores_into_either_kind(database_url, tmp_path):
    await admin(database_url, "restore", laid_out(tmp_path, "0001", "backup.db"))
    assert all(rows for table, rows in contents(database_url).items() if table in FIRST_TABLES)
    await assert_same_answers(
        FACTS["postgres"], lambda **asked: survey.of_server(tmp_path, database_url, **asked)
    )


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_its_live_game_goes_on_and_its_names_are_kept_and_guarded(kind, stored, tmp_path):
    async with server_here(tmp_path, database=str(stored)) as port:
        guest, jose = await TextClient.open(port), await TextClient.open(port, survey.key_of("José"))
        await guest.ask(f"resume {FACTS[kind]['asked']['guest_code']}", type="hello")
        await guest.ask("online", type="state")
        assert (await draw_lines(await jose.ask("online"), (guest, jose)))["reason"] == "boxes"
        for name in survey.NAMES:
            assert (await guest.ask(f"profile {name}"))["name"] == name
            async with await TextClient.open(port, survey.key_of(name)) as owner:
                assert (await owner.ask(f"name {name}"))["name"] == name
        assert (await guest.ask("name カ"))["code"] == "name-taken"
        assert all(stat.S_IMODE(path.stat().st_mode) == 0o600 for path in tmp_path.glob("server.db*[bml]"))
        for client in (guest, jose):
            client.drop()


@pytest.mark.parametrize("release", ["0007"])
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_first_visit_is_dated_by_the_earliest_trace(kind, stored):
    await (database := Database(stored)).open()
    await database.close()
    tables = contents(stored)
    for player in tables["player"]:
        named = min(row["taken_at"] for row in tables["player_name"] if row["player_id"] == player["id"])
        first, last = player["first_seen_at"], player["seen_at"]
        assert first <= min(named, last) if last else first is None


@pytest.mark.parametrize("kind", ["sqlite"])
async def test_ids_that_were_given_out_stay_used_though_their_rows_are_gone(stored):
    with closing(sqlite3.connect(stored)) as connection, connection:
        connection.execute("UPDATE sqlite_sequence SET seq = 9000")
    await (database := Database(stored)).open()
    await database.close()
    with closing(sqlite3.connect(stored)) as connection:
        given = connection.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
        assert {("game", 9000), ("offer", 9000)} <= {*given} and len(dict(given)) == len(given)
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()


async def assert_the_club_goes_on(facts, home, database):
    """Its host key, roster, cookies, tournaments, talk, correspondence and puzzle ratings."""
    laid_out(home, "0007", "host_key")
    async with survey.server_at(facts["moment"], home, database) as server:
        await assert_same_answers(facts, partial(survey.of_club, server, facts["moment"], database))


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0007"])
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_a_clubs_database_answers_as_it_did(kind, stored, tmp_path):
    await assert_the_club_goes_on(CLUB_FACTS[kind], tmp_path, stored)


@pytest.mark.slow
async def test_a_backup_with_a_checksum_restores_into_either_kind(database_url, tmp_path):
    await admin(database_url, "restore", laid_out(tmp_path, "0007", "backup.db"))
    await assert_the_club_goes_on(CLUB_FACTS["postgres"], tmp_path, database_url)


async def test_its_checksum_still_catches_a_changed_word(sqlite_url, tmp_path):
    (backup := tmp_path / "backup.db").write_bytes(
        unpacked("0007", "backup.db").replace(b"demain", b"jamais")
    )
    with refused("bad-backup"):
        await admin(sqlite_url, "restore", backup)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "kind"), [("0007", "local")])
async def test_a_local_database_with_games_from_positions_answers_as_it_did(stored, tmp_path):
    await assert_same_answers(CLUB_FACTS["local"], partial(survey.of_desk, tmp_path))
