"""The card that sets up a Classic game."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dots_tui.engine import LEVELS
from dots_tui.notation import describe_size
from dots_tui.play.games.classic import SMALLEST_SIDE, Setup
from dots_tui.rules import MAX_SIDE, Board
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card
from dots_tui.ui.widgets.column import Column

_SIDES = {side: str(side) for side in range(SMALLEST_SIDE, MAX_SIDE + 1)}


def paint_size_choice(column: Column, board: Board, pick: Callable[[Board], object], roomy: bool) -> None:
    column.choice("Rows", _SIDES, board.rows, lambda rows: pick(Board(rows, board.cols)))
    column.gap(roomy)
    column.choice("Columns", _SIDES, board.cols, lambda cols: pick(Board(board.rows, cols)))
    column.note(describe_size(board), "gold")


class SetupCard(Card):
    WIDTH = 54

    def __init__(self, setup: Setup, apply: Callable[[Setup], object]) -> None:
        def play() -> object:
            self.close()
            return apply(self._setup)

        super().__init__("Options", buttons=[Button("Cancel", "", self.close), Button("Play", "p", play)])
        self._setup = setup
        self._level = setup.opponent if setup.opponent in LEVELS else Setup().opponent
        self.focus_id = "Play"

    def _change(self, **changes: Any) -> None:
        self._setup = replace(self._setup, **changes)
        if self._setup.opponent in LEVELS:
            self._level = self._setup.opponent
        else:
            self._setup = replace(self._setup, side=1)

    def paint_body(self, column: Column) -> None:
        setup = self._setup
        rivals = {self._level: "Computer", "friend": "Friend"}
        column.choice("Opponent", rivals, setup.opponent, lambda rival: self._change(opponent=rival))
        if setup.opponent in LEVELS:
            column.gap(self.roomy)
            levels = {level: level.capitalize() for level in LEVELS}
            column.choice("Difficulty", levels, setup.opponent, lambda level: self._change(opponent=level))
            column.gap(self.roomy)
            sides = {1: "Red, first", 2: "Blue, second"}
            column.choice("You play", sides, setup.side, lambda side: self._change(side=side))
        column.gap(self.roomy)
        paint_size_choice(column, setup.board, lambda board: self._change(board=board), self.roomy)
