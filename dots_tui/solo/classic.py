"""Classic: the notebook game, against the computer or friends at the same keyboard."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from dots_tui.engine import LEVELS, Hint
from dots_tui.errors import NotNow, Refused
from dots_tui.games.fair_play import check_may_analyse, check_not_relayed
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.state import Checks, SeatState
from dots_tui.listeners import background
from dots_tui.rules import Game
from dots_tui.solo.endings import end_again
from dots_tui.solo.evening import tally
from dots_tui.solo.seat import SoloSeat, succeed
from dots_tui.solo.setup import Setup, undo_point
from dots_tui.storage.transaction import Transaction

_SOLVING_LEVELS = ("club", "veteran", "expert")
IN_A_ROW = 3
_LOOK_BACK = 20
"""Games of every kind."""


@dataclass(frozen=True)
class Suggestion:
    level: str
    harder: bool


def suggestion(tx: Transaction, player_id: int, ended: GameRecord) -> Suggestion | None:
    """The next level up or down, if the last few games against the computer were at one level and ended alike."""
    if not (ended.winner and ended.opponent in LEVELS):
        return None
    before = (one for one in Games(tx).finished(player_id, _LOOK_BACK) if one.id != ended.id)
    games = [ended, *(one for one in before if one.kind == "classic" and one.opponent in LEVELS)]
    results = [_result(player_id, record) for record in games[:IN_A_ROW]]
    _, step = results[0]
    rank = LEVELS.index(ended.level) + step
    if results == results[:1] * IN_A_ROW and 0 <= rank < len(LEVELS):
        return Suggestion(LEVELS[rank], step > 0)
    return None


def _result(player_id: int, record: GameRecord) -> tuple[str, int]:
    """The level, and 1 for a win, 0 for a draw or -1 for a loss."""
    won = record.winner == SeatState.seen_by(player_id, record).you
    return record.level, 1 if won else -1 if record.winner else 0


def check_undo(state: SeatState, keep: int = 0) -> int:
    """Returns how many lines it leaves, which must be at least `keep`."""
    kept = undo_point(state)
    if kept is None or kept < keep:
        raise NotNow("nothing-to-undo", "There is no line of yours to take back.")
    return kept


def _check_again(state: SeatState) -> None:
    if not (state.record.at_keyboard and state.record.over):
        raise Refused("no-rematch", "Only a finished game at one keyboard can be played again.")


def _check_hint(state: SeatState) -> None:
    if state.game.seats > 2:
        raise Refused("no-hint", "Hints are for two players.")
    state.check_playing()
    if state.computer_to_move:
        raise NotNow("not-your-turn", "Wait for your turn.")


def taken_back(state: SeatState, keep: int = 0) -> GameRecord:
    return state.record.rewound(check_undo(state, keep)).revised()


class ClassicSeat(SoloSeat):
    KIND = "classic"

    _pondering: "asyncio.Task[None] | None" = None

    async def new_game(self, setup: Setup) -> None:
        await self._change(lambda tx, record: self._begin(tx, record, setup.new_game(self._owner)))

    async def again(self) -> None:
        """The same game once more, opened by the next seat."""

        def change(tx: Transaction, record: GameRecord) -> None:
            _check_again(state := SeatState.seen_by(self._owner, record))
            opener = record.game.start.turn % record.game.seats + 1
            self._begin(tx, record, Setup.of(state).new_game(self._owner, opener))

        await self._change(change)

    async def set_level(self, level: str) -> None:
        """Changes the computer's level without disturbing the game."""

        def change(tx: Transaction, record: GameRecord) -> None:
            SeatState.seen_by(self._owner, record).check_playing()
            if record.opponent not in LEVELS or level not in LEVELS:
                raise Refused("bad-opponent", "Only the computer has a level.")
            Games(tx).replace(record, record.revised().against(level))

        await self._change(change)

    async def undo(self) -> None:
        def take_back(tx: Transaction, record: GameRecord) -> None:
            earlier = taken_back(SeatState.seen_by(self._owner, record))
            if record.over:
                if record.reopens and record.shared:  # It will stay beside the next ending.
                    self._backend.quota.add_game(self._owner, self._address)
                succeed(tx, record, replace(earlier, reopens=record.reopens or record.id))
            else:
                Games(tx).replace(record, earlier)

        await self._change(take_back)

    async def hint(self) -> Hint:
        state = self.state
        _check_hint(state)
        await self._backend.database.read(
            lambda tx: check_may_analyse(tx, self._owner, [state.game], "no-hint")
        )
        hint = await self._backend.engine.hint(state.game, who=self._owner)
        if self.state.revision != state.revision:
            raise Refused("stale", "The game moved on before the hint was ready.")
        return hint

    async def suggestion(self) -> Suggestion | None:
        """Another level to try, now that the game is over."""
        record = self.state.record
        return await self._backend.database.read(lambda tx: suggestion(tx, self._owner, record))

    async def tally(self) -> tuple[int, ...]:
        """Each seat's wins this evening, if a game at one keyboard has just ended."""
        record = self.state.record
        if "again" not in self.state.actions:
            return ()
        return await self._backend.database.read(lambda tx: tally(tx, self._owner, record))

    def close(self) -> None:
        super().close()
        self._stop_pondering()

    def _checks(self) -> Checks:
        return {"undo": check_undo, "hint": _check_hint, "again": _check_again}

    def _heard(self, record: GameRecord | None) -> None:
        super()._heard(record)
        self._stop_pondering()
        if record and record.opponent == "expert" and self.state.your_turn and not self.closed:
            self._pondering = background(self._ponder(record.game))

    async def _ponder(self, game: Game) -> None:
        with suppress(Refused):  # The player hears of any trouble when Expert has to move.
            await self._backend.engine.ponder(game, who=self._owner)

    def _stop_pondering(self) -> None:
        if self._pondering:
            self._pondering.cancel()
            self._pondering = None

    async def _choose(self, state: SeatState) -> int:
        if state.record.opponent in _SOLVING_LEVELS:
            await self._backend.database.read(lambda tx: check_not_relayed(tx, self._owner, state.game))
        return await super()._choose(state)

    def _store_line(self, tx: Transaction, old: GameRecord, new: GameRecord) -> None:
        if new.over and new.reopens:
            end_again(tx, self._owner, old, new)
        else:
            super()._store_line(tx, old, new)

    def _first_game(self, tx: Transaction) -> GameRecord:
        return Setup().new_game(self._owner)
