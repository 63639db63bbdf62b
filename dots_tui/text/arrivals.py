"""Tells a text session what happens to its player, and seats it at the games that it has asked for."""

from collections import deque
from collections.abc import Callable

from dots_tui.games.records import STAND_IN
from dots_tui.online.connection import Online
from dots_tui.online.events import Arrived, Begun, Challenged, Event, OfferEnded, YourTurn
from dots_tui.online.records import Offer, Outcome, Waiting
from dots_tui.online.wording import asks, marked
from dots_tui.services import Services
from dots_tui.text import listings
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done, notice


class Arrivals:
    def __init__(self, services: Services, open_game: OpenGame, say: Callable[[Reply], None]) -> None:
        self._services, self._open_game, self._say = services, open_game, say
        self._untold: deque[Event] = deque()
        """Events wait here while a command runs."""
        self._live: Outcome | None = None
        """Of this connection's request for a live game, until it is seated or the offer ends."""
        self._standing: set[int] = set()
        """The correspondence offers that this connection made, while they stand."""

    @property
    def _online(self) -> Online:
        return self._services.need_online()

    def expect(self, outcome: Outcome) -> None:
        if isinstance(outcome, Waiting) and outcome.offer.terms.correspondence:
            self._standing.add(outcome.offer.id)
        else:
            self._live = outcome

    def stop_waiting(self, offer_id: int | None = None) -> None:
        """For that standing offer, or else for a live game."""
        if offer_id:
            self._standing.discard(offer_id)
        else:
            self._live = None

    def hear(self, event: Event) -> None:
        """`Arrived` acts at once: later, it would forget what the command that is running expects."""
        if isinstance(event, Arrived):
            self._live, self._standing = None, set()
            self._untold = deque(
                [*map(YourTurn, event.inbox.turns), *map(Challenged, event.inbox.challenges)]
            )
        else:
            self._untold.append(event)

    async def catch_up(self) -> None:
        """An event that cannot be told now is kept for the next time."""
        while untold := self._untold:
            await self._tell(untold[0])
            untold.popleft()

    async def _tell(self, event: Event) -> None:
        inbox, held = self._online.inbox, self._open_game.held
        open_id = held.state.record.id if held else None
        match event:
            case Begun(game_id, correspondence=False) if game_id == open_id and held and held.state.sides:
                self.stop_waiting()  # A command got there first.
            case Begun(correspondence=False) if self._live or event.tournament:
                await self._live_game(event)
            case Begun(offer_id=int(offer_id)) if offer_id in self._standing:
                await self._correspondence_game(event.game_id)
                self.stop_waiting(offer_id)
            case OfferEnded(offer) if self._awaits(offer):
                self.stop_waiting(offer.id if offer.terms.correspondence else None)
                self._say(notice("offer-ended", "Your offer was declined, or is no longer open."))
            case YourTurn(game_id) if game_id in inbox.turns and game_id != open_id:
                words = f"It is your turn in game {game_id}. Type: online {game_id}"
                self._say(notice("your-turn", words, id=game_id))
            case Challenged(offer) if offer.id in (one.id for one in inbox.challenges):
                self._say(await self._challenge_notice(offer))

    def _awaits(self, offer: Offer) -> bool:
        if offer.terms.correspondence:
            return offer.id in self._standing
        # A later one is from another connection of the player's, and took this one's place.
        return isinstance(self._live, Waiting) and offer.id >= self._live.offer.id

    async def _live_game(self, begun: Begun) -> None:
        seat = await self._online.seat(begun.game_id, self._services.bot)
        if not (self._services.bot or begun.tournament) and (command := await self._online.way_back()):
            self._say(done(f"If you drop, come back with: {command}"))
        self._open_game.open(seat, from_the_start=seat.state.record.opponent != STAND_IN)
        self._live = None

    async def _correspondence_game(self, game_id: int) -> None:
        held = self._open_game.held
        # A line that is being typed for one game must not land in another.
        if self._live or (held and held.state.sides and not held.state.record.over):
            self._say(notice("begun", f"Game {game_id} has begun. Type: online {game_id}", id=game_id))
        else:
            self._open_game.open(await self._online.seat(game_id, self._services.bot), from_the_start=True)

    async def _challenge_notice(self, offer: Offer) -> Reply:
        if offer.kind == "sit":
            return notice("sit", f"{offer.name} {asks(offer)}. Type accept or decline.", name=offer.name)
        stakes = await self._online.stakes_of(offer)
        message = f"{marked(offer.name, offer.bot)} {asks(offer, with_terms=True)}, {stakes}. Type accept or decline."
        return notice(offer.kind, message, **listings.offer_fields(offer))
