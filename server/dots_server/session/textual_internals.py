"""Textual assumes that it owns the process. All use of its private API to undo that is here."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import textual.app
from textual._styles_cache import StylesCache
from textual.app import App
from textual.driver import Driver

_inner_outer = lru_cache(1024)(partial(StylesCache.get_inner_outer.__wrapped__, None))


class Tenant(App[Any]):
    """A mixin for an app that shares its process with others."""

    ENABLE_COMMAND_PALETTE = False  # Its screenshot command writes to the server's disk.
    failure: Exception | None = None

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

    def _build_driver(
        self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None
    ) -> Driver:
        # From Python 3.12, each app would change how the whole process starts its tasks.
        asyncio.get_running_loop().set_task_factory(None)
        return self._make_driver(self)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would render a traceback with every local, which holds up all other players."""
        self.failure = self.failure or error
        self._close_messages_no_wait()


def share_process() -> None:
    """Call once, before the first app."""
    for redirect in ("redirect_stdout", "redirect_stderr"):
        # Apps that end out of order would never restore the streams.
        setattr(textual.app, redirect, contextlib.nullcontext)
    # This method's cache has `self` in its keys, and so would keep finished apps alive.
    setattr(StylesCache, "get_inner_outer", staticmethod(_inner_outer))  # noqa: B010
