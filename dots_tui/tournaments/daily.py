"""The arena that a server holds every day, so that its few players meet."""

import itertools
from datetime import time

from dots_tui.games.clocks import parse_clock
from dots_tui.notation.words import day
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.plan import Plan
from dots_tui.tournaments.queries import StoredTournaments

PLAN = Plan("arena", 30, Terms(Start(Board(4, 4)), parse_clock("3+2")))
_DAY = 86_400


def next_start(at: time, now: float) -> float:
    """That of the arena which should be running, if one should. `at` is in UTC."""
    after, offset = now - PLAN.length * 60, at.hour * 3600 + at.minute * 60
    return ((after - offset) // _DAY + 1) * _DAY + offset


def schedule(starts_at: float, tx: Transaction) -> None:
    """A day has one, whichever processes ask. If the host has changed the time, one that is yet to begin moves."""
    tx.lock(topics.LOBBY)
    stored, midnight = StoredTournaments(tx), starts_at - starts_at % _DAY
    if held := stored.daily_between(midnight, midnight + _DAY):
        if held.status == "open" and held.starts_at != starts_at:
            stored.update(held, starts_at=starts_at)
        return
    code = f"daily-{day(starts_at)}"
    codes = itertools.chain([code], (f"{code}-{number}" for number in itertools.count(2)))
    stored.add(next(one for one in codes if not stored.get(one)), PLAN, None, starts_at=starts_at, daily=True)
