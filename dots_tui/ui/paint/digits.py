"""Numbers three rows tall."""

from dots_tui.ui.paint.canvas import Canvas

_ROWS = (
    "█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀",
)


def number_width(number: int) -> int:
    return 4 * len(str(number)) - 1


def paint_number(canvas: Canvas, x: int, y: int, number: int, ink: str) -> None:
    if canvas.theme.ascii:
        canvas.text(x, y + 1, str(number), f"{ink} bold", number_width(number), "center")
        return
    starts = [4 * int(digit) for digit in str(number)]
    for row, glyphs in enumerate(_ROWS):
        canvas.put(x, y + row, " ".join(glyphs[start : start + 3] for start in starts), ink)
