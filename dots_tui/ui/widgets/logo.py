"""The name, as four won boxes."""

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.widgets.tile import paint_tile

_BIG_LETTERS = (
    ("█▀▀▀▄", "█   █", "█▄▄▄▀"),
    ("▄▀▀▀▄", "█   █", "▀▄▄▄▀"),
    ("▀▀█▀▀", "  █  ", "  █  "),
    ("▄▀▀▀▀", "▀▀▀▀▄", "▄▄▄▄▀"),
)


def logo_height(pitch: int) -> int:
    return pitch + 1


def paint_logo(canvas: Canvas, y: int, pitch: int) -> None:
    side = 2 * pitch
    left = (canvas.width - 4 * side) // 2
    for index, letter in enumerate("DOTS"):
        x, tone = left + index * side, ("red", "blue")[index % 2]
        paint_tile(
            canvas, Region(x + 1, y + 1, side - 1, pitch - 1), f"{tone}_fill", (letter, "on_fill bold")
        )
        for row, glyphs in enumerate(_BIG_LETTERS[index] if pitch >= 6 and canvas.theme.blocks else ()):
            canvas.put(x + pitch - 2, y + pitch // 2 - 1 + row, glyphs, "on_fill")
        for row in range(y, y + pitch + 1):
            if row in (y, y + pitch):
                canvas.text(x, row, ["●", (("-" if canvas.theme.ascii else "━") * (side - 1), tone), "●"])
            else:
                canvas.put(x, row, "┃", tone)
                canvas.put(x + side, row, "┃", tone)
