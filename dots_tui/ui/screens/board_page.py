"""A page whose hero is a board, with a row above it, a status under it, and a panel."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.geometry import Size

from dots_tui.notation import parse_line
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.cards.line_entry import LineEntry
from dots_tui.ui.screens.board_plan import Plan, Stage, least_stacked, side_by_side, stacked
from dots_tui.ui.screens.old_page import OldPage
from dots_tui.ui.screens.page import SMALLEST
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.words import Words

HOW_TO_MOVE: Text = [
    *(("Arrows", "$accent"), " and ", ("Enter", "$accent"), " draw a line, or click it. "),
    *(("Tab", "$accent"), " finds a box to take."),
]


class BoardPage(OldPage):
    AUTO_FOCUS = "BoardView"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("colon", "type_line")]

    board: BoardView

    def __init__(self) -> None:
        super().__init__()
        self.players_row, self._status = PlayersRow(), Words(id="status")
        self.covered_rows: int | None = None
        """The height of a card that takes the panel's place."""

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
        self._buttons = ButtonRow(*self.panel_buttons(), id="buttons")
        self.update_classes(self.size_classes(), update=False)
        plan = self._plan()
        self.board = BoardView(self.position(), plan.geometry)
        panel = Vertical(*self.compose_panel(), self._buttons, id="panel")
        self._stage = Stage(plan, self.players_row, self.board, self._status, panel)
        yield self._stage

    def update_body(self) -> None:
        position = self.position()
        self._stage.plan = plan = self._plan()
        position = replace(position, playable=False) if self.cramped else position
        self.board.show(position, plan.geometry, animate=self.host.animated)
        self.update_panel()
        self._status.show(self.status())

    @property
    def following_chain(self) -> bool:
        return self.board.following

    @property
    def beside(self) -> bool:
        return self.has_class("-beside")

    @property
    def plan(self) -> Plan:
        return self._stage.plan

    @property
    def _area(self) -> Size:
        return self.app.size - (0, 1)

    def _side_by_side(self) -> Plan | None:
        return side_by_side(self._area, self.position().game.board, self.rows_above(True))

    def rows_of_panel(self) -> int:
        return self.rows_below() + len(self._buttons.rows(self._area.width))

    def _plan(self) -> Plan:
        rows = self.rows_of_panel() if self.covered_rows is None else self.covered_rows
        return self._side_by_side() or stacked(
            self._area, self.position().game.board, self.rows_above(False), rows
        )

    def size_classes(self) -> dict[str, bool]:
        loaded = hasattr(self, "_buttons")
        return super().size_classes() | {"-beside": loaded and self._side_by_side() is not None}

    def least_window(self) -> Size:
        if self.beside:
            return SMALLEST
        width, height = least_stacked(
            self.position().game.board, self.rows_above(False), self.rows_of_panel()
        )
        return Size(max(width, SMALLEST.width), max(height + 1, SMALLEST.height))

    # Drawing a line.

    def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        self.attempt(partial(self.draw, event.slot))

    def action_type_line(self) -> None:
        if self.board.position.playable:
            self.app.push_screen(LineEntry(self._draw_typed))

    @refusable
    async def _draw_typed(self, typed: str) -> None:
        self.board.choose(parse_line(self.board.position.game.board, typed))

    def action_move_focus(self, across: int, down: int) -> None:
        """The board keeps the focus."""
