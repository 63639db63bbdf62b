"""How much of the server's time each address and connection has had, and how long an address must rest.

An address that has had its share rests even if the server is idle: work that has begun cannot make way for a line.
"""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto

from dots_tui.askers import PROCESS, Asker

# Shares are of one core, since the database's threads and the event loop take turns at the interpreter.
ADDRESS_SHARE = 0.2
BURST_SECONDS = 1.0
"""What an address may have on top: a class arrives together, and begins each round together."""
PEAK_SHARE, PEAK_SECONDS = 0.4, 0.01
"""Even a burst has gaps, in which a line that it held up can go all the way."""
LINES_SHARE, LINES_BURST_SECONDS = 0.25, 0.25
"""Past this, all lines together lose their place in front. Those of live games still never wait for a share."""
LONGEST_REST_SECONDS = 4.0
MEMORY_SECONDS = 10.0


class Rank(Enum):
    AT_ONCE = auto()
    """Beats, and the read that shows a line."""
    LINE = auto()
    NEWS = auto()
    """Many may wait for it, so it queues as the process's own. Whoever called for it only pays."""
    REQUEST = auto()


RANK: ContextVar[Rank] = ContextVar("rank", default=Rank.REQUEST)


@contextmanager
def ranked(rank: Rank) -> Iterator[None]:
    token = RANK.set(rank)
    try:
        yield
    finally:
        RANK.reset(token)


@dataclass
class _Allowance:
    share: float
    burst: float
    _full_at: float = -math.inf

    def spend(self, seconds: float, now: float) -> None:
        latest = now + self.burst / self.share + LONGEST_REST_SECONDS
        self._full_at = min(max(self._full_at, now) + seconds / self.share, latest)

    def rest(self, now: float) -> float:
        """The seconds until there is something left."""
        return max(0.0, self._full_at - now - self.burst / self.share)


@dataclass
class _Use:
    """Seconds, which fade."""

    _seconds: float = 0.0
    _at: float = -math.inf

    def lately(self, now: float) -> float:
        return self._seconds * math.exp((self._at - now) / MEMORY_SECONDS)

    def add(self, seconds: float, now: float) -> None:
        self._seconds, self._at = self.lately(now) + seconds, now


@dataclass
class _Address:
    steady: _Allowance = field(default_factory=lambda: _Allowance(ADDRESS_SHARE, BURST_SECONDS))
    peak: _Allowance = field(default_factory=lambda: _Allowance(PEAK_SHARE, PEAK_SECONDS))
    use: _Use = field(default_factory=_Use)


class Shares:
    """Any thread may use it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.clock, self._lock = clock, threading.Lock()
        self._addresses: defaultdict[str, _Address] = defaultdict(_Address)
        self._connections: defaultdict[Asker, _Use] = defaultdict(_Use)
        self._lines = _Allowance(LINES_SHARE, LINES_BURST_SECONDS)
        self._forgot_at = clock()

    def charge(self, seconds: float, asker: Asker, rank: Rank) -> None:
        with self._lock:
            now, address = self.clock(), self._addresses[asker.address]
            address.use.add(seconds, now)
            self._connections[asker].add(seconds, now)
            for allowance in [self._lines] if rank is Rank.LINE else [address.steady, address.peak]:
                allowance.spend(seconds, now)
            if now - self._forgot_at > MEMORY_SECONDS:
                self._forget(now)

    def rest(self, address: str) -> float:
        """The seconds until it may have more."""
        if address == PROCESS.address or not (known := self._addresses.get(address)):
            return 0.0
        now = self.clock()
        return max(known.steady.rest(now), known.peak.rest(now))

    @property
    def lines_first(self) -> bool:
        return not self._lines.rest(self.clock())

    def used_by_address(self, address: str) -> float:
        known = self._addresses.get(address)
        return known.use.lately(self.clock()) if known else 0.0

    def used_by(self, asker: Asker) -> float:
        known = self._connections.get(asker)
        return known.lately(self.clock()) if known else 0.0

    def _forget(self, now: float) -> None:
        """A share outlasts its connections, or coming back would renew it."""
        self._forgot_at, nothing = now, 1e-4
        for address in [name for name, one in self._addresses.items() if one.use.lately(now) < nothing]:
            del self._addresses[address]
        for asker in [asker for asker, use in self._connections.items() if use.lately(now) < nothing]:
            del self._connections[asker]
