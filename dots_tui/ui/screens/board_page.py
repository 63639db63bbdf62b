"""A page whose hero is a board, with a row above it, a status under it, and a panel."""

from functools import partial

from textual.app import ComposeResult
from textual.geometry import Size

from dots_tui.ui.board.plan import Plan
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.screens.old_page import OldPage
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.stage import Stage


class BoardPage(OldPage):
    STEADY = False

    board: BoardView

    def __init__(self) -> None:
        super().__init__()
        self.players_row = PlayersRow()

    # What a page overrides.

    def position(self) -> Position:
        raise NotImplementedError

    async def draw(self, slot: int) -> None:
        """For a slot that was entered, tapped or typed."""

    def status(self) -> Text:
        return ""

    def compose_panel(self) -> ComposeResult:
        """What stands above the buttons. In a narrow window, only what has the class `below` shows."""
        yield from ()

    def panel_buttons(self) -> list[ActionButton]:
        return []

    def rows_above(self, beside: bool) -> int:
        """1 to show `players_row`."""
        return 0

    def rows_below(self) -> int:
        """What the panel needs in a narrow window, apart from its buttons."""
        return 0

    def update_panel(self) -> None:
        pass

    # The page.

    def compose_body(self) -> ComposeResult:
        self.players_row.set_class(not self.rows_above(True), "unless-beside")
        self.stage = Stage(
            self,
            self.position(),
            *self.compose_panel(),
            buttons=self.panel_buttons(),
            above=self.players_row if self.rows_above(False) else None,
            steady=self.STEADY,
        )
        self.board = self.stage.board
        yield self.stage

    def update_body(self) -> None:
        self.stage.position = self.position()
        self.stage.rows_below = self.rows_below()
        self.update_panel()
        self.stage.status.show(self.status())

    @property
    def beside(self) -> bool:
        return self.has_class("-beside")

    @property
    def plan(self) -> Plan:
        return self.stage.plan

    def least_window(self) -> Size:
        return self.needs

    def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        self.attempt(partial(self.draw, event.slot))
