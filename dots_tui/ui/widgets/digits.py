"""Numbers three rows tall. Textual's `Digits` are thin, and have no ASCII form."""

_ROWS = (
    "█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀",
)


def big(number: int, ascii_only: bool) -> list[str]:
    starts = [4 * int(digit) for digit in str(number)]
    rows = [" ".join(glyphs[start : start + 3] for start in starts) for glyphs in _ROWS]
    width = len(rows[0])
    return [" " * width, str(number).center(width), " " * width] if ascii_only else rows
