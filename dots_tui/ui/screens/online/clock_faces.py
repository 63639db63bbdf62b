"""A live game's clocks as the screen shows them, and when that next changes."""

from dots_tui.games.clocks import clock_face
from dots_tui.games.state import SeatState
from dots_tui.online.terms import Terms
from dots_tui.ui.widgets.players import ClockFace

LOW_TIME_MS = 20_000
_HOUR_MS = 3_600_000


def face(state: SeatState, side: int, now: float) -> ClockFace | None:
    clocks, control = state.clocks_ms(now), Terms.of(state.record).clock
    if not (clocks and control):
        return None
    ms = clocks[side - 1]
    low = ms < (_HOUR_MS if control.days else LOW_TIME_MS)
    return ClockFace(clock_face(ms, bool(control.days)), ms / control.base_ms, low)


def next_change(state: SeatState, now: float) -> float | None:
    """The seconds until a figure on the screen changes, if one will."""
    turn, clocks = state.record.turn, state.clocks_ms(now)
    left = [state.held_seconds(now), clocks[turn - 1] / 1000] if clocks and turn else []
    left += [state.claim_at - now] if state.claim_at else []
    step = 60 if state.record.correspondence else 1
    return next((seconds % step + 0.01 for seconds in left if seconds > 0), None)
