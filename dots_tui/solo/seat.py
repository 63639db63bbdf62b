"""What Streak and Classic share: one player's current game of a kind, with the computer perhaps in it."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar, Self, TypeVar

from dots_tui.accounts.identity import existing
from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Kind
from dots_tui.games.seat import StoredSeat
from dots_tui.games.state import SeatState
from dots_tui.solo.computer import Computer
from dots_tui.solo.queries import Scores
from dots_tui.storage import topics
from dots_tui.storage.shares import Rank, ranked
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")


def current_game(kind: Kind, player_id: int, tx: Transaction) -> GameRecord | None:
    return Games(tx).current(player_id, kind)


def succeed(tx: Transaction, old: GameRecord | None, new: GameRecord) -> None:
    """Puts `new` in the place of `old`, which is kept only if it was played to the end."""
    Games(tx).add(replace(new, revision=old.revision + 1 if old else 0))
    if old and not old.over:
        Games(tx).delete(old.id)
        if old.run:
            Games(tx).delete_run_if_empty(old.run.id)


class SoloSeat(StoredSeat):
    KIND: ClassVar[Kind]

    def __init__(
        self, backend: Backend, player_id: int, pace: Callable[[], float], bot: bool, address: str = ""
    ) -> None:
        super().__init__(backend, topics.solo(self.KIND, player_id), player_id)
        self._owner, self._bot, self._address = player_id, bot, address
        self._computer = Computer(pace, self._troubles.tell)

    async def open(self, fresh: GameRecord | None = None) -> Self:
        """Sits down at the game where it was left, or at `fresh` in its place."""

        def lay_out(tx: Transaction) -> None:
            old = self._locked_game(tx)
            if fresh or old is None:
                existing(tx, self._owner)
                self._begin(tx, old, fresh or self._first_game(tx))
                tx.notify(self._topic)

        await self._backend.database.write(lay_out)
        return await self.follow(partial(current_game, self.KIND, self._owner))

    async def play(self, slot: int, revision: int) -> None:
        def draw(tx: Transaction, record: GameRecord) -> None:
            SeatState.seen_by(self._owner, record).check_line(slot, revision)
            self._store_line(tx, record, record.with_line(slot, tx.now, self._bot))
            if self._bot and record.run and not record.run.bot:
                Scores(tx).mark_as_bot(record.run.id)

        await self._draw(draw)

    async def settled(self) -> None:
        await self._computer.settled()

    async def refresh(self) -> None:
        self._backend.feeds.wake(self._topic)
        await self._announced()

    def close(self) -> None:
        super().close()
        self._computer.stop()

    @abstractmethod
    def _first_game(self, tx: Transaction) -> GameRecord: ...

    def _begin(self, tx: Transaction, old: GameRecord | None, new: GameRecord) -> None:
        # An unfinished game only gives up its place, unless Undo made it of a finished one, which stays.
        if old and (old.over or old.reopens):
            self._backend.quota.add_game(self._owner, self._address)
        succeed(tx, old, new)

    def _store_line(self, tx: Transaction, old: GameRecord, new: GameRecord) -> None:
        Games(tx).replace(old, new)

    def _heard(self, record: GameRecord | None) -> None:
        super()._heard(record)
        if record:
            self._computer.consider(self.state, self._choose, self._draw_for_computer)
        else:
            self._computer.stop()

    async def _choose(self, state: SeatState) -> int:
        record, level = state.record, state.record.computer_at(state.game.turn)
        assert level
        return await self._backend.engine.move(
            record.game, level, match=max(1, record.match), who=self._owner
        )

    async def _draw_for_computer(self, slot: int, revision: int) -> None:
        def draw(tx: Transaction, record: GameRecord) -> None:
            if record.revision == revision:
                self._store_line(tx, record, record.with_line(slot, tx.now))

        await self._draw(draw)

    async def _draw(self, change: Callable[[Transaction, GameRecord], None]) -> None:
        """No clock runs here, so in a flood of lines these wait for their address's share like any request."""
        with ranked(Rank.REQUEST if self._backend.database.flooded_with_lines() else Rank.LINE):
            await self._change(change)

    def _locked_game(self, tx: Transaction) -> GameRecord | None:
        tx.lock(topics.player(self._owner))
        return Games(tx).current(self._owner, self.KIND)

    async def _change(self, change: Callable[[Transaction, GameRecord], T]) -> T:
        def work(tx: Transaction) -> T:
            record = self._locked_game(tx)
            if record is None:
                raise Refused("no-profile", "This profile has been deleted.")
            tx.notify(self._topic)
            return change(tx, record)

        result = await self._backend.database.write(work)
        await self._announced()
        return result
