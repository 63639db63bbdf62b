"""Big buttons with a few words of explanation: a tile where there is room, and a row where there is not."""

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import wrapped
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import paint_frame

TILE_WIDTH, TILE_HEIGHT = 24, 6


def _claim(canvas: Canvas, region: Region, button: Button) -> bool:
    canvas.keys[button.key] = button.action
    return canvas.target(region, button.action, button.focus_id)


def paint_menu_tile(canvas: Canvas, region: Region, button: Button, tone: str, blurb: str) -> None:
    focused = _claim(canvas, region, button)
    paint_frame(canvas, region, "gold" if focused else "faint")
    x, y = region.x + 2, region.y + 1
    canvas.put(x, y, button.label, f"{tone} bold")
    canvas.put(
        region.right - 5,
        y,
        f" {button.key} ",
        *(("on_cursor bold", "cursor") if focused else ("gold bold", "raised")),
    )
    for row, text in enumerate(wrapped(blurb, region.width - 4), y + 2):
        canvas.text(x, row, [(text[0][0], "text" if focused else "muted")])


def paint_menu_row(canvas: Canvas, region: Region, button: Button, tone: str, blurb: str) -> None:
    focused = _claim(canvas, region, button)
    canvas.fill(region, "raised" if focused else "panel")
    canvas.put(
        region.x,
        region.y,
        f" {button.key} ",
        *(("on_cursor bold", "cursor") if focused else ("gold bold", None)),
    )
    canvas.put(region.x + 4, region.y, button.label, f"{tone} bold")
    if region.height > 1:
        canvas.put(region.x + 4, region.y + 1, blurb, "text" if focused else "muted")
