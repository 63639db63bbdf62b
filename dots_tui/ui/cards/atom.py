"""The card that gives the address of the player's Atom feed, and replaces it."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.ui.cards.code import SecretCard
from dots_tui.ui.cards.question import Question

_HOW = "A feed reader with this address tells you of turns, challenges by days and results. Keep it secret."


class AtomCard(SecretCard):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "replace", "Replace")]
    BUTTONS = (*SecretCard.BUTTONS, "replace")

    def __init__(self, url: str) -> None:
        super().__init__("News feed", url, _HOW, what="address")

    def action_replace(self) -> None:
        async def replace() -> None:
            self.code = self.secret = await self.services.atom_url(renew=True)
            self._code.show(self.code)

        text = "The old one stops working at once. Give your feed reader the new one."
        self.app.push_screen(Question("Replace the address?", text, "Yes, replace", replace))
