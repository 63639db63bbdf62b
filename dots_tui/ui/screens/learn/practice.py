"""Playing on from a position of a review. Nothing is stored."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from dots_tui.games.seat import Seat
from dots_tui.ui.screens.game import LEAVE, UNDO, GameScreen
from dots_tui.ui.screens.game_parts import Instructions, Result, Scoreboard, TurnStatus, upright_plates
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.widgets.stage import Stage


class PracticeScreen(GameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [UNDO, LEAVE]

    def __init__(self, title: str, make_seat: Callable[[], Seat]) -> None:
        super().__init__()
        self.title, self._make_seat = title, make_seat

    async def load(self) -> None:
        self.take_seat(self._make_seat())
        self.began = self.state.game

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        yield Result(self, "undo leave")
        panel = Scoreboard(self), Instructions(self, id="details")
        buttons = self.buttons("show_result undo")
        self.stage = Stage(
            self,
            self.position(),
            *panel,
            buttons=buttons,
            plates=upright_plates(self),
            status=TurnStatus(self),
        )
        yield self.stage

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "leave" or self.decided) and super().check_action(action, parameters)
