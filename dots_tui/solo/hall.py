"""The Hall of Fame: each player's best saved streak, people and bots apart."""

import asyncio
from collections.abc import Callable
from functools import partial

from dots_tui.accounts.moderation import hold_player
from dots_tui.backend import Backend
from dots_tui.errors import Refused, quoted
from dots_tui.games.queries import Games
from dots_tui.listeners import Stop, background
from dots_tui.notation.lines import squeezed
from dots_tui.solo.queries import HallRow, Scores
from dots_tui.solo.seat import succeed
from dots_tui.solo.streak import first_match
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

TOP_ROWS = 100
REFRESH_SECONDS = 0.5
_WEEK, _FIRST_MONDAY = 7 * 86_400, 4 * 86_400


def hall_rows(this_week: bool, player_id: int | None, tx: Transaction) -> list[HallRow]:
    """The top people and then the top bots, each followed by the player's own row if it ranks lower."""
    rows = []
    for bot in (False, True):
        top = Scores(tx).top(this_week, bot, TOP_ROWS)
        rows += top
        if player_id and len(top) == TOP_ROWS and all(row.player_id != player_id for row in top):
            rows += filter(None, [Scores(tx).row_of(player_id, this_week, bot)])
    return rows


class Hall:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def rows(self, player_id: int | None, this_week: bool = False) -> list[HallRow]:
        return await self._backend.database.read(partial(hall_rows, this_week, player_id))

    async def follow(
        self, player_id: int, this_week: bool, listener: Callable[[list[HallRow]], object]
    ) -> Stop:
        read = partial(hall_rows, this_week, player_id)
        view = (this_week, player_id)
        week = self._week()
        unfollow = await self._backend.feeds.follow(
            topics.HALL, read, listener, view=view, gap=REFRESH_SECONDS
        )
        if not this_week:
            return unfollow
        calendar = background(self._announce_weeks_after(week))

        def stop() -> None:
            calendar.cancel()
            unfollow()

        return stop

    def _week(self) -> float:
        return (self._backend.database.clock() - _FIRST_MONDAY) // _WEEK

    async def _announce_weeks_after(self, week: float) -> None:
        """It keeps looking, because one long sleep would not count the time that a laptop is shut."""
        while True:
            await asyncio.sleep(1)
            if week != self._week():
                week = self._week()
                self._backend.feeds.wake(topics.HALL)


def remove_scores(tx: Transaction, name: str, streak: str) -> str:
    """A removed run that is still going is ended, or its player could simply save it again."""
    profile = hold_player(tx, name)
    saved = Scores(tx).saved_by(profile.id)
    doomed = [run_id for run_id, wins in saved.items() if squeezed(streak) in ("all", str(wins))]
    if not doomed:
        raise Refused("no-such-score", f"{profile.name} has no score {quoted(streak)}. {_listing(saved)}")
    match = Games(tx).current(profile.id, "streak")
    if match and match.run and match.run.id in doomed:
        succeed(tx, match, first_match(tx, profile.id))
        tx.notify(topics.LOBBY)
    for run_id in doomed:
        Scores(tx).unsave(run_id)
        del saved[run_id]
    tx.notify(topics.solo("streak", profile.id))
    return f"Removed {len(doomed)} of {profile.name}'s scores. {_listing(saved)}"


def _listing(saved: dict[int, int]) -> str:
    return f"Saved streaks: {', '.join(map(str, sorted({*saved.values()}, reverse=True))) or 'none'}."
