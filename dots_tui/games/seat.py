"""A place at a game. The game screen and text mode each hold one, and know no rule themselves."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from dots_tui.backend import Backend
from dots_tui.engine import Hint
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.state import Checks, SeatState, steps_between
from dots_tui.listeners import Listeners, Stop
from dots_tui.storage.feeds import Trouble
from dots_tui.storage.transaction import Transaction


class Seat(ABC):
    """Every action either raises `Refused` and changes nothing, or returns once listeners have heard its state."""

    state: SeatState

    def __init__(self) -> None:
        self.closed = False
        self._states: Listeners[SeatState] = Listeners()
        self._troubles: Listeners[Refused | None] = Listeners()

    def listen(self, listener: Callable[[SeatState], object], on_trouble: Trouble = lambda _: None) -> None:
        """`listener` hears the state now, then one for each line and each other change, until `close`."""
        self._states.add(listener)
        self._troubles.add(on_trouble)
        listener(self.state)

    @abstractmethod
    async def play(self, slot: int, revision: int) -> None:
        """Draws a line, unless the game has changed since the state with this revision."""

    async def settled(self) -> None:  # noqa: B027 (a seat without a computer is always settled)
        """Waits for the computer's whole reply."""

    async def refresh(self) -> None:  # noqa: B027 (only a solo game can change unannounced for a moment)
        """Catches up with what the player's other processes have done."""

    async def resign(self) -> None:
        self.state.check_playing()
        raise Refused("not-online", "Only a live game can be resigned.")

    async def hint(self) -> Hint:
        raise Refused("no-hint", "There are no hints in this game.")

    async def undo(self) -> None:
        raise Refused("no-undo", "Lines cannot be taken back in this game.")

    def close(self) -> None:
        self.closed = True
        self._states.clear()
        self._troubles.clear()

    def _checks(self) -> Checks:
        return {}

    def _show(self, state: SeatState) -> None:
        self.state = state.allowing(self._checks())
        self._states.tell(self.state)


def read_game(game_id: int, tx: Transaction) -> GameRecord | None:
    return Games(tx).get(game_id)


class StoredSeat(Seat):
    """A seat at a stored game. As it stands it is a spectator's; subclasses may draw."""

    def __init__(self, backend: Backend, topic: str, player_id: int | None = None) -> None:
        super().__init__()
        self._backend, self._topic, self._player_id = backend, topic, player_id
        self._stop: Stop | None = None
        self.changed_at = 0.0
        """By `time.monotonic`."""

    async def follow(self, read: Callable[[Transaction], GameRecord | None]) -> Self:
        self._stop = await self._backend.feeds.follow(self._topic, read, self._heard, self._troubles.tell)
        return self

    async def play(self, slot: int, revision: int) -> None:
        self.state.check_line(slot, revision)

    def close(self) -> None:
        super().close()
        if self._stop:
            self._stop()

    def _heard(self, record: GameRecord | None) -> None:
        opening, self.changed_at = self._stop is None, time.monotonic()
        if record is None:
            if opening:
                raise Refused("no-such-game", "That game no longer exists.")
            return
        for step in [record] if opening else steps_between(self.state.record, record):
            self._show(SeatState.seen_by(self._player_id, step))

    async def _announced(self) -> None:
        await self._backend.feeds.caught_up(self._topic)
