"""A page that steps through some lines, or plays them by itself."""

import asyncio
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.ui.screens.learn.timeline import LEAST_SECONDS_A_LINE, STEPS
from dots_tui.ui.screens.page import Page


class Playback(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,enter,space", "play", "Play"),
        Binding("p,enter,space", "pause", "Pause"),
        *STEPS,
    ]

    line_count: int
    shown = var(0, bindings=True)
    """How many of its lines are on the board."""
    playing = var(False, init=False, bindings=True)

    def paces_to_wait(self) -> int:
        """Before the next line: more than one where there is something to read."""
        return 1

    def go(self, line_count: int) -> None:
        self.playing, self.shown = False, max(0, min(self.line_count, line_count))

    @override
    def covered(self) -> None:
        self.playing = False

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if: dict[str, bool | None] = {"play": not self.playing, "pause": self.playing}
        if action == "step":
            (lines,) = parameters
            assert isinstance(lines, int)
            only_if[action] = self.shown != (self.line_count if lines > 0 else 0) or None
        return only_if.get(action, True) and super().check_action(action, parameters)

    def action_step(self, lines: int) -> None:
        self.go(self.shown + lines)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def action_play(self) -> None:
        self.go(self.shown + 1 if self.shown < self.line_count else 0)
        self.playing = True

    def action_pause(self) -> None:
        self.playing = False

    def watch_playing(self, playing: bool) -> None:
        if playing:
            self.attempt(self._play, "playing")
        else:
            self.workers.cancel_group(self, "playing")

    async def _play(self) -> None:
        while self.shown < self.line_count:
            await asyncio.sleep(max(LEAST_SECONDS_A_LINE, self.services.pace() * self.paces_to_wait()))
            self.shown += 1
        self.playing = False
