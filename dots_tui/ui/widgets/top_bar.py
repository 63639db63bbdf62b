"""The top row of every page."""

from collections.abc import Iterable
from typing import Any

from textual.widget import Widget

from dots_tui.ui.surface import Surface
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.words import Words


class TopBar(Widget, inherit_css=False):
    def __init__(self, page: Surface[Any], title: Words, extras: Iterable[ActionButton]) -> None:
        """Its ways out work even behind a card."""
        super().__init__(
            ActionButton(page, "back", narrow="", classes="-bare way-out"),
            title,
            *extras,
            ActionButton(page, "app.help", narrow="", classes="-bare way-out"),
            ActionButton(page, "app.quit", classes="-bare way-out"),
        )
