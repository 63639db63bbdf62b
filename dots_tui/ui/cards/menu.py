"""A card with the actions that a page has no room for. Their keys work without it, too."""

from collections.abc import Sequence
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.widgets import Button

from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import Surface
from dots_tui.ui.widgets.buttons import ActionButton, FlatButton


class _Item(ActionButton):
    async def on_button_pressed(self, event: Button.Pressed) -> None:
        """The card closes first, as the action may open another."""
        event.prevent_default().stop()
        self.query_ancestor(MenuCard).close()
        self.owner.call_later(self.owner.run_action, self.binding.action)


class MenuCard(Card):
    def __init__(self, owner: Surface[Any], actions: Sequence[str]) -> None:
        super().__init__("More")
        self._items = [_Item(owner, action, focusable=True) for action in actions]

    def compose_body(self) -> ComposeResult:
        yield from ()

    def buttons(self) -> list[FlatButton]:
        return [*self._items]

    async def on_key(self, event: events.Key) -> None:
        for item in self._items:
            if item.key == event.character and item.display:
                event.prevent_default().stop()
                item.press()
