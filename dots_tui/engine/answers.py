"""What the engine answers with.

A value is the mover's boxes minus the opponent's, counting only boxes not yet owned, with best play by both.
"""

from dataclasses import dataclass, field

LEVELS = ("easy", "medium", "hard", "club", "veteran", "expert")


@dataclass(frozen=True, slots=True)
class Value:
    value: int
    exact: bool
    win: float | None = field(default=None, compare=False)
    """The mover's chance of winning the whole game, where a draw counts half. The engine always gives it."""


@dataclass(frozen=True, slots=True)
class Analysis:
    values: dict[int, int]
    """For every empty slot, the value if the mover draws it."""
    exact: bool
    """False if any of them is an estimate."""
    win: float | None = field(default=None, compare=False)
    """As in Value."""
    wins: dict[int, float] = field(default_factory=dict, compare=False)
    """For every empty slot, that chance if the mover draws it."""


@dataclass(frozen=True, slots=True)
class Hint:
    slot: int
    certain: bool
    """Whether the line is proved to be a best one."""
    reason: str
    """A few words with the line as their subject: "gives back two boxes to keep control"."""
