"""What the pool and its workers send each other, pickled, over pipes."""

from dataclasses import dataclass
from typing import Literal

from dots_tui.engine.club import Shortlist
from dots_tui.rules import Game


@dataclass(frozen=True, slots=True)
class BestPlay:
    """Asks for best play to the end, after each of these lines."""

    slots: tuple[int, ...]


Ask = Literal["perfect", "expert", "hint", "value", "lines", "chances", "ponder"] | Shortlist | BestPlay
"""A shortlist asks for the best of its lines."""
READY = "ready"
"""A worker sends this once its kernel is compiled."""
PULSE_SECONDS = 0.8


def is_quick(ask: Ask) -> bool:
    """A worker thinks about one query at a time, but answers these at once, even meanwhile, and in full."""
    return ask == "perfect" or isinstance(ask, Shortlist)


@dataclass(frozen=True, slots=True)
class Pulse:
    """A worker sends one every PULSE_SECONDS, from its very start."""

    stuck: bool


@dataclass(frozen=True, slots=True)
class Query:
    number: int
    ask: Ask
    game: Game
    seconds: float
    threads: int = 1


@dataclass(frozen=True, slots=True)
class Hurry:
    """A lower time limit for the query being thought about, counted from its start."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Reply:
    number: int
    answer: object
    seconds: float
