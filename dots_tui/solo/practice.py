"""A position played out against the computer, in memory. It touches no streak, rating or saved game."""

import time
from collections.abc import Callable

from dots_tui.accounts.profile import Profile
from dots_tui.games.records import GameRecord
from dots_tui.games.seat import Seat
from dots_tui.games.state import Checks, SeatState
from dots_tui.rules import Game
from dots_tui.solo.classic import check_undo, taken_back
from dots_tui.solo.computer import Choose, Computer


class PracticeSeat(Seat):
    def __init__(
        self,
        game: Game,
        profile: Profile,
        choose: Choose,
        pace: Callable[[], float],
        level: str = "expert",
    ) -> None:
        """The player is whoever is to move in `game`, and `choose` picks the other side's lines."""
        super().__init__()
        self._player_id, self._first_line = profile.id, len(game.lines)
        self._choose, self._computer = choose, Computer(pace, self._troubles.tell)
        ids, names = (profile.id, None), (profile.name, None)
        record = (
            GameRecord(0, "practice", game, ids, level, player_names=names)
            if game.turn == 1
            else GameRecord(0, "practice", game, ids[::-1], level, player_names=names[::-1])
        )
        self._become(record)

    async def play(self, slot: int, revision: int) -> None:
        self.state.check_line(slot, revision)
        await self._draw(slot, revision)

    async def undo(self) -> None:
        self._become(taken_back(self.state, keep=self._first_line))

    async def settled(self) -> None:
        await self._computer.settled()

    def close(self) -> None:
        super().close()
        self._computer.stop()

    def _checks(self) -> Checks:
        return {"undo": lambda state: check_undo(state, self._first_line)}

    async def _draw(self, slot: int, _revision: int) -> None:
        self._become(self.state.record.with_line(slot, time.time()))

    def _become(self, record: GameRecord) -> None:
        self._show(SeatState.seen_by(self._player_id, record))
        self._computer.consider(self.state, self._choose, self._draw)
