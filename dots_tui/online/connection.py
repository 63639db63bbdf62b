"""One connection's part in play between people."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from dots_tui.accounts.account import Account
from dots_tui.accounts.names import needs_name
from dots_tui.errors import Refused
from dots_tui.games.archive import game_to_watch, watched_as_run
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.seat import Seat, StoredSeat, read_game
from dots_tui.games.visibility import Viewer, no_such_game
from dots_tui.listeners import Listeners, Stop
from dots_tui.online import blocks, reports, views
from dots_tui.online.events import Arrived, Event, OfferEnded, events_between
from dots_tui.online.limits import household
from dots_tui.online.matchmaker import Matchmaker
from dots_tui.online.news import News
from dots_tui.online.presence import Visitor
from dots_tui.online.process import Process
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.rooms import Rooms
from dots_tui.online.records import (
    Inbox,
    Leader,
    Lobby,
    Offer,
    Opponent,
    Outcome,
    OwnGame,
    PlayerCard,
    Started,
)
from dots_tui.online.seats import LiveSeat, SpectatorSeat, TableSeat
from dots_tui.online.terms import Terms
from dots_tui.online.wording import return_command
from dots_tui.solo.seat import current_game
from dots_tui.storage import topics
from dots_tui.storage.feeds import Trouble
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

LOBBY_REFRESH_SECONDS = 1.0
STALLED_RUN_SECONDS = 300


def _waits(seat: StoredSeat) -> bool:
    state = seat.state
    # A Streak match that its player has left never ends, and a correspondence turn takes days.
    ticking = state.record.live is not None and not state.record.correspondence
    alive = ticking or time.monotonic() - seat.changed_at < STALLED_RUN_SECONDS
    return alive and not seat.closed and state.record.turn is not None and not state.your_turn


class Online:
    """Every request returns once `inbox` shows what it did, and `events` has told it."""

    def __init__(
        self, process: Process, account: Account, ssh_address: str, connections: set["Online"]
    ) -> None:
        """`ssh_address` is what follows `ssh` to reach this server. It is among `connections` until it leaves."""
        self.process, self.account, self.ssh_address = process, account, ssh_address
        self._connections, self._id = connections, secrets.token_hex(8)
        self._database, self._feeds = process.backend.database, process.backend.feeds
        self._seats: list[StoredSeat] = []
        self._stop_inbox: Stop | None = None
        self._inbox_of, self._inbox_behind = 0, False
        self._unconfirmed: list[Offer] = []
        self._invited_to: int | None = None
        """The game that this connection last reached by its room's code."""
        self._seat_asked_in = 0
        self._listing = asyncio.Lock()
        """Held while the player is away, so that requests wait for their return."""
        self._missed: list[tuple[int, Inbox]] | None = None
        """While they are away: the latest inbox, if it has changed."""
        self.player_id = 0
        self.news = News(self._database, account, self._id)
        self.inbox = Inbox()
        self.inboxes: Listeners[Inbox] = Listeners()
        self.events: Listeners[Event] = Listeners()

    @property
    def waiting(self) -> bool:
        """Whether the player waits for someone else, and so is not idle however long they press no key."""
        return self.inbox.offer is not None or any(map(_waits, self._seats))

    @property
    def name_is_due(self) -> bool:
        """Whether to ask the player for a name before a game. Never while a clock may be running."""
        return needs_name(self.account.profile) and not (self.account.name_locked or self.inbox.playing)

    async def join(self) -> None:
        """Enters the lobby as the account's present player. Repeating it is harmless."""
        player_id = await self.account.sign_in()
        async with self._listing:
            if player_id == self.player_id:
                return
            self._connections.add(self)
            await self.process.arrive(self._id, Visitor(player_id, self.account.address))
            read, heard = partial(views.inbox, player_id), partial(self._heard, player_id)
            stop = await self._feeds.follow(topics.inbox(player_id), read, heard, self._troubled)
            if self._stop_inbox:
                self._stop_inbox()
            self.player_id, self._stop_inbox = player_id, stop
            self._inbox_behind, self._unconfirmed = False, []

    async def leave(self) -> None:
        """Withdraws this connection's offer, and resigns nothing."""
        self._connections.discard(self)
        self.inboxes.clear()
        self.events.clear()
        if self._stop_inbox:
            self._stop_inbox()
        while self._seats:
            self._seats.pop().close()
        await self.news.noted()
        await self.process.depart(self._id)

    @asynccontextmanager
    async def away(self) -> AsyncIterator[None]:
        """To everyone else the player has left. Afterwards their offer is made again, and they hear what is new."""
        offer = None
        async with self._listing:
            self._missed = []
            with suppress(Refused):
                offer = await self.process.write(
                    lambda tx: Matchmaker(tx, self.player_id, self._id).set_aside()
                )
            await self.process.depart(self._id)
            for seat in self._spectator_seats():
                await seat.stop_being_counted()
            yield
            if self.player_id:
                await self.process.arrive(self._id, Visitor(self.player_id, self.account.address))
        with suppress(Refused):  # Then the inbox tells that the offer has ended.
            await self._renew(offer)
        missed, self._missed = self._missed, None
        for player_id, inbox in missed:
            self._heard(player_id, inbox)
        for seat in self._spectator_seats():
            await seat.be_counted(seat.state.record.id)

    def _spectator_seats(self) -> list[SpectatorSeat]:
        return [seat for seat in self._seats if isinstance(seat, SpectatorSeat) and not seat.closed]

    async def _renew(self, offer: Offer | None) -> None:
        """Unless the player has gone on to something else through another connection."""
        if offer is None:
            return
        inbox = await self._database.read(partial(views.inbox, self.player_id))
        if inbox.offer or inbox.game_id != self.inbox.game_id:
            return
        match offer:
            case Offer(kind="quick"):
                await self.seek(offer.terms)
            case Offer(kind="room", room=str(code)):
                await self.room(code, offer.terms)
            case Offer(kind="challenge", target_name=str(name)):
                await self.challenge(name, offer.terms)
            case Offer(kind="rematch"):
                await self.rematch(offer.rematch_of)
            case Offer(kind="sit"):
                await self.ask_for_seat(self._seat_asked_in)

    # Reading.

    async def lobby(self) -> Lobby:
        return self._as_seen(await self._database.read(views.lobby))

    async def follow_lobby(
        self, listener: Callable[[Lobby], object], on_trouble: Trouble = lambda _: None
    ) -> Stop:
        whole = told = None

        def tell(lobby: Lobby | None) -> None:
            nonlocal whole, told
            if (whole := lobby) and (seen := self._as_seen(whole)) != told:
                listener(told := seen)

        stop_lobby = await self._feeds.follow(
            topics.LOBBY, views.lobby, tell, on_trouble, gap=LOBBY_REFRESH_SECONDS
        )
        stop_blocks = self.inboxes.add(lambda _: tell(whole))

        def stop() -> None:
            stop_lobby()
            stop_blocks()

        return stop

    def _as_seen(self, lobby: Lobby) -> Lobby:
        """Everyone shares one reading. A block hides offers both ways: one that could not be taken would tell."""
        offers = tuple(offer for offer in lobby.offers if offer.player_id not in self.inbox.apart)
        return lobby if len(offers) == len(lobby.offers) else replace(lobby, offers=offers)

    async def offers(self) -> list[Offer]:
        """All of quick play's, by name. Two on the same terms make a game, so there are only so many."""
        offers = await self._database.read(lambda tx: Offers(tx).all_quick())
        seen = (offer for offer in offers if offer.player_id not in self.inbox.apart)
        return sorted(seen, key=lambda offer: offer.name.casefold())

    async def leaders(self) -> list[Leader]:
        """People first; bots rank from 1 again."""
        return await self._database.read(views.leaders)

    async def card(self, name: str) -> PlayerCard:
        return await self._database.read(partial(views.card, name, viewer_id=self.player_id))

    async def opponents(self) -> list[Opponent]:
        return await self._database.read(partial(views.opponents, self.player_id))

    async def own_games(self) -> list[OwnGame]:
        """Your live game, if you have one, and then those of `inbox.correspondence`."""
        return await self._database.read(partial(views.own_games, self.account.profile.id))

    async def stakes_of(self, offer: Offer) -> str:
        """What its game would count for, to you, in the words of `wording.stakes`."""
        return await self._database.read(partial(views.stakes_of, offer, self.player_id))

    async def glimpse(self, game_id: int) -> GameRecord | None:
        """A game that the lobby lists, without sitting down to watch it."""
        return await self._database.read(partial(game_to_watch, Viewer(self.player_id), game_id))

    async def game_in_room(self, code: str) -> int | None:
        """Looks without entering."""
        return await self._database.read(lambda tx: Rooms(tx).game_for(code, self.player_id))

    def room_command(self, code: str) -> str:
        """What a friend types to join the room."""
        return f"ssh -t {self.ssh_address} room {code}"

    async def way_back(self) -> str:
        """The command that brings a guest back, until they have finished a game with a person."""
        code = self.account.resume_code
        if code is None or any(await self._database.read(lambda tx: Games(tx).record_of(self.player_id))):
            return ""
        return return_command(self.ssh_address, code)

    # Asking for a game.

    async def seek(self, terms: Terms) -> Outcome:
        return await self._request(lambda matchmaker: matchmaker.seek(terms))

    async def room(self, code: str, terms: Terms) -> Outcome:
        # A phone that wakes is back before the server has missed its old connection.
        take_over = self.account.in_browser
        outcome = await self._request(lambda matchmaker: matchmaker.room(code, terms, take_over))
        self._invited_to = outcome.game_id if isinstance(outcome, Started) else None
        return outcome

    async def challenge(self, name: str, terms: Terms) -> Outcome:
        with self.process.challenges.counting("challenge", self.player_id):
            return await self._request(lambda matchmaker: matchmaker.challenge(name, terms))

    async def rematch(self, game_id: int | None = None) -> Outcome:
        """Offers another game with sides swapped, or accepts the offer of one. By default, of your last live game."""
        with self.process.challenges.counting("rematch", self.player_id, self.inbox.game_id):
            return await self._request(lambda matchmaker: matchmaker.rematch(game_id))

    async def ask_for_seat(self, game_id: int) -> Outcome:
        """Asks the opponent of a guest who has dropped."""
        invited = game_id == self._invited_to
        count = partial(
            self.process.challenges.ask_for_seat, game_id, invited=invited, address=self.account.address
        )
        outcome = await self._request(lambda matchmaker: matchmaker.ask_for_seat(game_id, invited, count))
        self._seat_asked_in = game_id
        return outcome

    async def accept(self, offer_id: int) -> Outcome:
        outcome = await self._request(lambda matchmaker: matchmaker.accept(offer_id))
        await self._feeds.caught_up(topics.live_game(self.inbox.game_id or 0))
        return outcome

    async def decline(self, offer_id: int) -> None:
        await self._ask(lambda matchmaker: matchmaker.decline(offer_id))

    async def withdraw(self, offer_id: int | None = None) -> None:
        """That offer, or else your offer of a live game."""
        await self._ask(lambda matchmaker: matchmaker.withdraw(offer_id))

    async def _ask(self, request: Callable[[Matchmaker], T]) -> T:
        await self.join()
        on_game = partial(self.process.backend.quota.add_game, self.player_id, self.account.address)
        result = await self.process.write(
            lambda tx: request(Matchmaker(tx, self.player_id, self._id, on_game))
        )
        await self._feeds.caught_up(topics.inbox(self.player_id))
        return result

    async def _request(self, request: Callable[[Matchmaker], Outcome]) -> Outcome:
        """An offer can be taken, or declined, before the inbox has ever shown it."""
        outcome = await self._ask(request)
        if isinstance(outcome, Started):
            return outcome
        if game_id := self.inbox.game_from(outcome.offer.id):
            return Started(game_id, summons=not outcome.offer.terms.correspondence)
        self._unconfirmed.append(outcome.offer)
        self._confirm()
        return outcome

    def _confirm(self) -> None:
        """Tells the end of new offers that the inbox never showed. One that cannot be read proves nothing."""
        while self._unconfirmed and not self._inbox_behind:
            offer, inbox = self._unconfirmed.pop(), self.inbox
            stands = offer.id in (one.id for one in inbox.standing_offers)
            goes_on = stands if offer.terms.correspondence else inbox.offer or inbox.playing
            if not (goes_on or inbox.game_from(offer.id)):
                self.events.tell(OfferEnded(offer))

    def _troubled(self, trouble: Refused | None) -> None:
        self._inbox_behind = trouble is not None
        asyncio.get_running_loop().call_soon(self._confirm)  # A feed tells its recovery before its value.

    def _heard(self, player_id: int, inbox: Inbox) -> None:
        if self._missed is not None:
            self._missed = [(player_id, inbox)]
            return
        events = [*events_between(self.inbox, inbox)] if player_id == self._inbox_of else [Arrived(inbox)]
        self.inbox, self._inbox_of = inbox, player_id
        for seat in self._seats:
            if isinstance(seat, TableSeat) and not seat.closed:
                seat.consider(inbox)
        self.inboxes.tell(inbox)
        for event in events:
            self.events.tell(event)

    # Blocking and reporting.

    async def block(self, name: str) -> str:
        """This and `unblock` return the name as its owner spells it."""
        return await self._change(partial(blocks.block, name))

    async def unblock(self, name: str) -> str:
        return await self._change(partial(blocks.unblock, name))

    async def blocked_names(self) -> list[str]:
        return await self._database.read(lambda tx: Blocks(tx).names(self.player_id))

    async def report(self, name: str, typed: str) -> None:
        text, limit = reports.parse_report(typed), self.process.reports_by_address
        if not limit.has_room(address := household(self.account.address)):
            raise Refused("rate-limited", "Your network has made too many reports. Try again in an hour.")
        filed = await self._change(partial(reports.file_report, name, text))
        limit.take(address)
        self.process.reports.tell(filed)

    async def _change(self, change: Callable[[int, Transaction], T]) -> T:
        await self.join()
        result = await self._database.write(partial(change, self.player_id))
        await self._feeds.caught_up(topics.inbox(self.player_id))
        return result

    # Seats.

    async def seat(self, game_id: int, bot: bool = False) -> Seat:
        """A `LiveSeat` at your own game; a `SpectatorSeat` at other people's; a plain one at a Streak run."""
        record = await self.glimpse(game_id)
        if record is None:
            raise no_such_game(game_id)
        seat = await (self._join_table(record, bot) if record.live else self._watch_solo(record))
        self._seats = [*(held for held in self._seats if not held.closed), seat]
        return seat

    async def _join_table(self, record: GameRecord, bot: bool) -> StoredSeat:
        seat = (
            LiveSeat(self.process, self.account, self.player_id, bot)
            if self.player_id in record.player_ids
            else SpectatorSeat(self.process, self.account, self._id)
        )
        await seat.open(record)
        seat.consider(self.inbox)
        if isinstance(seat, LiveSeat):
            self.news.note_seen_from(seat, self.player_id)
        return seat

    async def _watch_solo(self, record: GameRecord) -> StoredSeat:
        """A run that is going on is followed from match to match."""
        backend, runner = self.process.backend, record.player_ids[1]
        if runner and await self._database.read(partial(watched_as_run, record)):
            read = partial(current_game, "streak", runner)
            return await StoredSeat(backend, topics.solo("streak", runner)).follow(read)
        return await StoredSeat(backend, topics.live_game(record.id)).follow(partial(read_game, record.id))
