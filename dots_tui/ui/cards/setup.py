"""The card that sets up a Classic game."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget
from typing_extensions import override

from dots_tui.engine import LEVELS
from dots_tui.notation import describe_size
from dots_tui.notation.positions import RIMS, rim, rim_name
from dots_tui.rules import MAX_SIDE, Start
from dots_tui.solo.evening import Regulars
from dots_tui.solo.setup import SMALLEST_SIDE, Setup
from dots_tui.ui.cards.question import Form
from dots_tui.ui.cards.seating import SeatsChoice
from dots_tui.ui.widgets.form import Choice
from dots_tui.ui.widgets.words import Words

LEVEL_NAMES = {level: level.capitalize() for level in LEVELS}
_SIDES = {side: str(side) for side in range(SMALLEST_SIDE, MAX_SIDE + 1)}


class StartChoice(Widget, inherit_css=False):
    """A size and, with `rims`, how much of its rim is drawn. A position that it was opened with stays on offer."""

    def __init__(self, start: Start, rims: bool = True) -> None:
        super().__init__()
        self._given, self._board, self._rims = start, start.board, rims
        self._kind = "empty" if start.plain else rim_name(start) or "position"

    @property
    def start(self) -> Start:
        if self._kind == "position":
            return self._given
        return Start(self._board, rim(self._board, self._kind) if self._kind in RIMS else 0)

    @override
    def compose(self) -> ComposeResult:
        if self._rims:
            kinds = {kind: kind.capitalize() for kind in ("empty", *RIMS, self._kind)}
            yield Choice("Board", kinds, self._kind, "kind")
        yield Choice("Rows", _SIDES, self._board.rows, "rows")
        yield Choice("Columns", _SIDES, self._board.cols, "cols")
        yield Words(describe_size(self._board), id="size", classes="note")

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.id == "kind":
            self._kind = event.value
            return
        self._board = replace(self._board, **{event.id: event.value})
        self.query_one("#size", Words).show(describe_size(self._board))
        if self._kind == "position":
            self._kind = self.query_one("#kind", Choice).value = "empty"


class SetupCard(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "agree")]
    KEYS = ("", "p")

    def __init__(self, setup: Setup, regulars: Regulars, apply: Callable[[Setup], object]) -> None:
        super().__init__("Options", "", "Play")
        self._setup, self._seats, self._apply = setup, SeatsChoice(setup.seats, regulars), apply
        self.set_class(setup.opponent not in LEVELS, "-friend")

    def compose_body(self) -> ComposeResult:
        setup, friend = self._setup, self._setup.opponent not in LEVELS
        yield Choice("Opponent", {False: "Computer", True: "Friend"}, friend, "friend")
        yield Choice("Difficulty", LEVEL_NAMES, (Setup() if friend else setup).opponent, "level")
        yield Choice("You play", {1: "Red, first", 2: "Blue, second"}, setup.side, "side")
        yield from (self._seats.count, self._seats)
        yield StartChoice(setup.start)

    def show_error(self, message: str) -> None:
        """Only the seats can be wrong, and a phone has no row to spare."""
        self._seats.show_error(message)

    def on_screen_resume(self) -> None:
        """It was hidden, and so lost the focus, while a seat was being named."""
        if self._seats.last_opened:
            self.call_next(self.set_focus, self._seats.last_opened)

    def on_choice_changed(self) -> None:
        self.set_class(self.chosen("friend"), "-friend")

    async def submit(self) -> None:
        start = self.query_one(StartChoice).start
        against_computer = Setup(start, self.chosen("level"), self.chosen("side"))
        self._apply(
            Setup(start, "friend", seats=self._seats.seats) if self.chosen("friend") else against_computer
        )
