"""Who was winning: player 1's margin rises above the middle, and player 2's hangs below it."""

import math

from textual.geometry import Region

from dots_tui.engine import Value
from dots_tui.play.learn.review import Review
from dots_tui.ui.paint.canvas import Canvas

_LETTERS_WIDTH = 2


def plot_of(region: Region) -> Region:
    return region.shrink((0, 0, 0, _LETTERS_WIDTH))


def position_at(plot: Region, x: int, line_count: int) -> int:
    return round((x - plot.x) * line_count / (plot.width - 1))


def paint_graph(canvas: Canvas, region: Region, review: Review, shown: int, letters: tuple[str, str]) -> None:
    """`region` has an even height. Exact values are solid and estimates are shaded."""
    plot, line_count = plot_of(region), len(review.game.lines)
    canvas.fill(plot, "panel")
    canvas.put(region.x, region.y, letters[0], "red bold")
    canvas.put(region.x, region.bottom - 1, letters[1], "blue bold")
    scale = max((abs(margin.value) for margin in review.margins.values()), default=0)
    scale = max(scale, review.game.board.box_count // 3, 1)
    marker = plot.x + round(shown * (plot.width - 1) / max(1, line_count))
    for x in plot.column_range:
        if x == marker:
            canvas.fill(Region(x, plot.y, 1, plot.height), "panel", "│", "gold bold")
        margin = review.margins.get(shown if x == marker else position_at(plot, x, line_count))
        if margin and margin.value:
            _paint_bar(canvas, plot, x, margin, scale, x == marker)
        elif x != marker:
            level = "dim" if margin and margin.exact else "faint"
            canvas.put(x, plot.y + plot.height // 2 - 1, "_" if margin else "·", level)


def _paint_bar(canvas: Canvas, plot: Region, x: int, margin: Value, scale: int, marked: bool) -> None:
    rising, middle = margin.value > 0, plot.y + plot.height // 2
    halves = math.ceil(abs(margin.value) * plot.height / scale)
    tone = "gold" if marked else "red" if rising else "blue"
    for row in range(math.ceil(halves / 2)):
        tip = 2 * row + 1 == halves
        glyph = "░" if not margin.exact else "█" if not tip else "▄" if rising else "▀"
        ink = tone if marked or not margin.exact else f"{tone}_fill"
        canvas.put(x, middle - 1 - row if rising else middle + row, glyph, ink)
