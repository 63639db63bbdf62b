"""A rating, change by change, between the dates of the first and the last."""

from collections.abc import Sequence

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.notation.words import day
from dots_tui.ui.text import Span, centred, content, spread

_AXIS = 5
_LEAST_SPREAD = 40
"""In points, so that a small change looks small."""


class RatingGraph(Widget, inherit_css=False):
    """A line of half blocks, with a tint under it."""

    history: reactive[Sequence[tuple[float, int]]] = reactive(())
    """Times and points, oldest first: none, or at least two."""

    def __init__(self, tone: str, when_empty: str = "") -> None:
        super().__init__()
        self._tone, self._when_empty = tone, when_empty

    @override
    def render(self) -> Content:
        width, rows = self.size.width - _AXIS, self.size.height - 1
        if not self.history or width < 2 or rows < 1:
            words = ("" if row != rows // 2 else self._when_empty for row in range(rows))
            lines = (content([(centred(each, self.size.width), "$muted on $surface")]) for each in words)
            return Content("\n").join(lines)
        points = [points for _, points in self.history]
        spare = max(0, _LEAST_SPREAD - (max(points) - min(points))) // 2
        low, high = min(points) - spare, max(points) + spare
        heights = [round((each - low) / (high - low) * (2 * rows - 1)) for each in _resampled(points, width)]
        labels = {0: low, rows - 1: high}
        drawn = [
            content(
                [
                    (f"{labels.get(row, ''):>{_AXIS - 1}} ", "$muted"),
                    *(self._cell(row, *pair) for pair in zip([heights[0], *heights], heights, strict=False)),
                ]
            )
            for row in reversed(range(rows))
        ]
        first, last = day(self.history[0][0]), day(self.history[-1][0])
        dates = spread([(" " * _AXIS + first * (first != last), "$dim")], [(last, "$dim")], self.size.width)
        return Content("\n").join([*drawn, dates])

    def _cell(self, row: int, before: int, now: int) -> Span:
        """Heights are in half rows. A steep step is joined up."""
        line = range(min(now, before + 1), max(now, before - 1) + 1)
        glyph = " ▄▀█"[(2 * row in line) + 2 * (2 * row + 1 in line)]
        return glyph, f"${self._tone} on " + (f"${self._tone}-tint" if 2 * row < line.start else "$surface")


def _resampled(points: Sequence[int], width: int) -> list[float]:
    places = (divmod(x * (len(points) - 1), width - 1) for x in range(width - 1))
    return [*(points[i] + (points[i + 1] - points[i]) * part / (width - 1) for i, part in places), points[-1]]
