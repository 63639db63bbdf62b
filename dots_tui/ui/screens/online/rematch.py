"""The offers of another game, as the page of a finished one shows them."""

from functools import partial

from dots_tui.play.online.ports import Online
from dots_tui.play.online.records import Offer
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.text import Span


class Rematch:
    def __init__(self, page: GameScreen) -> None:
        self._page = page
        self._stakes: dict[int, str] = {}
        self._games_before: set[int] | None = None
        """The player's correspondence games, as they were while an offer of another stood."""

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
        """Of live games, only a player's latest has a rematch."""
        record = self._page.state.record
        latest = record.correspondence or record.id == self._online.inbox.game_id
        return bool(self._page.state.you and latest and record.live and not record.live.tournament)

    def update(self) -> None:
        if (offer := self.theirs) and offer.id not in self._stakes:
            self._stakes[offer.id] = ""
            self._page.attempt(partial(self._ask_stakes, offer), "stakes")

    def begun(self) -> int | None:
        """The correspondence game that the player's offer has just become. A live one fetches its players itself."""
        record, games = self._page.state.record, [game.listed for game in self._online.inbox.correspondence]
        before, self._games_before = self._games_before, {game.id for game in games} if self.mine else None
        if before is None or self.mine:
            return None
        return next(
            (one.id for one in games if one.id not in before and one.names == record.names[::-1]), None
        )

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
