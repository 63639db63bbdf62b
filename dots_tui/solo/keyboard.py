"""Who sits at one keyboard: two to four seats, each a name or a level, and the initials that mark their boxes."""

import csv
import io
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import cell_len

from dots_tui.accounts.names import name_keys, tidy_name
from dots_tui.engine import LEVELS
from dots_tui.errors import Refused
from dots_tui.games.records import SEAT_LEVELS, GameRecord, seat_names
from dots_tui.notation.lines import squeezed
from dots_tui.notation.players import names_in
from dots_tui.notation.records import GameFile
from dots_tui.rules import MAX_SEATS

_HOW_MANY = "A game has two to four seats, with commas between: Ada,Bo,easy"


def parse_seat(typed: str) -> str:
    if (level := squeezed(typed)) in SEAT_LEVELS:
        return level
    if level in LEVELS:
        raise Refused("bad-opponent", f"Only Easy, Medium or Hard can take a seat, not {level.capitalize()}.")
    if not level:
        raise Refused("bad-name", "Each seat needs a name, or Easy, Medium or Hard.")
    return tidy_name(typed)  # No name is reserved, as it is for a profile: Al looks like AI.


def checked(seats: Sequence[str]) -> tuple[str, ...]:
    """A level may have several seats."""
    if not 2 <= len(seats) <= MAX_SEATS:
        raise Refused("bad-opponent", _HOW_MANY)
    seats = tuple(map(parse_seat, seats))
    if set(seats) <= set(SEAT_LEVELS):
        raise Refused("bad-opponent", "At least one seat needs a person.")
    names = seat_names(seats)
    for seat, name in enumerate(names):
        if _alike(name, names[:seat]):
            raise Refused("bad-name", f"{name} has a seat already. Each name must be different.")
    return seats


def parse_seats(text: str) -> tuple[str, ...]:
    """A name that holds a comma goes in double quotes."""
    try:
        return checked(next(csv.reader([text], skipinitialspace=True)))
    except csv.Error:
        raise Refused("bad-opponent", _HOW_MANY) from None


def seats_text(seats: Sequence[str]) -> str:
    """As `parse_seats` reads them."""
    csv.writer(text := io.StringIO(), lineterminator="").writerow(seats)
    return text.getvalue()


def record_of(file: GameFile) -> GameRecord:
    """For replaying a file of three or four, which the analysis board cannot hold. It is stored nowhere."""
    game, names = file.game, names_in(file.headers, file.game.seats)
    return GameRecord(0, "classic", game, (None, None), "friend", winner=game.winner, seats=names)


@lru_cache(maxsize=256)
def initials(names: tuple[str, ...]) -> tuple[str, ...]:
    """Of one or two cells, and no two look alike: Ann and Adam are An and Ad. The last resort is a digit."""
    choices = [*map(_choices, names)]
    chosen: list[str] = []
    for seat, own in enumerate(choices):
        rivals = [other for number, other in enumerate(choices) if number != seat]
        unique = (
            one for n, one in enumerate(own) if not any(_alike(one, other[n : n + 1]) for other in rivals)
        )
        spare = (*own[1:], *own[:1], str(seat + 1), *"56789")
        chosen.append(next(one for one in (*unique, *spare) if not _alike(one, chosen)))
    return tuple(chosen)


def _choices(name: str) -> list[str]:
    """The first letter, then with each of the others: those that begin a word first."""
    words = [letters for word in name.split() if (letters := [*map(_bare, filter(str.isalnum, word))])]
    if not words:
        return []
    first = words[0][0].upper()[0]
    others = [*(word[0] for word in words[1:]), *(letter for word in words for letter in word[1:])]
    pairs = (first + other if cell_len(first + other) == 2 else other for other in others)
    return [one for one in (first, *pairs) if cell_len(one)]


def _bare(letter: str) -> str:
    """Any terminal can show an E, but not every one an É."""
    base = unicodedata.normalize("NFD", letter)[0]
    return base if base.isascii() else letter


def _alike(one: str, others: Sequence[str]) -> bool:
    """Ian and Lan may share a table, though not a server."""
    return any(
        one.lower() == other.lower() if (one + other).isascii() else name_keys(one) & name_keys(other)
        for other in others
    )
