"""The app, for the screens and widgets that it imports itself."""

from typing import TYPE_CHECKING

from textual.dom import DOMNode

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp


def host_of(node: DOMNode) -> "DotsApp":
    return node.app  # type: ignore[return-value]
