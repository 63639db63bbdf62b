"""A card with a line about a player's feat, to send to friends."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.ui.cards.card import Card
from dots_tui.ui.widgets.copyable import COPY, hand_over


class ShareLineCard(Card):
    AUTO_FOCUS = "#buttons FlatButton:last-child"
    BINDINGS: ClassVar[list[BindingType]] = [
        COPY,
        Binding("y", "share", "Share"),
        Binding("d", "back", "Done"),
    ]
    BUTTONS = ("back", "copy", "share")

    def __init__(self, line: str) -> None:
        super().__init__("Tell your friends", [(line, "$success bold")])
        self._line = line

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != ("copy" if self.touch else "share")

    def action_copy(self) -> None:
        hand_over(self, self._line, for_others=True)

    action_share = action_copy
