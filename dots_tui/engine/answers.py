"""What the engine answers with.

A value is the mover's boxes minus the opponent's, counting only boxes not yet owned, with best play by both.
"""

from dataclasses import dataclass

LEVELS = ("easy", "medium", "hard", "club", "veteran", "expert")


@dataclass(frozen=True, slots=True)
class Value:
    value: int
    exact: bool


@dataclass(frozen=True, slots=True)
class Analysis:
    values: dict[int, int]
    """For every empty slot, the value if the mover draws it."""
    exact: bool
    """False if any of them is an estimate."""


@dataclass(frozen=True, slots=True)
class Hint:
    slot: int
    certain: bool
    """Whether the line is proved to be a best one."""
    reason: str
    """A few words with the line as their subject: "gives back two boxes to keep control"."""
