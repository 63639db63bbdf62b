"""Callbacks and tasks that outlive whoever started them."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from dots_tui.askers import ASKER, Asker, asking_as

T = TypeVar("T")
Stop = Callable[[], None]

log = logging.getLogger(__name__)
_running: set["asyncio.Task[Any]"] = set()


def background(work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
    """A task that keeps only the asker of its caller's context: the rest would hold a whole Textual app."""
    context = contextvars.Context()
    context.run(ASKER.set, ASKER.get())
    task = asyncio.get_running_loop().create_task(work, context=context)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


class Listeners(Generic[T]):
    """Each runs on behalf of whoever added it, and not of whoever brings the news."""

    def __init__(self) -> None:
        self._listeners: dict[object, tuple[Asker, Callable[[T], object]]] = {}

    def __len__(self) -> int:
        return len(self._listeners)

    def add(self, listener: Callable[[T], object]) -> Stop:
        ticket = object()
        self._listeners[ticket] = ASKER.get(), listener

        def stop() -> None:
            self._listeners.pop(ticket, None)

        return stop

    def tell(self, value: T) -> None:
        for ticket, (asker, listener) in list(self._listeners.items()):
            try:
                if ticket in self._listeners:
                    with asking_as(asker):
                        listener(value)
            except Exception:  # One player's broken screen must not stop the news for the rest.
                log.exception("A listener failed")

    def clear(self) -> None:
        self._listeners.clear()
