"""Calls a player back to a game, whichever page they have open above it."""

from dots_tui.games.state import SeatState
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.widgets.clock import LOW_TIME_MS, Alarm, now

LONG_WAIT_SECONDS = 20


class TurnBell:
    """It rings for their turn after a long wait, for a takeback to answer, and once for low time."""

    def __init__(self, page: GameScreen) -> None:
        self._page, self._low_time = page, Alarm(page, self._warn_if_low)
        self._waiting_since: float | None = None
        self._warned = self._asked = False
        page.seat.listen(page.heard(self._follow))

    def _follow(self, state: SeatState) -> None:
        asked, moment = "answer_takeback" in state.actions, now(self._page)
        waited = moment - (self._waiting_since or moment)
        if (asked and not self._asked) or (state.your_turn and waited >= LONG_WAIT_SECONDS):
            self._page.app.bell()
        self._asked, self._waiting_since = asked, None if state.your_turn else self._waiting_since or moment
        self._warn_if_low()

    def _warn_if_low(self) -> None:
        state, moment = self._page.seat.state, now(self._page)
        clocks = state.clocks_ms(moment)
        if self._warned or not (clocks and state.your_turn) or state.record.correspondence:
            return
        left = state.held_seconds(moment) + (clocks[state.game.turn - 1] - LOW_TIME_MS) / 1000
        self._low_time.set(left)
        if left <= 0:
            self._warned = True
            self._page.app.bell()
