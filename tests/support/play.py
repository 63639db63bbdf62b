"""Playing games in tests."""

import time
from contextlib import contextmanager

import pytest

from dots_tui.errors import Refused
from dots_tui.notation import parse_line
from tests.support.waiting import until


class Clock:
    """The database's clock. It keeps real time until a test sets `now`."""

    def __init__(self):
        self.now = None

    def __call__(self):
        return time.time() if self.now is None else self.now

    def advance(self, seconds):
        self.now = self() + seconds


@contextmanager
def refused(code):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code, caught.value


async def draw(seat, *names):
    for name in names:
        await seat.play(parse_line(seat.state.game.board, name), seat.state.revision)
        await seat.settled()


async def _finish_match(seat, engine, pick):
    await seat.settled()
    if seat.state.record.turn is None:
        await seat.start()
        await seat.settled()
    while not seat.state.record.over:
        values = (await engine.line_values(seat.state.game, ms=None)).values
        await seat.play(pick(values, key=values.get), seat.state.revision)
        await seat.settled()


async def win_match(seat, engine):
    """Perfect play wins every Streak match."""
    await _finish_match(seat, engine, max)
    assert seat.state.record.winner == 2


async def lose_match(seat, engine):
    await _finish_match(seat, engine, min)
    assert seat.state.record.winner == 1


async def play_out(seats, lines=None):
    """Whoever is to move draws the first empty slot, to the end or for that many lines."""
    while not seats[0].state.record.over and lines != 0:
        (mover,) = [seat for seat in seats if seat.state.your_turn]
        await mover.play(mover.state.game.empty_slots[0], mover.state.revision)
        await until(lambda: len({seat.state.revision for seat in seats}) == 1)
        lines = lines and lines - 1
