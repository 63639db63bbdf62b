"""The card that makes a tournament."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult

from dots_tui.games.clocks import parse_clock
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Start
from dots_tui.tournaments.plan import Format, Plan
from dots_tui.tournaments.wording import FORMATS
from dots_tui.ui.cards.question import Form
from dots_tui.ui.widgets.choice import Choice, Labelled
from dots_tui.ui.widgets.field import Field
from dots_tui.ui.widgets.words import Words

_LENGTHS: dict[Format, tuple[str, dict[int, str], int]] = {
    "swiss": ("Rounds", {rounds: str(rounds) for rounds in (3, 4, 5, 6, 7, 9)}, 4),
    "robin": ("Meet", {1: "Once", 2: "Twice"}, 1),
    "arena": ("Minutes", {minutes: str(minutes) for minutes in (10, 20, 30, 45, 60)}, 30),
}
"""A label, the choices, and the usual one."""
_ABOUT = {
    "swiss": "Equal scores meet, never twice.",
    "robin": "Everyone plays everyone.",
    "arena": "Play on until time is up.",
}
_SIZES = {side: f"{side}×{side}" for side in range(2, 7)}
_CLOCKS = {name: name for name in ("none", "1+1", "3+2", "5+3", "10+5")}


class NewTournamentCard(Form):
    CSS_PATH = "../styles/tournaments.tcss"
    TAKES_TEXT = True
    AUTO_FOCUS = ".agree"

    def __init__(self, code: str, create: Callable[[str, Plan], Awaitable[object]]) -> None:
        super().__init__("New tournament", "", "Create")
        self._create, self._field, self._about = create, Field(code), Words(classes="note")
        self._format: Format = "swiss"
        self._numbers: dict[str, int] = {
            "side": 4,
            **{name: usual for name, (_, _, usual) in _LENGTHS.items()},
        }
        self._clock = "3+2"
        self._lengths = {name: Choice(*choice, name) for name, choice in _LENGTHS.items()}

    def compose_body(self) -> ComposeResult:
        yield Choice("Format", FORMATS, self._format, "format")
        yield self._about
        yield from self._lengths.values()
        yield Choice("Board", _SIZES, self._numbers["side"], "side")
        yield Choice("Clock", _CLOCKS, self._clock, "clock")
        yield Labelled("Code", self._field, id="code")
        self._show_format()

    def _show_format(self) -> None:
        self._about.show(_ABOUT[self._format])
        for name, choice in self._lengths.items():
            choice.display = name == self._format

    def on_choice_changed(self, event: Choice.Changed) -> None:
        if event.id == "format":
            self._format = event.value
            self._show_format()
        elif event.id == "clock":
            self._clock = event.value
        else:
            self._numbers[event.id] = event.value

    async def submit(self) -> object:
        side = self._numbers["side"]
        terms = Terms(Start(Board(side, side)), parse_clock(self._clock))
        return await self._create(self._field.value, Plan(self._format, self._numbers[self._format], terms))
