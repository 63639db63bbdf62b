"""What an organiser decides: a code, a format, a length and the terms of each game."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.online.terms import MAX_ROOM_CODE, Terms, parse_room_code, parse_terms

Format = Literal["swiss", "robin", "arena"]

LENGTHS: dict[Format, tuple[int, str]] = {
    "swiss": (20, "rounds"),
    "robin": (4, "games against each opponent"),
    "arena": (180, "minutes"),
}
"""The most, and of what."""
MAX_PLAYERS: dict[Format, int] = {"swiss": 256, "robin": 32, "arena": 256}
MAX_DELAY_MINUTES = 14 * 24 * 60
COUNTDOWN_SECONDS = 5
FIRST_LINE_SECONDS = 60
WARNING_SECONDS = 30
"""Before a first line is due."""

_PLAN = re.compile(r"(?:round[ -]?(?=robin))?([^\s\d]*) ?(\S*) ?(.*)")
_MINUTES = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{1,9})?)(?:m|mins?|minutes?)?")


@dataclass(frozen=True)
class Plan:
    format: Format
    length: int
    terms: Terms

    def __post_init__(self) -> None:
        most, unit = LENGTHS[self.format]
        if not 1 <= self.length <= most:
            raise Refused("bad-tournament", f"After {self.format}, give the number of {unit}: 1 to {most}.")
        if self.terms.correspondence:
            raise Refused("bad-clock", "A tournament is played live. Give a clock such as 5+3, or none.")


def parse_code(text: str) -> str:
    """As a room's, but without dots, which would confuse `/standings/CODE.csv`."""
    try:
        if "." not in (code := parse_room_code(text)):
            return code
    except Refused:
        pass
    raise Refused(
        "bad-tournament",
        f"{quoted(text)} is not a tournament code. Use up to {MAX_ROOM_CODE} letters, digits and dashes.",
    )


def parse_delay(text: str) -> tuple[str, float | None]:
    """What stands before `in MINUTES`, and those minutes if there are any."""
    words = text.lower().split()
    if "in" not in words:
        return text, None
    at = words.index("in")
    match = _MINUTES.fullmatch(squeezed("".join(words[at + 1 :])))
    if not (match and 0 < (minutes := float(match[1].replace(",", "."))) <= MAX_DELAY_MINUTES):
        raise Refused(
            "bad-tournament", f"After in, give the minutes until it starts: up to {MAX_DELAY_MINUTES}."
        )
    return " ".join(words[:at]), minutes


def parse_plan(text: str) -> Plan:
    """`FORMAT N SIZE CLOCK`."""
    match = _PLAN.fullmatch(" ".join(text.lower().split()))
    assert match
    name, length, terms = squeezed(match[1]), squeezed(match[2]), match[3]
    for known in LENGTHS:
        if name == known:
            number = int(length) if length.isdecimal() and len(length) < 9 else 0
            # In two steps, so that faults are named in the order typed.
            return replace(Plan(known, number, Terms()), terms=parse_terms(terms))
    raise Refused("bad-tournament", f"{quoted(name or length)} is not a format. Give swiss, robin or arena.")
