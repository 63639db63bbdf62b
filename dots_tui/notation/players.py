"""Who a game file says played: `Red` and `Blue`, or with more than two, `Player 1` to `Player 4`."""

import re
from collections.abc import Mapping
from itertools import count

from dots_tui.errors import Refused
from dots_tui.notation.positions import COLOURS, TURNS
from dots_tui.rules import MAX_SEATS

PLAYER_KEY = re.compile(r"red|blue|player ?([0-9]{1,3})")
_MAX_NAME = 60


def player_keys(seats: int) -> tuple[str, ...]:
    return COLOURS[:2] if seats == 2 else tuple(f"Player {seat}" for seat in range(1, seats + 1))


def names_in(headers: Mapping[str, str], fewest: int = 2) -> tuple[str, ...]:
    """One for each seat, safe to print. A seat with no name has its colour's."""
    keys = (PLAYER_KEY.fullmatch(key) for key in headers)
    numbered = {int(key[1]): headers[key[0]] for key in keys if key and key[1]}
    # Beside Red or Blue, or after a gap in the numbers, a `Player 3` is a note like any other key.
    seated = 0 if headers.keys() & TURNS[:2] else next(last for last in count() if last + 1 not in numbered)
    if (seats := max(fewest, seated)) > MAX_SEATS:
        raise Refused("bad-file", f"The file has {seats} players, but a game has at most {MAX_SEATS} seats.")
    typed = (headers.get(TURNS[seat]) or numbered.get(seat + 1, "") for seat in range(seats))
    return tuple(
        "".join(filter(_is_shown, name[:_MAX_NAME])) or colour
        for name, colour in zip(typed, COLOURS, strict=False)
    )


def _is_shown(character: str) -> bool:
    """Persian and Indic names need the two joiners."""
    return character.isprintable() or character in "\u200c\u200d"
