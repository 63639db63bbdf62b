"""The card that counts down to a tournament's game."""

import math
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.games.records import GameRecord
from dots_tui.online.wording import marked_names
from dots_tui.rules import other
from dots_tui.tournaments.plan import FIRST_LINE_SECONDS
from dots_tui.ui.cards.card import Card
from dots_tui.ui.text import COLOURS, player_style
from dots_tui.ui.widgets.digits import big
from dots_tui.ui.widgets.words import Words

TICK_SECONDS = 1.0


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
