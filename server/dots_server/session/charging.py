"""Making a reply takes the event loop from others' lines just as reading it takes the database."""

import types
from collections.abc import Awaitable, Generator
from typing import Any, TypeVar

from dots_tui.askers import ASKER
from dots_tui.storage.shares import RANK, Rank, Shares

T = TypeVar("T")


@types.coroutine
def charged(work: Awaitable[T], shares: Shares) -> Generator[Any, None, T]:
    """Awaits `work`, and takes the time in which it runs from its asker's share."""
    steps = work.__await__()
    error: BaseException | None = None
    while True:
        began, rank = shares.clock(), RANK.get()
        try:
            awaited = steps.throw(error) if error else steps.send(None)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            error, rank = None, Rank.LINE if Rank.LINE in (rank, RANK.get()) else rank
            shares.charge(shares.clock() - began, ASKER.get(), rank)
        try:
            yield awaited
        except BaseException as thrown:
            error = thrown
