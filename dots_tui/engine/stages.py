"""How Streak's AI sharpens as a run goes on."""

from typing import NamedTuple


class Stage(NamedTuple):
    name: str
    first_match: int
    perfect_lines: int
    """It is perfect once so few slots are empty. With none it is careless throughout."""


STAGES = (Stage("Careless", 1, 0), Stage("Sharp", 3, 12), Stage("Ruthless", 6, 16))


def stage_of(match: int) -> Stage:
    return next((stage for stage in reversed(STAGES) if stage.first_match <= match), STAGES[0])
