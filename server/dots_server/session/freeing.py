"""Frees closed widgets and finished apps without the garbage collector. It leans on Textual's private API.

They are heaps of cycles. Emptied, they are freed at once.
"""

import asyncio
import weakref
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from textual.app import App
from textual.await_remove import AwaitRemove
from textual.cache import LRUCache
from textual.css.stylesheet import Stylesheet
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.screen import Screen
from textual.scrollbar import ScrollBar, ScrollBarCorner
from textual.strip import Strip
from textual.widget import Widget
from textual.worker import Worker
from textual.worker_manager import WorkerManager
from typing_extensions import override

_SCALARS = (bool, int, float, str, type(None), weakref.ref)
_OWN_PARTS = (ScrollBar, ScrollBarCorner, Stylesheet)
_divide = Strip.divide


class _Closed(NamedTuple):
    app: weakref.ref["FreesWidgets"]
    nodes: list[weakref.ref[DOMNode]]


_closed: list[_Closed] = []


class _Workers(WorkerManager):
    """A worker and its task hold each other, and so do a cancelled one and its traceback."""

    @override
    def _remove_worker(self, worker: Worker[Any]) -> None:
        super()._remove_worker(worker)
        worker._task = None
        if isinstance(worker.error, asyncio.CancelledError):
            worker.error.__traceback__ = None


def divide_strip(strip: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
    """For `Strip.divide`, which puts a strip that needs no cutting into its own cache. Most need none."""
    cuts = [cut for cut in cuts if cut <= strip.cell_length]
    return [strip] if cuts == [strip.cell_length] else _divide(strip, cuts)


class FreesWidgets(App[Any]):
    """A mixin for an app, which notes all that closes for `free_what_has_finished`."""

    released = False
    """For whoever ran it to set, once they have no more use for it."""
    _shutting_down: "asyncio.Task[Any] | None" = None

    @cached_property
    @override
    def workers(self) -> WorkerManager:
        return _Workers(self)

    def on_unmount(self) -> None:
        """Shutting down has a task of its own, which outlives this step, and a cancelled `run_async` too."""
        self._shutting_down = asyncio.current_task()
        self._note([self])

    @override
    def _prune(self, *nodes: Widget, parent: DOMNode | None = None) -> AwaitRemove:
        widgets = [each for node in nodes for each in node.walk_children(with_self=True)]
        components = (styles.node for each in widgets for styles in each._component_styles.values())
        self._note([*widgets, *filter(None, components)])
        _empty_caches(part for each in widgets for part in vars(each).values())  # Before Textual clears them.
        return super()._prune(*nodes, parent=parent)

    def _note(self, nodes: Iterable[DOMNode]) -> None:
        _closed.append(_Closed(weakref.ref(self), [*map(weakref.ref, nodes)]))

    def is_done_with(self, nodes: list[DOMNode]) -> bool:
        """Whether they have ended, and so has all that may still use them."""
        if self._shutting_down:
            return self._shutting_down.done() and self.released and not self.workers
        widgets = {node for node in nodes if isinstance(node, Widget)}
        return not (
            not self.is_running  # It is shutting down.
            or self.message_queue_size
            or any(widget.has_parent for widget in widgets)  # A widget's last act is to leave its parent.
            or any(worker.node in widgets for worker in self.workers)
            or any(_may_use(screen, widgets) for screen in self.screen_stack)
        )


def _may_use(screen: Screen[Any], widgets: set[Widget]) -> bool:
    """In a message, in a callback that waits for the next frame, or because it has not been laid out since."""
    for widget in widgets:
        with suppress(NoWidget):
            screen.find_widget(widget)
            return True
    return bool(screen._callbacks) or any(
        node.message_queue_size for node in screen.walk_children(with_self=True)
    )


async def free_what_has_finished() -> None:
    """An app's widgets come before it in the list, so it is emptied last."""
    for closed in _closed.copy():
        app, nodes = closed.app(), [node for reference in closed.nodes if (node := reference()) is not None]
        if app is None or not nodes or app.is_done_with(nodes):
            _closed.remove(closed)
            for node in nodes:
                _take_apart(node)
            await asyncio.sleep(0)


def _take_apart(node: object) -> None:
    held = dict(vars(node))
    if isinstance(node, App):
        _take_apart(node.animator)
    # Its flags stay, so that whatever still knows of it finds it closed.
    vars(node).clear()
    vars(node).update({name: value for name, value in held.items() if isinstance(value, _SCALARS)})
    _empty_caches(held.values())
    for part in held.values():
        if isinstance(part, _OWN_PARTS):
            _take_apart(part)


def _empty_caches(parts: Iterable[object]) -> None:
    """Their entries are linked in a ring, which `clear` leaves behind."""
    for part in parts:
        if type(part) is LRUCache:
            for link in part._cache.values():
                link.clear()
            part.clear()
