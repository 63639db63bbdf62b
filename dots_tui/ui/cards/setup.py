"""The card that sets up a Classic game."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from typing_extensions import override

from dots_tui.engine import LEVELS
from dots_tui.notation import describe_size
from dots_tui.notation.positions import RIMS, rim, rim_name
from dots_tui.rules import MAX_SIDE, Board, Start
from dots_tui.solo.setup import SMALLEST_SIDE, Setup
from dots_tui.ui.cards.question import Form
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.choice import Choice
from dots_tui.ui.widgets.words import Words

_SIDES = {side: str(side) for side in range(SMALLEST_SIDE, MAX_SIDE + 1)}


class SizeChoice(Widget, inherit_css=False):
    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board = board

    @property
    def start(self) -> Start:
        return Start(self.board)

    @override
    def compose(self) -> ComposeResult:
        yield Choice("Rows", _SIDES, self.board.rows, "rows")
        yield Choice("Columns", _SIDES, self.board.cols, "cols")
        yield Words(describe_size(self.board), id="size", classes="note")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.id in ("rows", "cols"):
            self.board = replace(self.board, **{event.id: event.value})
            self.query_one("#size", Words).show(describe_size(self.board))


class StartChoice(SizeChoice):
    """A size, and how much of its rim is drawn. A position that it was opened with stays on offer."""

    def __init__(self, start: Start) -> None:
        super().__init__(start.board)
        self._given = start
        self._kind = "empty" if start.plain else rim_name(start) or "position"

    @property
    def start(self) -> Start:
        if self._kind == "position":
            return self._given
        return Start(self.board, rim(self.board, self._kind) if self._kind in RIMS else 0)

    @override
    def compose(self) -> ComposeResult:
        kinds = dict.fromkeys(["empty", *RIMS, self._kind])
        yield Choice("Board", {kind: kind.capitalize() for kind in kinds}, self._kind, "kind")
        yield from super().compose()

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.id == "kind":
            self._kind = event.value
        elif self._kind == "position":
            self._kind = "empty"
            self.query_one("#kind", Choice).pick(self._kind)


class SetupCard(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "agree")]

    def __init__(self, setup: Setup, apply: Callable[[Setup], object]) -> None:
        super().__init__("Options", "", "Play")
        self._apply, self._size_choice = apply, StartChoice(setup.start)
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
        start, picks = self._size_choice.start, self._picks
        self._apply(
            Setup(start, "friend") if picks["friend"] else Setup(start, picks["level"], picks["side"])
        )
