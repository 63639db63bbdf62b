"""Text in several inks. It is never parsed as markup, so a player's name is only ever a name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

Span = tuple[str, str]
"""Some characters and their ink."""
Text = str | Sequence[str | Span]

_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"
_WORD = re.compile(r"\n| +|[^ \n]+")


def spans(text: Text, ink: str = "text") -> tuple[Span, ...]:
    if isinstance(text, str):
        return ((text, ink),)
    return tuple((part, ink) if isinstance(part, str) else part for part in text)


def width_of(text: Text) -> int:
    return sum(cell_len(characters) for characters, _ in spans(text))


def shortened(characters: str, width: int) -> str:
    if cell_len(characters) <= width:
        return characters
    return set_cell_size(characters, width - 1) + "…" if width > 0 else ""


def cut(text: Text, width: int) -> Text:
    kept = []
    for characters, ink in spans(text):
        kept.append((shortened(characters, width), ink))
        width -= width_of(characters)
    return kept


def wrapped(text: Text, width: int, ink: str = "text") -> tuple[tuple[Span, ...], ...]:
    return _wrapped(spans(text, ink), max(2, width))


@lru_cache(maxsize=512)
def _wrapped(text: tuple[Span, ...], width: int) -> tuple[tuple[Span, ...], ...]:
    rows: list[list[Span]] = [[]]
    used, space = 0, ""
    for characters, ink in text:
        for word in _WORD.findall(characters):
            if word == "\n":
                rows.append([])
                used, space = 0, ""
            elif word[0] == " ":
                space += word
            else:
                for piece in chop_cells(word, width):
                    if used and used + len(space) + cell_len(piece) > width:
                        rows.append([])
                        used, space = 0, ""
                    space = space[: width - used - cell_len(piece)]
                    row, piece, space = rows[-1], space + piece, ""
                    used += cell_len(piece)
                    row.append((row.pop()[0] + piece if row and row[-1][1] == ink else piece, ink))
    return tuple(map(tuple, rows))


@lru_cache(maxsize=1024)
def cells(characters: str) -> tuple[str, ...]:
    """One entry a terminal cell. A wide character is followed by an empty entry."""
    found: list[str] = []
    for character in characters:
        if unicodedata.category(character) in _UNSAFE and character not in _JOINERS:
            character = "?"
        if found and not cell_len(character):
            last = -1 if found[-1] else -2
            found[last] += character
            found += [""] * (cell_len(found[last]) + last)  # An emoji selector widens its base.
        elif cell_len(character):
            found += [character, ""][: cell_len(character)]
    return tuple(found)
