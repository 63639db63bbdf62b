"""Streak: matches in a row on 3x3, against an AI that always opens."""

from dataclasses import dataclass, replace

from dots_tui.accounts.identity import rename
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Run
from dots_tui.games.state import Checks, SeatState
from dots_tui.rules import Board, Game
from dots_tui.solo.queries import Scores
from dots_tui.solo.seat import SoloSeat
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

STREAK_BOARD = Board(3, 3)


@dataclass(frozen=True)
class Saved:
    name: str
    streak: int
    rank: int
    """Of the player's best run, which may be an earlier one."""
    bot: bool


def first_match(tx: Transaction, player_id: int) -> GameRecord:
    """Of a new run, waiting for Start."""
    return _match(player_id, Games(tx).add_run(player_id), 1, started=False)


def _match(player_id: int, run: Run | None, match: int, started: bool) -> GameRecord:
    players = (None, player_id)
    return GameRecord(
        0, "streak", Game.of(STREAK_BOARD), players, "streak", started=started, run=run, match=match
    )


def _check_start(state: SeatState) -> None:
    if state.record.turn is not None:
        raise Refused("mid-match", "This match is not over yet.")


def _check_save(state: SeatState) -> Run:
    if state.record.run is None or state.record.winner != 2:
        raise Refused("nothing-to-save", "A score can be saved only just after a win.")
    return state.record.run


class StreakSeat(SoloSeat):
    KIND = "streak"

    async def start(self) -> None:
        """Start, or the result card's New: the next match, with the streak kept after a win."""

        def begin(tx: Transaction, record: GameRecord) -> None:
            _check_start(SeatState.seen_by(self._owner, record))
            if not record.started:
                Games(tx).replace(record, replace(record.revised(), started=True))
            else:
                run = record.run if record.streak else Games(tx).add_run(self._owner)
                self._begin(tx, record, _match(self._owner, run, record.streak + 1, started=True))
            tx.notify(topics.LOBBY)

        await self._change(begin)

    async def reset(self) -> None:
        """Starts over from zero. The board then waits for `start`."""

        def start_over(tx: Transaction, record: GameRecord) -> None:
            if record.started:
                self._begin(tx, record, self._first_game(tx))
                tx.notify(topics.LOBBY)
            else:
                Games(tx).replace(record, record.revised())

        await self._change(start_over)

    async def save(self, name: str) -> Saved:
        """Enters the run in the Hall of Fame, and makes `name` the player's name."""

        def enter(tx: Transaction, record: GameRecord) -> Saved:
            run = _check_save(SeatState.seen_by(self._owner, record))
            shown = rename(tx, self._owner, name)
            if record.streak > run.saved_streak:
                Scores(tx).save(run.id, record.streak)
            row = Scores(tx).row_of(self._owner, this_week=False, bot=run.bot)
            assert row, "a saved run always has a row"
            return Saved(shown, record.streak, row.rank, run.bot)

        saved = await self._change(enter)
        await self._backend.feeds.caught_up(topics.player(self._owner))
        return saved

    def _checks(self) -> Checks:
        return {"start": _check_start, "save": _check_save}

    def _store_line(self, tx: Transaction, old: GameRecord, new: GameRecord) -> None:
        super()._store_line(tx, old, new)
        if new.over:
            tx.notify(topics.LOBBY)

    def _first_game(self, tx: Transaction) -> GameRecord:
        return first_match(tx, self._owner)
