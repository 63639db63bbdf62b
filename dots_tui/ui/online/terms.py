"""The card on which a player picks the size and clock of a live game."""

from collections.abc import Callable
from dataclasses import replace

from dots_tui.play.games.clocks import TimeControl, parse_clock
from dots_tui.play.online.terms import Terms
from dots_tui.rules import Board
from dots_tui.ui.screens.setup import paint_size_choice
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.field import Field

CLOCKS = {parse_clock(name): name for name in ("none", "1+1", "3+2", "5+3", "10+5")}
USUAL_TERMS = Terms(clock=parse_clock("5+3"))


def describe_terms(terms: Terms) -> str:
    return f"{terms.board.rows}×{terms.board.cols} · {terms.clock or 'no clock'}"


class TermsCard(Card):
    WIDTH = 54

    def __init__(
        self,
        title: str,
        verb: str,
        submit: Callable[[Terms, str], object],
        question: str = "",
        value: str = "",
    ) -> None:
        """With a `question`, it also takes a row of text. It stays open if `submit` refuses."""

        def send() -> None:
            submit(self._terms, self.field.value if self.field else "")
            self.close()

        super().__init__(title, question, [Button("Cancel", "", self.close), Button(verb, "", send)])
        self._terms = USUAL_TERMS
        self.field = Field(value) if question else None
        self.focus_id = verb

    def _pick_board(self, board: Board) -> None:
        self._terms = replace(self._terms, board=board)

    def paint_body(self, column: Column) -> None:
        paint_size_choice(column, self._terms.board, self._pick_board, self.roomy)
        column.gap(self.roomy)
        column.choice("Clock", CLOCKS, self._terms.clock, self._pick_clock)
        column.note("Minutes, plus seconds a turn.")
        if self.text:
            column.gap(self.roomy)
            column.text(self.text)

    def _pick_clock(self, clock: TimeControl | None) -> None:
        self._terms = replace(self._terms, clock=clock)


class QuickPlayCard(TermsCard):
    def __init__(self, seek: Callable[[Terms], object], guest: bool) -> None:
        super().__init__("Quick play", "Find an opponent", lambda terms, _: seek(terms))
        self._guest = guest

    def paint_body(self, column: Column) -> None:
        super().paint_body(column)
        column.gap(self.roomy)
        if self._guest:
            column.note("Casual: rated games need an SSH key.", "muted")
        elif self._terms.board == USUAL_TERMS.board and self._terms.clock:
            column.note("Rated, if your opponent has a key.", "good")
        else:
            column.note("Casual: rated is 5×5 with a clock.", "muted")
