"""What a server offers for play between people. `dots_server.online` provides it."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Protocol

from dots_tui.play.backend import Backend
from dots_tui.play.feeds import Trouble
from dots_tui.play.games.seat import Seat, StoredSeat
from dots_tui.play.listeners import Listeners, Stop
from dots_tui.play.online.records import Inbox, Leader, Lobby, Offer, OwnGame, PlayerCard
from dots_tui.play.online.talk import Chat, Company
from dots_tui.play.online.terms import Terms
from dots_tui.play.tournaments.ports import Tournaments


class TableSeat(StoredSeat):
    """A player's or a spectator's seat at a game between people. A spectator's moves on to the rematch."""

    chat: Chat

    def __init__(self, backend: Backend, topic: str, player_id: int | None) -> None:
        super().__init__(backend, topic, player_id)
        self.companies: Listeners[Company] = Listeners()

    @property
    @abstractmethod
    def company(self) -> Company:
        """With only the remarks that this player may hear, and has not muted."""

    @property
    @abstractmethod
    def listener_id(self) -> int:
        """The player whose connection this is, playing or not."""

    @property
    @abstractmethod
    def last_remark_id(self) -> int:
        """Heard or not. Whatever has a higher one is new."""

    @abstractmethod
    async def say(self, typed: str) -> None: ...

    def close(self) -> None:
        super().close()
        self.companies.clear()


class LiveSeat(TableSeat):
    @abstractmethod
    async def abort(self) -> None:
        """Resigns, but only if that makes the game void."""

    @abstractmethod
    async def ask_takeback(self) -> None:
        """The request stands until it is answered, or a line is drawn."""

    @abstractmethod
    async def answer_takeback(self, agreed: bool) -> None: ...

    @abstractmethod
    async def claim(self) -> None:
        """Wins against an opponent who has stayed away until `state.claim_at`."""


class Online(Protocol):
    """One connection's part in live play. A game begins by appearing in `inbox`; then ask for its `seat`.

    Every action returns once `inbox` shows what it did. One that can begin a game returns its id if it did.
    """

    inbox: Inbox
    inboxes: Listeners[Inbox]
    ssh_address: str
    """What follows `ssh` to reach this server."""

    @property
    def tournaments(self) -> Tournaments: ...

    async def join(self) -> None:
        """Enters the lobby as the account's present player. Repeating it is harmless."""

    async def leave(self) -> None:
        """Withdraws this connection's offer, and resigns nothing."""

    async def lobby(self) -> Lobby: ...
    async def follow_lobby(self, listener: Callable[[Lobby], object], on_trouble: Trouble = ...) -> Stop: ...
    async def seek(self, terms: Terms) -> int | None: ...

    async def own_games(self) -> list[OwnGame]:
        """Your live game, if you have one, and then those of `inbox.correspondence`."""

    async def room(self, code: str, terms: Terms) -> int | None:
        """The id of the room's game, to play or to watch; or None if you now wait in it."""

    async def game_in_room(self, code: str) -> int | None:
        """Looks without entering."""

    async def sit(self, game_id: int) -> None:
        """Asks the opponent of a guest who has dropped for that seat."""

    async def way_back(self) -> str:
        """The command that brings a guest back, until they have finished a game with a person."""

    async def challenge(self, name: str, terms: Terms) -> int | None: ...

    async def rematch(self, game_id: int | None = None) -> int | None:
        """Offers your last opponent another game with sides swapped, or accepts their offer of one.

        `game_id` names a correspondence game, in place of your last live one.
        """

    async def stakes_of(self, offer: Offer) -> str:
        """What its game would count for, to you, in the words of `wording.stakes`."""

    async def accept(self, offer_id: int) -> int | None: ...
    async def decline(self, offer_id: int) -> None: ...

    async def withdraw(self, offer_id: int | None = None) -> None:
        """That standing offer, or else your offer of a live game."""

    async def seat(self, game_id: int, bot: bool = False) -> Seat:
        """A `LiveSeat` at your own live game; a `TableSeat` at anyone else's; a plain one at a Streak run."""

    async def leaders(self) -> list[Leader]:
        """People first; bots rank from 1 again."""

    async def card(self, name: str) -> PlayerCard: ...

    def room_command(self, code: str) -> str:
        """What a friend types to join the room."""
