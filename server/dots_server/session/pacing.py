"""Rates and shares of the event loop, for whatever one client must not have too much of.

Setting the wall clock does not affect them.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

CONNECTION_SHARE = 0.1
ADDRESS_SHARE = 0.25
_BURST_SECONDS = 0.5
_LARGEST_CHARGE = 0.1
"""Anything longer was a garbage collection, which is not the client's doing."""
BUSY_SHARE = 0.5
_WINDOW_SECONDS = 2.0


class TokenBucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left, self._counted_at = burst, time.monotonic()

    @property
    def left(self) -> float:
        self._refill()
        return self._left

    def has(self, amount: float) -> bool:
        """More than the burst counts as the burst, or it would never be had."""
        return self.left >= min(amount, self._burst)

    def borrow(self, amount: float) -> float:
        """Spends the amount regardless, and returns the seconds until any debt is paid."""
        self._refill()
        self._left -= amount
        return max(0.0, -self._left / self._per_second)

    def _refill(self) -> None:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now


def cpu_share(share: float) -> TokenBucket:
    return TokenBucket(share, share * _BURST_SECONDS)


class Meter:
    def __init__(self, address_share: TokenBucket) -> None:
        self._shares = (cpu_share(CONNECTION_SHARE), address_share)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Charges for work that does not give way to other tasks."""
        began = time.thread_time()
        try:
            yield
        finally:
            self.charge(min(time.thread_time() - began, _LARGEST_CHARGE))

    def charge(self, seconds: float) -> None:
        for share in self._shares:
            share.borrow(seconds)

    @property
    def rest(self) -> float:
        """The seconds until more work may be done."""
        return max(share.borrow(0) for share in self._shares)


class _Gauge:
    """Whether this process has time for courtesies, such as animation and hover. Keys come first."""

    def __init__(self) -> None:
        self._since, self._used, self._spare = time.monotonic(), time.thread_time(), True

    def __call__(self) -> bool:
        if (passed := time.monotonic() - self._since) >= _WINDOW_SECONDS:
            self._spare = time.thread_time() - self._used < BUSY_SHARE * passed
            self._since, self._used = time.monotonic(), time.thread_time()
        return self._spare


has_spare_time = _Gauge()
