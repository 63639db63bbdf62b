"""What is kept for a limited time is deleted when that is up, though nobody comes."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dots_server import live_play as chores
from dots_tui.games.clocks import parse_clock
from dots_tui.online.terms import Terms
from tests.support.admin import contents
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def pruning_often(monkeypatch):
    monkeypatch.setattr(chores, "PRUNE_SECONDS", 0.05)


async def test_talk_addresses_and_offers_go_by_themselves(visit, clock, database, database_url):
    ada, bo = await visit("ada"), await visit("bo")
    await ada.online.room("tea", Terms())
    seat = await bo.online.seat((await bo.online.room("tea", Terms())).game_id)
    await seat.say("well played")
    await seat.resign()
    await ada.online.seek(Terms(clock=parse_clock("3d")))
    for player in (ada, bo):
        await player.close()

    def kept():
        stored = contents(database_url, but=())
        return {table for table in ("remark", "player_address", "offer") if stored[table]}

    assert len(kept()) == 3
    clock.advance(29 * 86_400)
    await until(lambda: "offer" not in kept())
    assert kept() == {"remark", "player_address"}
    clock.advance(86_400)
    await until(lambda: not kept())
    if not database.location.postgres_url:
        path = Path(database_url.removeprefix("sqlite:///"))
        with closing(sqlite3.connect(path)) as connection:
            await until(lambda: not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
        assert b"Well played" not in path.read_bytes()
