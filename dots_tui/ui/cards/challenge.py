"""The card on which a challenge waits for its answer."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.online.records import Offer, Started
from dots_tui.online.wording import asks, describe_terms, heading, marked
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.conduct import set_blocked
from dots_tui.ui.cards.name import once_named
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.words import Words


class ChallengeCard(Card):
    AUTO_FOCUS = ""  # An Enter that was meant for the board must not answer it.
    # No key names a column, so a typed line cannot answer.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "block", "Block"),
        Binding("x", "decline", "Decline"),
        Binding("y", "accept", "Accept"),
    ]
    BUTTONS = ("block", "decline", "accept")

    def __init__(self, offer: Offer, on_game: Callable[[int], object] = lambda _: None) -> None:
        """`on_game` gets the id of a correspondence game that is accepted."""
        text = [
            (marked(offer.name, offer.bot), "$bright bold"),
            (f" {asks(offer)}.\n", ""),
            (describe_terms(offer.terms), "$muted"),
        ]
        super().__init__(heading(offer), text)
        self.offer, self._on_game = offer, on_game

    def on_mount(self) -> None:
        self.attempt(self._say_stakes, "stakes")

    async def _say_stakes(self) -> None:
        stakes = await self.services.need_online().stakes_of(self.offer)
        self.query(Words).first().show([*self.text, (f" · {stakes}", "$muted")])

    @refusable
    async def action_accept(self) -> None:
        await once_named(self.host, self._accept)

    async def _accept(self) -> None:
        outcome = await self.services.need_online().accept(self.offer.id)
        if isinstance(outcome, Started) and self.offer.terms.correspondence:
            self.close()
            self._on_game(outcome.game_id)

    @refusable
    async def action_decline(self) -> None:
        await self.services.need_online().decline(self.offer.id)
        if self.offer.terms.correspondence:
            self.close()

    @refusable
    async def action_block(self) -> None:
        await set_blocked(self, self.offer.name, True)
        self.close()

    def action_back(self) -> None:
        """A correspondence challenge can wait."""
        if self.offer.terms.correspondence:
            self.close()
        else:
            self.action_decline()
