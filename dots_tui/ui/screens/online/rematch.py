"""The offers of another game, as the page of a finished one shows them."""

from functools import partial

from dots_tui.online.connection import Online
from dots_tui.online.records import Offer
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.text import Span


class Rematch:
    def __init__(self, page: GameScreen) -> None:
        self._page = page
        self._stakes: dict[int, str] = {}
        self._offer_id = 0

    @property
    def _online(self) -> Online:
        return self._page.services.need_online()

    @property
    def theirs(self) -> Offer | None:
        return self._of_this_game(*self._online.inbox.challenges)

    @property
    def mine(self) -> Offer | None:
        return self._of_this_game(self._online.inbox.offer, *self._online.inbox.standing_offers)

    @property
    def possible(self) -> bool:
        return "rematch" in self._page.state.actions

    def update(self) -> None:
        if (offer := self.theirs) and offer.id not in self._stakes:
            self._stakes[offer.id] = ""
            self._page.attempt(partial(self._ask_stakes, offer), "stakes")

    def begun(self) -> int | None:
        """The correspondence game that the player's offer has just become. A live one fetches its players itself."""
        self._offer_id = self.mine.id if self.mine else self._offer_id
        by_days = self._page.state.record.correspondence
        return self._online.inbox.game_from(self._offer_id) if by_days else None

    def news(self) -> list[Span]:
        if offer := self.theirs:
            stakes = self._stakes.get(offer.id)
            asks = (f"{offer.name} wants a rematch.", "$accent bold")
            return [asks, (f"It would be {stakes}.", "$muted")] if stakes else [asks]
        return [("Rematch offered. Waiting...", "$accent")] if self.mine else []

    def _of_this_game(self, *offers: Offer | None) -> Offer | None:
        return next((one for one in offers if one and one.rematch_of == self._page.state.record.id), None)

    async def _ask_stakes(self, offer: Offer) -> None:
        self._stakes[offer.id] = await self._online.stakes_of(offer)
        self._page.update_view()
