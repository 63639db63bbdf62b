"""The time that one query may take."""

import time
from collections.abc import Callable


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
