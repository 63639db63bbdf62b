"""The card on which a challenge waits for its answer."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.play.online.records import Offer
from dots_tui.play.online.wording import describe_terms, marked
from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.words import Words


class ChallengeCard(Card):
    AUTO_FOCUS = ""  # An Enter that was meant for the board must not answer it.
    # Neither key names a column, so a typed line cannot answer.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "decline", "Decline"),
        Binding("y", "accept", "Accept"),
    ]
    BUTTONS = ("decline", "accept")

    def __init__(self, offer: Offer) -> None:
        rematch = offer.kind == "rematch"
        asks = "wants a rematch" if rematch else "challenges you"
        text = [
            (marked(offer.name, offer.bot), "$bright bold"),
            (f" {asks}.\n", ""),
            (describe_terms(offer.terms), "$muted"),
        ]
        super().__init__("Rematch" if rematch else "Challenge", text)
        self.offer = offer

    def on_mount(self) -> None:
        self.attempt(self._say_stakes, "stakes")

    async def _say_stakes(self) -> None:
        stakes = await self.services.need_online().stakes_of(self.offer)
        self.query(Words).first().show([*self.text, (f" · {stakes}", "$muted")])

    @refusable
    async def action_accept(self) -> None:
        await self.services.need_online().accept(self.offer.id)

    @refusable
    async def action_decline(self) -> None:
        await self.services.need_online().decline(self.offer.id)

    def action_back(self) -> None:
        self.action_decline()
