"""Textual assumes that it owns the process. All use of its private API to undo that is here."""

import asyncio
import contextlib
import io
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import textual.app
from rich.console import Console
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.filter import ANSIToTruecolor
from textual.message import Message

MAX_UNFINISHED_PASTE = 256 * 1024
_inner_outer = lru_cache(1024)(partial(StylesCache.get_inner_outer.__wrapped__, None))


class InputParser(XTermParser):
    # The cache's keys hold the parser, and its values hold the app.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__()
        self._swallowed = 0

    @property
    def in_sequence(self) -> bool:
        return self._timeout_time is not None

    def events(self, text: str) -> list[Message]:
        if not text:  # Half a character, which `feed` would take for the end of input.
            return []
        try:
            found = list(self.feed(text))
        except (ValueError, ArithmeticError):  # A sequence with impossible numbers ends the generator.
            found, self._swallowed = [], MAX_UNFINISHED_PASTE
        self._swallowed = 0 if found else self._swallowed + len(text)
        if self._swallowed > MAX_UNFINISHED_PASTE:
            InputParser.__init__(self)
        return found


class Tenant(App[Any]):
    """A mixin for an app that shares its process with others."""

    ENABLE_COMMAND_PALETTE = False  # Its screenshot command writes to the server's disk.
    failure: Exception | None = None

    def move_in(self, make_driver: Callable[["Tenant"], Driver]) -> None:
        """Undoes what the constructor took from the server's environment."""
        self._make_driver = make_driver
        self.no_color = False
        self._filters = [each for each in self._filters if isinstance(each, ANSIToTruecolor)]
        self.console = Console(
            color_system="truecolor",
            file=io.StringIO(),
            highlight=False,
            emoji=False,
            legacy_windows=False,
            force_terminal=True,
            safe_box=False,
            _environ={},
        )

    def repaint(self) -> None:
        """Sends a whole frame."""
        self.refresh()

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
