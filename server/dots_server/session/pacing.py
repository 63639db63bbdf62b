"""A token bucket, for whatever one client must not have too much of."""

import time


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
