"""Playing on from a position of a review. Nothing is stored."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from dots_tui.games.seat import Seat
from dots_tui.ui.screens.game import LEAVE, UNDO, GameScreen


class PracticeScreen(GameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [UNDO, LEAVE]
    BUTTONS = ("undo",)
    RESULT_BUTTONS = ("undo", "leave")

    def __init__(self, heading: str, make_seat: Callable[[], Seat]) -> None:
        super().__init__()
        self.heading, self._make_seat = heading, make_seat

    async def sit(self) -> Seat:
        return self._make_seat()
