"""Calls a player back to a game, whichever page they have open above it."""

import time
from functools import partial

from textual.screen import Screen
from textual.timer import Timer

from dots_tui.games.state import SeatState
from dots_tui.ui.screens.online.clock_faces import LOW_TIME_MS

LONG_WAIT_SECONDS = 20
_LONGEST_TIMER_SECONDS = 5
"""Even when stopped, a timer keeps its whole app in memory until it would have been due."""


class TurnBell:
    """It rings for their turn after a long wait, for a takeback to answer, and once for low time."""

    def __init__(self, page: Screen[None]) -> None:
        self._page = page
        self._waiting_since: float | None = None
        self._low_time: Timer | None = None
        self._warned = self._asked = False

    def follow(self, state: SeatState, now: float) -> None:
        if self._low_time:
            self._low_time.stop()
        if not state.you:
            return
        if state.takeback_to_answer and not self._asked:
            self._page.app.bell()
        self._asked = state.takeback_to_answer
        if not state.your_turn:
            self._waiting_since = self._waiting_since or now
            return
        if self._waiting_since and now - self._waiting_since >= LONG_WAIT_SECONDS:
            self._page.app.bell()
        self._waiting_since = None
        if (clocks := state.clocks_ms(now)) and not (self._warned or state.record.correspondence):
            seconds = state.held_seconds(now) + (clocks[state.you - 1] - LOW_TIME_MS) / 1000
            self._warn_at(time.monotonic() + seconds)

    def _warn_at(self, moment: float) -> None:
        if (left := moment - time.monotonic()) > 0:
            self._low_time = self._page.set_timer(
                min(left, _LONGEST_TIMER_SECONDS), partial(self._warn_at, moment)
            )
        else:
            self._warned = True
            self._page.app.bell()
