"""Patches of colour."""

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Span
from dots_tui.ui.widgets.geometry import middle_of


def paint_tile(canvas: Canvas, region: Region, ground: str, mark: Span) -> None:
    canvas.fill(region, ground)
    if canvas.theme.depth == "none" and ground == "blue_fill":  # R and B are too alike to tell at a glance.
        canvas.fill(region.shrink((0, 1, 0, 1)), ground, "░")
    if canvas.theme.blocks:  # Half a cell off each side makes it square.
        canvas.fill(Region(region.x, region.y, 1, region.height), "page", "▐", ground)
        canvas.fill(Region(region.right - 1, region.y, 1, region.height), "page", "▌", ground)
    x, y = middle_of(region)
    canvas.put(x - len(mark[0]) // 2, y, *mark, ground)


def paint_slab(canvas: Canvas, region: Region, ground: str) -> None:
    """A panel whose first row is only half filled, to match the half row that big digits leave below them."""
    canvas.fill(Region(region.x, region.y + 1, region.width, region.height - 1), ground)
    if canvas.theme.blocks and canvas.theme.shaded:
        canvas.put(region.x, region.y, "▄" * region.width, ground)
