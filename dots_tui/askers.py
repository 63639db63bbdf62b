"""On whose behalf work is done, so that whatever visitors share can be shared out fairly."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Asker(NamedTuple):
    address: str = ""
    """As limits count them: for IPv6, a whole /64."""
    connection: int = 0


PROCESS = Asker()
"""Asks for a server's own chores, and for everything in local play."""

ASKER: ContextVar[Asker] = ContextVar("asker", default=PROCESS)
"""A door sets it. Tasks, `background` work, listeners and transactions all inherit it."""


@contextmanager
def asking_as(asker: Asker) -> Iterator[None]:
    token = ASKER.set(asker)
    try:
        yield
    finally:
        ASKER.reset(token)
