"""A connection's share of the event loop."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from dots_server.session.pacing import TokenBucket

CONNECTION_SHARE = 0.1
ADDRESS_SHARE = 0.25
_BURST_SECONDS = 0.5
_LARGEST_CHARGE = 0.1
"""Anything longer was a garbage collection, which is not the client's doing."""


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
