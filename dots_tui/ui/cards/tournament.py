"""The cards that make a tournament, and count down to a game of one."""

import math
from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.games.clocks import parse_clock
from dots_tui.games.records import GameRecord
from dots_tui.online.terms import Terms
from dots_tui.online.wording import marked_names
from dots_tui.rules import Board, Start, other
from dots_tui.tournaments.plan import FIRST_LINE_SECONDS, Format, Plan
from dots_tui.tournaments.wording import FORMATS
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.question import Form
from dots_tui.ui.cards.terms import CLOCKS
from dots_tui.ui.text import COLOURS, player_style
from dots_tui.ui.widgets.figures import big
from dots_tui.ui.widgets.form import Choice, Field, Labelled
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
_STARTS = {None: "By hand", 15: "15 min", 60: "1 h", 1440: "24 h"}
"""By the minutes until then."""
TICK_SECONDS = 1.0


class NewTournamentCard(Form):
    CSS_PATH = "../styles/tournaments.tcss"
    TAKES_TEXT = True
    AUTO_FOCUS = ".agree"

    def __init__(self, code: str, create: Callable[[str, Plan, int | None], Awaitable[object]]) -> None:
        super().__init__("New tournament", "", "Create")
        self._create, self._field = create, Field(code)

    def compose_body(self) -> ComposeResult:
        yield Choice("Format", FORMATS, "swiss", "format")
        yield Words(id="about", classes="note")
        yield from (Choice(*length, name) for name, length in _LENGTHS.items())
        yield Choice("Board", _SIZES, 4, "side")
        yield Choice("Clock", CLOCKS, parse_clock("3+2"), "clock")
        yield Choice("Start", _STARTS, None, "start")
        yield Labelled("Code", self._field, id="code")

    def on_mount(self) -> None:
        self.watch(self.query_one("#format"), "value", self._show_format)

    def _show_format(self, format: Format) -> None:
        self.query_one("#about", Words).show(_ABOUT[format])
        for name in _LENGTHS:
            self.query_one(f"#{name}").display = name == format

    async def submit(self) -> object:
        format, side = self.chosen("format"), self.chosen("side")
        terms = Terms(Start(Board(side, side)), self.chosen("clock"))
        return await self._create(
            self._field.value, Plan(format, self.chosen(format), terms), self.chosen("start")
        )


class CountdownCard(Card):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back", "To the board", key_display="Enter")]
    BUTTONS = ("back",)

    def __init__(self, record: GameRecord, side: int, seconds: float) -> None:
        super().__init__(
            "Your next game",
            [
                "You are ",
                (COLOURS[side], f"{player_style(side)} bold"),
                ", against\n",
                (marked_names(record)[other(side) - 1], f"{player_style(other(side))} bold"),
            ],
        )
        self._left = math.floor(seconds)
        self._number = Words(classes="centred")

    def compose_body(self) -> ComposeResult:
        yield Words(self.text, classes="centred")
        yield self._number
        yield Words([(f"You have {FIRST_LINE_SECONDS} s for your first line.", "$muted")], classes="centred")

    def on_mount(self) -> None:
        self._count()
        self.set_interval(TICK_SECONDS, self._count)

    def _count(self) -> None:
        if self._left > 0:
            self._number.show(["\n", ("\n".join(big(self._left, self.host.ascii_only)), "$accent")])
            self._left -= 1
        else:
            self.close()
