"""Who was winning: player 1's lead rises above the middle, and player 2's hangs below it."""

import math
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from typing_extensions import override

from dots_tui.engine import Value
from dots_tui.learn.estimates import trend
from dots_tui.learn.review import Review
from dots_tui.ui.text import Span, content

_LETTERS_WIDTH = 2
_CLOSE = 0.2


class Graph(Widget, inherit_css=False):
    """It has an even height. Exact values are solid and estimates are shaded."""

    @dataclass
    class Tapped(Message):
        position: int

    def __init__(self, review: Review, letters: tuple[str, ...]) -> None:
        super().__init__()
        self._review, self._letters, self._shown = review, letters, 0

    def show(self, position: int) -> None:
        self._shown = position
        self.refresh()

    @property
    def _lines_a_column(self) -> float:
        return max(1, len(self._review.game.lines)) / max(1, self.size.width - _LETTERS_WIDTH - 1)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Tapped(round((event.x - _LETTERS_WIDTH) * self._lines_a_column)))

    @override
    def render(self) -> Content:
        margins, (width, height) = trend(self._review), self.size
        scale = max(
            1, self._review.game.board.box_count // 3, *(abs(margin.value) for margin in margins.values())
        )
        marker = round(self._shown / self._lines_a_column)
        letters = [
            (f"{self._letters[0]} ", "$red bold"),
            *[("  ", "")] * (height - 2),
            (f"{self._letters[1]} ", "$blue bold"),
        ]
        columns = [
            _column(
                margins.get(self._shown if x == marker else round(x * self._lines_a_column)),
                height,
                scale,
                x == marker,
            )
            for x in range(width - _LETTERS_WIDTH)
        ]
        return Content("\n").join(map(content, zip(letters, *columns, strict=False)))


def _lead(margin: Value, scale: int) -> float:
    """From -1 to 1. A close estimate is flat, and any proved win stands out."""
    if not margin.exact:
        odds = 2 * (0.5 if margin.win is None else margin.win) - 1
        return 0.7 * odds if abs(odds) > _CLOSE else 0
    return margin.value and math.copysign(0.25 + 0.75 * abs(margin.value) / scale, margin.value)


def _column(margin: Value | None, height: int, scale: int, marked: bool) -> list[Span]:
    cells, middle = [("│" if marked else " ", "$accent")] * height, height // 2
    if margin and (halves := math.ceil(abs(lead := _lead(margin, scale)) * height)):
        rising = lead > 0
        tone = "$accent" if marked else ("$red" if rising else "$blue") + "-fill" * margin.exact
        for row in range(math.ceil(halves / 2)):
            tip = 2 * row + 1 == halves
            glyph = "░" if not margin.exact else "█" if not tip else "▄" if rising else "▀"
            cells[middle - 1 - row if rising else middle + row] = (glyph, tone)
    elif not marked:
        cells[middle - 1] = ("_" if margin else "·", "$dim" if margin and margin.exact else "$faint")
    return [(glyph, f"{style} on $surface") for glyph, style in cells]
