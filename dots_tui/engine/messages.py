"""What the pool and its workers send each other, pickled, over pipes."""

from dataclasses import dataclass
from typing import Literal

from dots_tui.rules import Game

Ask = Literal["perfect", "expert", "hint", "value", "lines"]
READY = "ready"
"""A worker sends this once its kernel is compiled."""
PULSE_SECONDS = 0.8


@dataclass(frozen=True, slots=True)
class Pulse:
    """A worker sends one every PULSE_SECONDS, from its very start."""

    stuck: bool


@dataclass(frozen=True, slots=True)
class Query:
    number: int
    ask: Ask
    """A worker thinks about one query at a time, but answers "perfect" at once, even meanwhile."""
    game: Game
    seconds: float


@dataclass(frozen=True, slots=True)
class Hurry:
    """A lower time limit for the query being thought about, counted from its start."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Reply:
    number: int
    answer: object
    seconds: float
