"""A query on its way through the pool, and whose turn it is when several wait."""

import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Literal

from dots_tui.askers import ASKER
from dots_tui.engine.messages import Ask, is_quick
from dots_tui.engine.process import WorkerProcess
from dots_tui.rules import Game

TURN_SECONDS = 0.25
"""How far ahead of a rival a background search may get before it gives way."""
_MEMORY_SECONDS = 3
"""Time that was used this long ago counts for about a third."""
_LIVE_WEIGHT = 3
_numbers = itertools.count()

Kind = Literal["quick", "live", "background", "ponder"]


@dataclass(eq=False, slots=True)
class Job:
    ask: Ask
    game: Game
    seconds: float
    who: Hashable
    background: bool = False
    threads: int = 1
    address: str = field(default_factory=lambda: ASKER.get().address)
    future: Future[Any] = field(default_factory=Future)
    """Cancelling it stops the search."""
    number: int = field(default_factory=lambda: next(_numbers))
    granted: float = math.inf
    """The time that it gets. It only goes down, so a crowd that arrives together is treated alike."""
    worker: WorkerProcess | None = None
    yielding: bool = False
    tries: int = 0

    @property
    def thinks(self) -> bool:
        """Whether it has a time limit, and a worker's large table."""
        return not is_quick(self.ask)

    @property
    def ponders(self) -> bool:
        return self.ask == "ponder"

    @property
    def kind(self) -> Kind:
        if self.background:
            return "ponder" if self.ponders else "background"
        return "live" if self.thinks else "quick"

    @property
    def player(self) -> Hashable:
        return self if self.who is None else self.who


class Usage:
    """The workers' time that has lately gone to each address, and each of its players, for each kind of job."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now, self._counted_at = now, now()
        self._seconds: dict[tuple[Hashable, ...], float] = {}

    def count(self, running: Iterable[Job]) -> None:
        """These have each had a worker since the last call."""
        before, self._counted_at = self._counted_at, self._now()
        fading = math.exp((before - self._counted_at) / _MEMORY_SECONDS)
        seconds = defaultdict(float, {key: had * fading for key, had in self._seconds.items() if had > 1e-6})
        for job in running:
            for key in (job.kind, job.address), (job.kind, job.address, job.player):
                seconds[key] += _MEMORY_SECONDS * (1 - fading)
        self._seconds = seconds

    def rank(self, job: Job) -> tuple[float, float]:
        """The lowest goes first. Live queries come before the background, unless they would leave it nothing."""
        of_address = self._seconds.get((job.kind, job.address), 0)
        if job.kind == "live":
            of_address = of_address / _LIVE_WEIGHT - 2 * TURN_SECONDS
        return of_address, self._seconds.get((job.kind, job.address, job.player), 0)

    def overtakes(self, waiting: Job, running: Job) -> bool:
        level = (waiting.kind, waiting.address) == (running.kind, running.address)
        return self.rank(waiting)[level] + TURN_SECONDS < self.rank(running)[level]
