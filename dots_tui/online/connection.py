"""One connection's part in live play."""

import secrets
import time
from collections.abc import Callable
from functools import partial

from dots_server.online import views
from dots_server.online.pairing import Pairing
from dots_server.online.presence import Visitor
from dots_server.online.seat import RefereedSeat
from dots_server.online.spectator_seat import SpectatorSeat
from dots_server.online.table_seat import read_game
from dots_server.online.tournaments.desk import Desk
from dots_server.online.venue import Venue, for_feed
from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.feeds import Trouble
from dots_tui.play.games.seat import Seat, StoredSeat
from dots_tui.play.games.solo import current_game
from dots_tui.play.listeners import Listeners, Stop
from dots_tui.play.online.newcomers import return_command
from dots_tui.play.online.records import Inbox, Leader, Lobby, Offer, OwnGame, PlayerCard
from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord
from dots_tui.storage.transaction import SqlTransaction

LOBBY_REFRESH_SECONDS = 1.0
STALLED_RUN_SECONDS = 300


def _waits(seat: StoredSeat) -> bool:
    state = seat.state
    # A Streak match that its player has left never ends, and a correspondence turn takes days.
    ticking = state.record.live is not None and not state.record.correspondence
    alive = ticking or time.monotonic() - seat.changed_at < STALLED_RUN_SECONDS
    return alive and not seat.closed and state.record.turn is not None and not state.your_turn


class Participant:
    """An `Online`."""

    def __init__(
        self, venue: Venue, account: Account, ssh_address: str, participants: set["Participant"]
    ) -> None:
        self.ssh_address = ssh_address
        self._venue, self._account, self._participants = venue, account, participants
        self._id = secrets.token_hex(8)
        self._feeds = venue.backend.feeds
        self._seats: list[StoredSeat] = []
        self._stop_inbox: Stop | None = None
        self._invited_to: int | None = None
        """The game that this connection last reached by its room's code."""
        self.player_id = 0
        self.inbox = Inbox()
        self.inboxes: Listeners[Inbox] = Listeners()
        self.tournaments = Desk(venue, account, self.join)

    @property
    def waiting(self) -> bool:
        """Whether the player waits for someone else, and so is not idle however long they press no key."""
        return self.inbox.offer is not None or self.tournaments.waiting or any(map(_waits, self._seats))

    def room_command(self, code: str) -> str:
        return f"ssh -t {self.ssh_address} room {code}"

    async def join(self) -> None:
        player_id = await self._account.sign_in()
        if player_id != self.player_id:
            self._participants.add(self)
            await self._venue.node.arrive(self._id, Visitor(player_id, self._account.address))
            read = for_feed(partial(views.inbox, player_id))
            stop = await self._feeds.follow(topics.inbox(player_id), read, self._heard)
            if self._stop_inbox:
                self._stop_inbox()
            self.player_id, self._stop_inbox = player_id, stop

    async def leave(self) -> None:
        self._participants.discard(self)
        self.inboxes.clear()
        self.tournaments.close()
        if self._stop_inbox:
            self._stop_inbox()
        while self._seats:
            self._seats.pop().close()
        await self._venue.node.depart(self._id)

    async def lobby(self) -> Lobby:
        return await self._venue.database.read(views.lobby)

    async def follow_lobby(
        self, listener: Callable[[Lobby], object], on_trouble: Trouble = lambda _: None
    ) -> Stop:
        read = for_feed(views.lobby)
        return await self._feeds.follow(topics.LOBBY, read, listener, on_trouble, gap=LOBBY_REFRESH_SECONDS)

    async def leaders(self) -> list[Leader]:
        return await self._venue.database.read(views.leaders)

    async def card(self, name: str) -> PlayerCard:
        return await self._venue.database.read(partial(views.card, name))

    async def stakes_of(self, offer: Offer) -> str:
        return await self._venue.database.read(partial(views.stakes_of, offer, self.player_id))

    async def seek(self, terms: Terms) -> int | None:
        return await self._pair(lambda pairing: pairing.seek(terms))

    async def own_games(self) -> list[OwnGame]:
        return await self._venue.database.read(partial(views.own_games, self.player_id))

    async def room(self, code: str, terms: Terms) -> int | None:
        # A phone that wakes is back before the server has missed its old connection.
        take_over = self._account.in_browser
        self._invited_to = await self._pair(lambda pairing: pairing.room(code, terms, take_over))
        return self._invited_to

    async def game_in_room(self, code: str) -> int | None:
        record = await self._venue.database.read(lambda tx: tx.games.live_in_room(code))
        return record.id if record else None

    async def sit(self, game_id: int) -> None:
        invited = game_id == self._invited_to
        count = partial(self._venue.challenges.ask_for_seat, game_id, invited=invited)
        await self._pair(lambda pairing: pairing.sit(game_id, invited, count))

    async def way_back(self) -> str:
        code = self._account.resume_code
        if code is None or any(
            await self._venue.database.read(lambda tx: tx.games.record_of(self.player_id))
        ):
            return ""
        return return_command(self.ssh_address, code)

    async def challenge(self, name: str, terms: Terms) -> int | None:
        with self._venue.challenges.counting("challenge", self.player_id):
            return await self._pair(lambda pairing: pairing.challenge(name, terms))

    async def rematch(self, game_id: int | None = None) -> int | None:
        with self._venue.challenges.counting("rematch", self.player_id, self.inbox.game_id):
            return await self._pair(lambda pairing: pairing.rematch(game_id))

    async def accept(self, offer_id: int) -> int | None:
        game_id = await self._pair(lambda pairing: pairing.accept(offer_id))
        await self._feeds.caught_up(topics.live_game(self.inbox.game_id or 0))
        return game_id

    async def decline(self, offer_id: int) -> None:
        await self._pair(lambda pairing: pairing.decline(offer_id))

    async def withdraw(self, offer_id: int | None = None) -> None:
        await self._pair(lambda pairing: pairing.withdraw(offer_id))

    async def seat(self, game_id: int, bot: bool = False) -> Seat:
        record = await self._venue.backend.store.read(partial(read_game, game_id))
        if record is None or (record.kind == "classic" and not record.over):
            raise Refused("no-such-game", f"There is no game {game_id} to watch.")
        seat: StoredSeat
        if record.live is None:
            seat = await self._watch_solo(record)
        elif self.player_id in record.player_ids:
            seat = await RefereedSeat(self._venue, self._account, self.player_id, bot).open(record)
        else:
            seat = await SpectatorSeat(self._venue, self._account, self._id).open(record)
        self._seats = [*(held for held in self._seats if not held.closed), seat]
        return seat

    async def _watch_solo(self, record: GameRecord) -> StoredSeat:
        """A run that is going on is followed from match to match."""
        backend = self._venue.backend
        if record.run and (runner := record.player_ids[1]):
            read = partial(current_game, "streak", runner)
            latest = await backend.store.read(read)
            if latest and latest.run and latest.run.id == record.run.id:
                return await StoredSeat(backend, topics.solo("streak", runner)).follow(read)
        return await StoredSeat(backend, topics.live_game(record.id)).follow(partial(read_game, record.id))

    def _heard(self, inbox: Inbox) -> None:
        self.inbox = inbox
        self.inboxes.tell(inbox)

    async def _pair(self, request: Callable[[Pairing], int | None]) -> int | None:
        def work(tx: SqlTransaction) -> tuple[int | None, Offer | None]:
            pairing = Pairing(tx, self.player_id, self._id, on_game, self._account.positions.check)
            return request(pairing), pairing.made

        await self.join()
        on_game = partial(self._venue.backend.quota.add_game, self.player_id, self._account.address)
        before = self.inbox
        game_id, made = await self._venue.node.write(work)
        await self._feeds.caught_up(topics.inbox(self.player_id))
        # An offer can be taken before the inbox has ever shown it.
        return self.inbox.game_from(made, before) if made else game_id
