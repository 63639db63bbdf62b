"""Classic: the notebook game, against the computer or a friend at the same keyboard."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from dots_tui.engine import LEVELS, Hint
from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.play.destination import Destination
from dots_tui.play.fair_play import check_may_analyse, check_not_relayed
from dots_tui.play.games.next_level import Suggestion, suggestion
from dots_tui.play.games.solo import SoloSeat, succeed
from dots_tui.play.games.state import SeatState
from dots_tui.play.listeners import background
from dots_tui.play.ports import Transaction
from dots_tui.play.records import GameRecord
from dots_tui.rules import Board, Game, Start

SMALLEST_SIDE = 2
DEFAULT_BOARD = Board(5, 5)
USUAL_START = Start(DEFAULT_BOARD)
OPPONENTS = (*LEVELS, "friend")
_SOLVING_LEVELS = ("club", "veteran", "expert")


def parse_opponent(text: str) -> str:
    if (opponent := squeezed(text)) not in OPPONENTS:
        raise Refused(
            "bad-opponent", f"{quoted(text)} is not an opponent. Choose from {', '.join(OPPONENTS)}."
        )
    return opponent


@dataclass(frozen=True)
class Setup:
    start: Start = USUAL_START
    opponent: str = "medium"
    side: int = 1
    """Which player you are against the computer."""

    @classmethod
    def of(cls, state: SeatState) -> "Setup":
        return cls(state.game.start, state.record.opponent, state.you or 1)

    def new_game(self, player_id: int) -> GameRecord:
        first, second = (
            player_id if self.opponent == "friend" or side == self.side else None for side in (1, 2)
        )
        return GameRecord(0, "classic", Game.of(self.start), (first, second), self.opponent)


def undo_point(state: SeatState) -> int | None:
    """How many lines Undo would keep: all those before this seat's last one."""
    return max((index for index, mover in enumerate(state.game.movers) if mover in state.sides), default=None)


def under_way(state: SeatState) -> bool:
    """Whether a new game would throw away lines of the player's."""
    return not state.record.over and undo_point(state) is not None


def asked_for(destination: Destination, state: SeatState) -> Setup | None:
    """The new game that a command line asks for, if the open one will not do."""
    if not (destination.board or destination.opponent):
        return None
    now = Setup.of(state)
    start = Start.of(destination.board) if destination.board else now.start
    wanted = Setup(start, destination.opponent or now.opponent, now.side)
    return wanted if wanted != now or state.record.over else None


def needs_new_game(setup: Setup, state: SeatState) -> bool:
    """Only another level of the computer can take over a game in progress."""
    now = Setup.of(state)
    both_levels = setup.opponent in LEVELS and now.opponent in LEVELS
    return state.record.over or (replace(setup, opponent=now.opponent) if both_levels else setup) != now


def taken_back(state: SeatState, keep: int = 0) -> GameRecord:
    kept = undo_point(state)
    if kept is None or kept < keep:
        raise Refused("nothing-to-undo", "There is no line of yours to take back.")
    return state.record.rewound(kept).revised()


class ClassicSeat(SoloSeat):
    KIND = "classic"

    _pondering: "asyncio.Task[None] | None" = None

    async def new_game(self, setup: Setup) -> None:
        await self._change(lambda tx, record: self._begin(tx, record, setup.new_game(self._owner)))

    async def set_level(self, level: str) -> None:
        """Changes the computer's level without disturbing the game."""

        def change(tx: Transaction, record: GameRecord) -> None:
            SeatState.seen_by(self._owner, record).check_playing()
            if record.opponent not in LEVELS or level not in LEVELS:
                raise Refused("bad-opponent", "Only the computer has a level.")
            tx.games.replace(record, replace(record.revised(), opponent=level))

        await self._change(change)

    async def undo(self) -> None:
        def take_back(tx: Transaction, record: GameRecord) -> None:
            earlier = taken_back(SeatState.seen_by(self._owner, record))
            if record.over:
                # A finished game may have been shared, so it stays. Of its other endings, only the latest does.
                succeed(tx, record, replace(earlier, match=record.match or record.id))
                if record.match:
                    tx.games.delete(record.id)
            else:
                tx.games.replace(record, earlier)

        await self._change(take_back)

    async def hint(self) -> Hint:
        state = self.state
        state.check_playing()
        await self._backend.store.read(lambda tx: check_may_analyse(tx, self._owner, [state.game], "no-hint"))
        hint = await self._backend.engine.hint(state.game, who=self._owner)
        if self.state.revision != state.revision:
            raise Refused("stale", "The game moved on before the hint was ready.")
        return hint

    async def suggestion(self) -> Suggestion | None:
        """Another level to try, now that the game is over."""
        record = self.state.record
        return await self._backend.store.read(lambda tx: suggestion(tx, self._owner, record))

    def close(self) -> None:
        super().close()
        self._stop_pondering()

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
            await self._backend.store.read(lambda tx: check_not_relayed(tx, self._owner, state.game))
        return await super()._choose(state)

    def _store_line(self, tx: Transaction, old: GameRecord, new: GameRecord) -> None:
        first = tx.games.get(new.match) if new.over and new.match else None
        if first and (first.game, first.opponent) == (new.game, new.opponent):
            tx.games.replace(first, replace(first, revision=new.revision))
            tx.games.make_current(first)
            tx.games.delete(old.id)
        else:
            super()._store_line(tx, old, new)

    def _first_game(self, tx: Transaction) -> GameRecord:
        return Setup().new_game(self._owner)
