"""What the readers of every kind of game record share: numbered rows, drawing by place, and errors that say where."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import check_empty, plain_forms
from dots_tui.rules import Game

MAX_ROWS, MAX_CHARACTERS = 2000, 50_000
"""Of rows that are neither blank nor comments: only those take time to read."""

_INVISIBLE = "\x1a\u00ad\u200b\u200e\u200f\u2060\ufeff"
_NEXT_ROW = re.compile(r"(?>\s++|(?:#(?=[\0-/:-~])|//).*+){0,10000}+(.*)")  # No match holds the GIL long.
_PADDED_ROW = 10_000

Path = tuple[int, ...]
"""The lines that lead to a position."""
Branches = Mapping[Path, str]
"""The start and every position after it, each with its comment or "". Of a fork's lines, the main one is first."""


@dataclass(frozen=True)
class GameFile:
    game: Game
    headers: Mapping[str, str] = field(default_factory=dict)
    """Keys are in lower case when read."""
    branches: Branches = field(default_factory=dict)
    """Only where there are variations or comments. `game` is then the main line."""


class Row(NamedTuple):
    number: int
    typed: str
    plain: str
    """In lower case, and without full-width forms."""


def tidied(text: str) -> str:
    if "\0" in text.rstrip("\0"):
        raise Refused("bad-file", "That is not a text file. Save the game as plain text.")
    for character in f"\0{_INVISIBLE}":
        text = text.replace(character, "")
    text = text.replace("˝", "½")  # The one sign of a game's that differs between the code pages.
    text = text.replace("\r\r\n", "\x85")
    for row_end in ("\r\n", *"\r\x85\u2028\u2029"):
        text = text.replace(row_end, "\n")
    return text


def rows_of(text: str) -> Iterator[Row]:
    """Those that hold anything."""
    text, number, room = tidied(text), 1, MAX_CHARACTERS
    for count, match in enumerate(_NEXT_ROW.finditer(text)):
        number += text.count("\n", match.start(), match.start(1))
        if not (typed := match[1].strip()):
            continue
        if len(typed) > _PADDED_ROW:
            typed = " ".join(typed.split(maxsplit=room))
        plain = plain_forms(typed[: room + 1]).lower()
        room -= max(len(typed), len(plain))
        if room < 0 or count >= MAX_ROWS:
            raise Refused(
                "file-too-large",
                f"Line {number}: a game file can hold at most {MAX_ROWS:,} rows and {MAX_CHARACTERS:,}"
                " characters, besides blank rows and comment rows.",
            )
        yield Row(number, typed, plain)


@contextmanager
def blaming(place: str, afterwards: str = "") -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        code = refusal.code if refusal.code in ("bad-position", "file-too-large") else "bad-file"
        raise Refused(code, f"{place}: {refusal.message}{afterwards}") from None


def draw_at(game: Game, x: int, y: int, written: str) -> Game:
    slot = game.board.slot_at(x, y)
    if slot is None:
        raise Refused("bad-line", f"{quoted(written)} is off the {game.board} board.")
    check_empty(game, slot)
    return game.play(slot)


def check_mover(game: Game, player: int, names: tuple[str, str], written: str) -> None:
    if player != game.turn:
        raise Refused(
            "not-your-turn",
            f"{quoted(written)} is {names[player - 1]}'s, but it is {names[game.turn - 1]}'s turn.",
        )
