"""A player's clock, and what else it takes to show the time passing."""

from collections.abc import Callable
from typing import NamedTuple

from textual.geometry import Region
from textual.reactive import reactive, var
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget
from typing_extensions import override

from dots_tui.games.clocks import clock_face
from dots_tui.games.state import SeatState
from dots_tui.online.terms import Terms
from dots_tui.ui.host import host_of
from dots_tui.ui.text import strip_of

LOW_TIME_MS, _LOW_BY_DAYS_MS = 20_000, 3_600_000
_LONGEST_TIMER_SECONDS = 5
"""Even when stopped, a timer keeps its whole app in memory until it would have been due."""


def now(widget: Widget) -> float:
    """By the clock that games are timed with."""
    return host_of(widget).services.backend.database.clock()


class Alarm:
    """One timer at a time. A long one rings early, so `ring` must look at the time, and set it again."""

    def __init__(self, widget: Widget, ring: Callable[[], object]) -> None:
        self._widget, self._ring = widget, ring
        self._timer: Timer | None = None

    def set(self, seconds: float) -> None:
        """It stays off for a time that is not in the future."""
        if self._timer:
            self._timer.stop()
        seconds = min(seconds, _LONGEST_TIMER_SECONDS)
        # `set_timer` would ring through the widget's queue, which costs more.
        self._timer = self._widget.set_interval(seconds, self._ring_once) if seconds > 0 else None

    def _ring_once(self) -> None:
        self.set(0)
        self._ring()

    def count_down(self, left: float, step: int = 1) -> None:
        """It rings when a countdown in steps of so many seconds has its next figure."""
        self.set(left % step + 0.01 if left > 0 else 0)


class Face(NamedTuple):
    time: str = ""
    share: float = 0
    """Of the time that the game began with."""
    low: bool = False
    running: bool = False

    @property
    def width(self) -> int:
        return len(self.time) + 2


class Clock(Widget, inherit_css=False):
    """It ticks by itself, and needs a layout only when it gains or loses a digit. Without a state it rests."""

    state: var[SeatState | None] = var(None, init=False)
    face = reactive(Face(), init=False)

    def __init__(self, side: int) -> None:
        super().__init__(classes=f"-side-{side}")
        self._side, self._alarm = side, Alarm(self, self._tick)

    def watch_state(self) -> None:
        self._tick()

    def watch_face(self, before: Face, face: Face) -> None:
        if face.width != before.width:
            self.styles.width = face.width

    def _tick(self) -> None:
        state, moment = self.state, now(self)
        if not (state and (control := Terms.of(state.record).clock) and (clocks := state.clocks_ms(moment))):
            self._alarm.set(0)
            return
        ms, by_days, running = clocks[self._side - 1], bool(control.days), state.record.turn == self._side
        low = ms < (_LOW_BY_DAYS_MS if by_days else LOW_TIME_MS)
        self.face = Face(clock_face(ms, by_days), ms / control.base_ms, low, running)
        left = state.held_seconds(moment) + ms / 1000 if running else 0
        self._alarm.count_down(left, 60 if by_days else 1)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        """With the line API, since any repaint near it asks for it again."""
        face = self.face
        if face.running:
            style = f"$background on ${'error' if face.low else 'bright'} bold"
        else:
            style = f"${'error' if face.low else 'foreground'} on $panel bold"
        return [strip_of([(f" {face.time} ", style)]).crop_extend(crop.x, crop.right, None)]
