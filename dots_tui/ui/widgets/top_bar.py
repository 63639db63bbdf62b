"""The top row of every page, and the banner for notices."""

from collections.abc import Sequence

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text, cut, wrapped
from dots_tui.ui.widgets.button import Button

WIDE = 60
"""From this width there is room for every label."""
_QUIT_WIDTH = 8


def _back_label(canvas: Canvas) -> str:
    return " ‹ Back " if canvas.width >= WIDE else " ‹ "


def paint_ways_out(canvas: Canvas, back: Action | None, leave: Action) -> None:
    """Back and Quit, which work even behind a card."""
    if back:
        label = _back_label(canvas)
        canvas.target(Region(0, 0, canvas.text(0, 0, [(label[:3], "gold bold"), label[3:]]) + 1, 1), back)
    Button("Quit", "q", leave).paint(canvas, canvas.width - _QUIT_WIDTH, 0, ground="panel", focusable=False)


def paint_title(canvas: Canvas, title: Text, buttons: Sequence[Button], home: bool, offer_open: bool) -> None:
    left, right = 1 if home else len(_back_label(canvas)) + 1, canvas.width - _QUIT_WIDTH
    for button in reversed(buttons):
        right -= button.width
        button.paint(canvas, right, 0, ground="panel", focusable=False)
    if offer_open:
        badge = "● offer open " if canvas.width >= WIDE else "●"
        right -= len(badge)
        canvas.put(right, 0, badge, "good")
    canvas.text(left, 0, cut(title, right - left))


def paint_banner(canvas: Canvas, text: Text) -> None:
    """In the top bar if it fits between Back and Quit, and otherwise along the bottom."""
    left = len(_back_label(canvas))
    banner = Region(left, 0, canvas.width - left - _QUIT_WIDTH, 1)
    rows = wrapped(text, banner.width - 2)
    if len(rows) > 1:
        rows = wrapped(text, canvas.width - 2)
        banner = Region(0, canvas.height - len(rows), canvas.width, len(rows))
    canvas.fill(banner, "raised")
    canvas.target(banner, lambda: None)  # A tap must not reach the buttons that it hides.
    for y, row in enumerate(rows, banner.y):
        canvas.text(banner.x, y, row, width=banner.width, align="center")
