"""Callbacks and tasks that outlive whoever started them."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Stop = Callable[[], None]

log = logging.getLogger(__name__)
_running: set["asyncio.Task[Any]"] = set()


def background(work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
    """A task in an empty context: the caller's would keep its whole Textual app in memory."""
    task = asyncio.get_running_loop().create_task(work, context=contextvars.Context())
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


class Listeners(Generic[T]):
    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def __len__(self) -> int:
        return len(self._listeners)

    def add(self, listener: Callable[[T], object]) -> Stop:
        ticket = object()
        self._listeners[ticket] = listener

        def stop() -> None:
            self._listeners.pop(ticket, None)

        return stop

    def tell(self, value: T) -> None:
        for ticket, listener in list(self._listeners.items()):
            try:
                if ticket in self._listeners:
                    listener(value)
            except Exception:  # One player's broken screen must not stop the news for the rest.
                log.exception("A listener failed")

    def clear(self) -> None:
        self._listeners.clear()
