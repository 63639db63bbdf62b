"""The card that sets up a Classic game."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from dots_tui.engine import LEVELS
from dots_tui.notation import describe_size
from dots_tui.play.games.classic import SMALLEST_SIDE, Setup
from dots_tui.rules import MAX_SIDE, Board
from dots_tui.ui.cards.question import Form
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.choice import Choice
from dots_tui.ui.widgets.words import Words

_SIDES = {side: str(side) for side in range(SMALLEST_SIDE, MAX_SIDE + 1)}


class SizeChoice(Widget, inherit_css=False):
    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board = board

    def compose(self) -> ComposeResult:
        yield Choice("Rows", _SIDES, self.board.rows, "rows")
        yield Choice("Columns", _SIDES, self.board.cols, "cols")
        yield Words(describe_size(self.board), id="size", classes="note")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self.board = replace(self.board, **{event.id: event.value})
        self.query_one("#size", Words).show(describe_size(self.board))


class SetupCard(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "agree")]

    def __init__(self, setup: Setup, apply: Callable[[Setup], object]) -> None:
        super().__init__("Options", "", "Play")
        self._apply, self._size_choice = apply, SizeChoice(setup.board)
        self._picks: dict[str, Any] = {
            "friend": setup.opponent not in LEVELS,
            "level": setup.opponent if setup.opponent in LEVELS else Setup().opponent,
            "side": setup.side,
        }
        self.set_class(setup.opponent not in LEVELS, "-friend")

    def compose_body(self) -> ComposeResult:
        picks = self._picks
        yield Choice("Opponent", {False: "Computer", True: "Friend"}, picks["friend"], "friend")
        yield Choice("Difficulty", {level: level.capitalize() for level in LEVELS}, picks["level"], "level")
        yield Choice("You play", {1: "Red, first", 2: "Blue, second"}, picks["side"], "side")
        yield self._size_choice

    def buttons(self) -> list[FlatButton]:
        return [FlatButton("Cancel"), FlatButton(self.verb, "p", classes="agree")]

    def on_choice_changed(self, event: Choice.Changed) -> None:
        self._picks[event.id] = event.value
        self.set_class(bool(self._picks["friend"]), "-friend")

    async def submit(self) -> None:
        board, picks = self._size_choice.board, self._picks
        self._apply(
            Setup(board, "friend") if picks["friend"] else Setup(board, picks["level"], picks["side"])
        )
