"""What screens and widgets may ask of the app, without knowing its class."""

from typing import Any, Protocol, cast

from textual.dom import DOMNode
from textual.screen import Screen

from dots_tui.destination import Destination
from dots_tui.services import Services
from dots_tui.ui.input_queue import InputQueue
from dots_tui.ui.terminal.abilities import Abilities


class Host(Protocol):
    services: Services
    abilities: Abilities
    inputs: InputQueue

    @property
    def ascii_only(self) -> bool: ...

    @property
    def animated(self) -> bool: ...

    async def go(self, destination: Destination) -> None:
        """As a command line would."""

    def open(self, page: Any, above: type[Screen[Any]] | None = None) -> None:
        """Loads a page and then shows it. With `above`, it first closes screens until one of that class is on top."""

    def push_screen(self, screen: Screen[Any]) -> object:
        """For a card."""

    def close(self, screen: Screen[Any]) -> None:
        """Closes it, and any above it."""


def host_of(node: DOMNode) -> Host:
    return cast(Host, node.app)
