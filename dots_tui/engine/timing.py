"""The time that one query may take, and each player's allowance of it."""

import math
import time
from collections.abc import Callable, Hashable

_MINUTE = 60


class TimeLimit:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        """Another thread may lower this while the query runs; zero cancels it."""
        self._started = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def past(self, share: float) -> Callable[[], bool]:
        """A test of whether this share of the time has gone."""
        return lambda: self.elapsed >= share * self.seconds


class Allowance:
    """A player may use a minute's worth at once, and it comes back at a steady rate."""

    def __init__(self, seconds_per_minute: float | None, now: Callable[[], float] = time.monotonic) -> None:
        self._rate = seconds_per_minute / _MINUTE if seconds_per_minute else None
        self._now = now
        self._full_at: dict[Hashable, float] = {}

    def seconds_left(self, who: Hashable) -> float:
        if who is None or self._rate is None:
            return math.inf
        return (_MINUTE - self._until_full(who)) * self._rate

    def spare_seconds(self, who: Hashable) -> float:
        """What is left above half of the allowance."""
        return self.seconds_left(who) - _MINUTE / 2 * (self._rate or 0)

    def wait_for_half(self, who: Hashable) -> float:
        """How long until half of the allowance is back."""
        return 0 if who is None else max(0, self._until_full(who) - _MINUTE / 2)

    def charge(self, who: Hashable, seconds: float) -> None:
        if who is None or self._rate is None:
            return
        now = self._now()
        owed = min(_MINUTE, self._until_full(who) + seconds / self._rate)
        self._full_at = {player: at for player, at in self._full_at.items() if at > now} | {who: now + owed}

    def _until_full(self, who: Hashable) -> float:
        return max(0, self._full_at.get(who, -math.inf) - self._now())
