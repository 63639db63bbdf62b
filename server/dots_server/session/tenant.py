"""Textual assumes that it owns the process. Undoing that leans on its private API."""

import asyncio
import contextlib
from functools import lru_cache, partial
from typing import Any

import textual.app
from textual._styles_cache import StylesCache
from textual.strip import Strip
from typing_extensions import override

from dots_server.session.freeing import FreesWidgets, divide_strip
from dots_server.session.stylesheet import SharedStylesheet
from dots_tui.listeners import Listeners

_inner_outer = lru_cache(1024)(partial(StylesCache.get_inner_outer.__wrapped__, None))


class Tenant(FreesWidgets):
    """A mixin for an app that shares its process with others."""

    ENABLE_COMMAND_PALETTE = False  # Its screenshot command writes to the server's disk.
    failure: Exception | None = None
    task_factory: Any = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stylesheet = SharedStylesheet(self.get_css_variables())
        self.titles: Listeners[str] = Listeners()
        """Hears what its window is to be called."""

    def on_load(self) -> None:
        """From Python 3.12, each app would change how the whole process starts its tasks."""
        asyncio.get_running_loop().set_task_factory(self.task_factory)

    def action_repaint(self) -> None:
        """Sends a whole frame."""
        self.refresh()

    def adapt(self, output: str) -> str:
        return output

    @override
    def _handle_exception(self, error: Exception) -> None:
        """Textual would render a traceback with every local, which holds up all other players."""
        self.failure = self.failure or error
        self.panic()


def share_process() -> None:
    """Call once, before the first app."""
    for redirect in ("redirect_stdout", "redirect_stderr"):
        # Apps that end out of order would never restore the streams.
        setattr(textual.app, redirect, contextlib.nullcontext)
    # This method's cache has `self` in its keys, and so would keep finished apps alive.
    setattr(StylesCache, "get_inner_outer", staticmethod(_inner_outer))  # noqa: B010
    setattr(Strip, "divide", divide_strip)  # noqa: B010
