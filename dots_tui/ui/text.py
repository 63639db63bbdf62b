"""Text in several styles. It is never parsed as markup, so a player's name is only ever a name."""

import textwrap
import unicodedata
from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.style import Style

Span = tuple[str, str]
"""Some characters and their style, such as `$red bold`."""
Text = str | Sequence[str | Span]

PLAYER_TONES = ("muted", "red", "blue", "green", "purple")
COLOURS: tuple[str, ...] = ("", "Red", "Blue")
"""Both by player number."""

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_HARMLESS = "\n\u200c\u200d"


def printable(characters: str) -> str:
    """With `?` for whatever would steer the terminal or turn the text around."""
    if characters.isprintable():
        return characters
    return "".join(
        "?" if unicodedata.category(c) in _UNSAFE and c not in _HARMLESS else c for c in characters
    )


def spans(text: Text, style: str = "") -> tuple[Span, ...]:
    parts = [text] if isinstance(text, str) else text
    return tuple((part, style) if isinstance(part, str) else part for part in parts)


def content(text: Text) -> Content:
    return Content.assemble(
        *((printable(part), style) if style else printable(part) for part, style in spans(text))
    )


def strip_of(row: Sequence[Span]) -> Strip:
    """For the line API, and the app's own words: it neither wraps nor masks."""
    return Strip(Segment(characters, Style.parse(style).rich_style) for characters, style in row)


def width_of(text: Text) -> int:
    return sum(cell_len(characters) for characters, _ in spans(text))


def rows_of(text: Text, width: int) -> int:
    """Once it is wrapped."""
    rows = content(text).plain.splitlines()
    return sum(len(textwrap.wrap(row, max(1, width), break_on_hyphens=False)) or 1 for row in rows)


def packed(items: Sequence[Text], width: int) -> list[Span]:
    """Two cells apart, in as many rows as they need. None is split."""
    found: list[Span] = []
    used = 0
    for item in items:
        if found:
            fits = used + 2 + width_of(item) <= width
            found.append(("  " if fits else "\n", ""))
            used = used + 2 if fits else 0
        found += spans(item)
        used += width_of(item)
    return found


def shortened(characters: str, width: int) -> str:
    return Content(characters).truncate(width, ellipsis=True).plain if width > 0 else ""


def spread(left: Text, right: Text, width: int) -> Content:
    """One row, with something at each end. The left gives way."""
    room = max(0, width - width_of(right))
    return content(left).truncate(room, ellipsis=True, pad=True) + content(right)


def centred(characters: str, width: int) -> str:
    characters = shortened(characters, width)
    spare = width - cell_len(characters)
    return " " * (spare // 2) + characters + " " * (spare - spare // 2)


def bar(share: float, width: int, style: str) -> list[Span]:
    filled = min(width, -int(-width * share // 1))
    return [("━" * filled, style), ("─" * (width - filled), "$faint")]


def player_style(side: int) -> str:
    return f"${PLAYER_TONES[side]}"


def badge(words: str, side: int) -> Span:
    tone = PLAYER_TONES[side]  # Green's fill is the light one.
    return f" {words} ", f"${'on-cursor' if tone == 'green' else 'on-fill'} on ${tone}-fill bold"
