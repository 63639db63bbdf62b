"""Every use that the app makes of Textual's private API."""

from typing import Any

from textual._xterm_parser import XTermParser
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

MAX_UNFINISHED_PASTE = 256 * 1024


class InputParser(XTermParser):
    """Textual's parser, made to outlive any input."""

    # The cache's keys hold the parser, and its values hold the app.
    _parse_extended_key = XTermParser._parse_extended_key.__wrapped__  # type: ignore[assignment]

    def __init__(self) -> None:
        super().__init__()
        self._swallowed = 0

    @property
    def in_sequence(self) -> bool:
        return self._timeout_time is not None

    def events(self, text: str) -> list[Message]:
        found: list[Message] = []
        for character in text:
            before = len(found)
            try:
                found += self.feed(character)
            except (ValueError, ArithmeticError):  # A sequence with impossible numbers ends the generator.
                self._swallowed = MAX_UNFINISHED_PASTE
            self._swallowed = 0 if len(found) > before else self._swallowed + 1
            if self._swallowed > MAX_UNFINISHED_PASTE:
                InputParser.__init__(self)
        return found


def send_to_terminal(app: App[Any], codes: str) -> None:
    """Writes at once, without the compositor's frame timer or its visit to every widget."""
    if app._driver:
        app._driver.write(codes)
        app._driver.flush()


class BareScreen(Screen[None], inherit_css=False, inherit_bindings=False):
    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Leaves out the tooltip and the toast rack, with their style sheets."""

    def _compositor_refresh(self) -> None:
        """The app has already sent what changed. The compositor would send it all again, several times a screen."""
        self._dirty_widgets.clear()
        self._compositor._dirty_regions.clear()
