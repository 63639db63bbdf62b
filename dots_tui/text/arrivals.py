"""Seats a text session at the games that begin for it, and tells it of challenges."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from dots_tui.errors import Refused
from dots_tui.play.online.ports import Online
from dots_tui.play.online.records import Inbox, Offer
from dots_tui.play.online.wording import marked
from dots_tui.play.services import Services
from dots_tui.text import listings
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done, notice

_ENDED = notice("offer-ended", "Your offer was declined, or is no longer open.")


class Arrivals:
    def __init__(self, services: Services, open_game: OpenGame, say: Callable[[Reply], None]) -> None:
        self._services, self._open_game, self._say = services, open_game, say
        self._waiting_after: Inbox | None = None
        """The inbox as it was when this connection asked for a live game, for as long as it waits for one."""
        self._asked_for_seat = False
        self._standing: dict[int, Offer] = {}
        """The correspondence offers that this connection made, while they stand."""
        self._seen: Inbox | None = None

    @property
    def _online(self) -> Online:
        return self._services.need_online()

    def wait_for_live_game(self, before: Inbox, for_seat: bool = False) -> None:
        self._waiting_after, self._asked_for_seat = before, for_seat

    def wait_for_taker(self, offer: Offer) -> None:
        self._standing[offer.id] = offer

    def stop_waiting(self, offer_id: int | None = None) -> None:
        """For that standing offer, or else for a live game."""
        if offer_id:
            self._standing.pop(offer_id, None)
        else:
            self._waiting_after = None

    def begin_afresh(self) -> None:
        """As the player that the connection now is, for whom nothing so far is news but what waits for them."""
        self._waiting_after, self._standing = None, {}
        online = self._services.online
        self._seen = replace(online.inbox, challenges=(), correspondence=()) if online else None

    async def catch_up(self) -> None:
        inbox, seen = self._online.inbox, self._seen or Inbox()
        await self._live_game(inbox, seen)
        await self._correspondence(inbox, seen)
        for offer in inbox.challenges:
            if offer.id not in {known.id for known in seen.challenges}:
                self._say(await self._challenge_notice(offer))
        self._seen = inbox

    async def _live_game(self, inbox: Inbox, seen: Inbox) -> None:
        before = self._waiting_after or (seen if inbox.tournament else None)
        if before and inbox.game_id and inbox.game_id != before.game_id:
            seat = await self._online.seat(inbox.game_id, self._services.bot)
            if not (self._services.bot or inbox.tournament) and (command := await self._online.way_back()):
                self._say(done(f"If you drop, come back with: {command}"))
            with suppress(Refused):  # It begins from a position, and was joined through another connection.
                self._open_game.sit(seat, from_the_start=bool(inbox.tournament) or not self._asked_for_seat)
            self._waiting_after, self._seen = None, replace(seen, game_id=inbox.game_id)
        elif self._waiting_after and inbox.offer is None:
            self._waiting_after = None
            self._say(_ENDED)

    async def _correspondence(self, inbox: Inbox, seen: Inbox) -> None:
        told = seen
        for offer_id in self._standing.keys() - {offer.id for offer in inbox.standing_offers}:
            offer, held = self._standing[offer_id], self._open_game.held
            game_id = inbox.game_from(offer, told)
            # A line that is being typed for one game must not land in another.
            busy = self._waiting_after or (held and held.state.sides and not held.state.record.over)
            if game_id is None:
                self._say(_ENDED)
            elif busy or not self._services.account.positions.allow(offer.terms.start):
                self._say(notice("begun", f"Game {game_id} has begun. Type: online {game_id}", id=game_id))
            else:
                self._open_game.sit(await self._online.seat(game_id, self._services.bot), from_the_start=True)
            begun = (game for game in inbox.correspondence if game.listed.id == game_id)
            told = replace(told, correspondence=(*told.correspondence, *begun))
            del self._standing[offer_id]
        open_id = self._open_game.held and self._open_game.held.state.record.id
        for game_id in inbox.turns:
            if game_id not in (*seen.turns, open_id):
                self._say(
                    notice(
                        "your-turn", f"It is your turn in game {game_id}. Type: online {game_id}", id=game_id
                    )
                )

    async def _challenge_notice(self, offer: Offer) -> Reply:
        if offer.kind == "sit":
            message = f"{offer.name} asks for your opponent's empty seat. Type accept or decline."
            return notice("sit", message, name=offer.name)
        asks = "wants a rematch" if offer.kind == "rematch" else f"challenges you to {offer.terms}"
        stakes = await self._online.stakes_of(offer)
        message = f"{marked(offer.name, offer.bot)} {asks}, {stakes}. Type accept or decline."
        return notice(offer.kind, message, **listings.offer_fields(offer))
