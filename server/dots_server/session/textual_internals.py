"""Textual assumes that it owns the process. All use of its private API to undo that is here."""

import asyncio
import contextlib
import time
import weakref
from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

import textual.app
from rich.control import Control
from textual._styles_cache import StylesCache
from textual.app import App
from textual.await_remove import AwaitRemove
from textual.cache import LRUCache
from textual.dom import DOMNode
from textual.driver import Driver
from textual.widget import Widget
from typing_extensions import override

from dots_server.session.stylesheet import SharedStylesheet

GRACE_SECONDS = 3.0
"""For the last messages and workers of what has closed."""

_SCALARS = (bool, int, float, str, type(None), weakref.ref)
_closed: deque[tuple[float, list[weakref.ref[DOMNode]]]] = deque(maxlen=10_000)
_inner_outer = lru_cache(1024)(partial(StylesCache.get_inner_outer.__wrapped__, None))


class Tenant(App[Any]):
    """A mixin for an app that shares its process with others."""

    ENABLE_COMMAND_PALETTE = False  # Its screenshot command writes to the server's disk.
    failure: Exception | None = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stylesheet = SharedStylesheet(self.get_css_variables())

    def use_driver(self, make_driver: Callable[["Tenant"], Driver]) -> None:
        self._make_driver = make_driver

    def action_repaint(self) -> None:
        """Sends a whole frame."""
        self.refresh()

    def adapt(self, output: str) -> str:
        return output

    def restore_terminal(self) -> None:
        if self._driver:
            self._driver.stop_application_mode()

    @override
    def _build_driver(
        self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None
    ) -> Driver:
        # From Python 3.12, each app would change how the whole process starts its tasks.
        asyncio.get_running_loop().set_task_factory(None)
        return self._make_driver(self)

    @override
    def _prune(self, *nodes: Widget, parent: DOMNode | None = None) -> AwaitRemove:
        widgets = [each for node in nodes for each in node.walk_children(with_self=True)]
        components = (styles.node for each in widgets for styles in each._component_styles.values())
        retire([*widgets, *filter(None, components)])
        return super()._prune(*nodes, parent=parent)

    @override
    def _handle_exception(self, error: Exception) -> None:
        """Textual would render a traceback with every local, which holds up all other players."""
        self.failure = self.failure or error
        self._close_messages_no_wait()


def retire(nodes: Iterable[DOMNode]) -> None:
    _closed.append((time.monotonic() + GRACE_SECONDS, [*map(weakref.ref, nodes)]))


async def take_apart_what_has_closed() -> None:
    """Widgets are heaps of cycles. Emptied, they are freed at once, with no help from the collector."""
    while _closed and _closed[0][0] <= time.monotonic():
        nodes = [node for reference in _closed.popleft()[1] if (node := reference()) is not None]
        if any(map(_is_at_work, nodes)):
            retire(nodes)
        else:
            for node in nodes:
                _take_apart(node)
        await asyncio.sleep(0)


def _is_at_work(node: DOMNode) -> bool:
    task = vars(node).get("_task")
    return task is not None and not task.done()


def _take_apart(node: DOMNode) -> None:
    if "styles" not in vars(node) or _is_at_work(node):
        return
    held = dict(vars(node))
    # Its flags stay, so that whatever still knows of it finds it closed.
    vars(node).clear()
    vars(node).update({name: value for name, value in held.items() if isinstance(value, _SCALARS)})
    for part in held.values():
        if isinstance(part, LRUCache):
            for link in part._cache.values():
                link.clear()
            part.clear()
        # Its own parts, such as scroll bars. It may also hold the app or another screen, which live on.
        elif isinstance(part, DOMNode) and part._parent is node:
            _take_apart(part)


def share_process() -> None:
    """Call once, before the first app."""
    for redirect in ("redirect_stdout", "redirect_stderr"):
        # Apps that end out of order would never restore the streams.
        setattr(textual.app, redirect, contextlib.nullcontext)
    # This method's cache has `self` in its keys, and so would keep finished apps alive.
    setattr(StylesCache, "get_inner_outer", staticmethod(_inner_outer))  # noqa: B010
    setattr(Control, "move_to", staticmethod(lru_cache(8192)(Control.move_to)))  # noqa: B010
