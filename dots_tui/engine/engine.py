"""The face of the engine: ask from any event loop, and worker processes answer."""

import asyncio
import math
from collections.abc import Hashable
from pathlib import Path
from random import Random
from typing import cast

from dots_tui.askers import ASKER
from dots_tui.engine.answers import LEVELS, Analysis, Hint, Value
from dots_tui.engine.club import SKILLS, shortlist
from dots_tui.engine.jobs import Job
from dots_tui.engine.levels import simple_line, streak_is_perfect, streak_line
from dots_tui.engine.messages import Ask, BestPlay, is_quick
from dots_tui.engine.pool import Pool
from dots_tui.engine.timing import Allowance
from dots_tui.errors import Refused, quoted
from dots_tui.rules import Game

THINKING_MS = 1000
PONDERING_MS = 15_000
MAX_EMPTY_WITHOUT_LIMIT = 60


class Engine:
    """Cancelling a query stops its search. If no worker can answer, it raises Unavailable.

    `ms` bounds the thinking time, which does not include waiting for a worker or for the kernel to compile.
    `who` names the player whose allowance of `seconds_per_minute` pays for it. Their address is the `ASKER`'s.
    A long search uses up to `threads` cores.
    """

    def __init__(
        self,
        workers: int = 1,
        table_mb: int = 128,
        cache_dir: Path | None = None,
        seconds_per_minute: float | None = None,
        threads: int = 1,
    ) -> None:
        self._threads = threads
        self._allowance = Allowance(seconds_per_minute)
        self._pool = Pool(workers, table_mb, cache_dir, self._allowance)
        self._random = Random()

    @property
    def healthy(self) -> bool:
        """False from when the last worker dies or hangs until another is ready."""
        return not self._pool.down

    @property
    def starting(self) -> bool:
        """Whether a query would wait for a worker to start, which the first time means compiling the kernel."""
        return self._pool.starting

    def warm_up(self) -> None:
        """Starts the workers in the background. So does the first query that needs one."""
        self._pool.start()

    async def close(self) -> None:
        await asyncio.to_thread(self._pool.close)

    async def move(
        self, game: Game, level: str, *, match: int = 1, ms: int | None = None, who: int | None = None
    ) -> int:
        """The slot that one of LEVELS draws, or that "streak" draws in the given match."""
        _check_under_way(game)
        if level == "streak":
            if streak_is_perfect(game, match):
                return cast(int, await self._ask("perfect", game, None, who))
            return streak_line(game, match, self._random)
        if level == "expert":
            return cast(int, await self._ask("expert", game, THINKING_MS if ms is None else ms, who))
        if level in SKILLS:
            lines = shortlist(game, SKILLS[level], self._random)
            return cast(int, await self._ask(lines, game, None, who)) if lines.slots[1:] else lines.slots[0]
        if level not in LEVELS:
            raise Refused("bad-level", f"{quoted(level)} is not a level.")
        return simple_line(game, level, self._random)

    async def ponder(self, game: Game, *, ms: int = PONDERING_MS, who: int | None = None) -> None:
        """Prepares Expert's reply to whoever is to move, on one core, until any other query wants the worker."""
        await self._run(Job("ponder", game, ms / 1000, _payer(who), background=True))

    async def hint(self, game: Game, *, ms: int | None = None, who: int | None = None) -> Hint:
        _check_under_way(game)
        return cast(Hint, await self._ask("hint", game, THINKING_MS if ms is None else ms, who))

    async def line_values(
        self, game: Game, *, ms: int | None, who: int | None = None, background: bool = False
    ) -> Analysis:
        """A background query keeps all of its time, but takes turns with others, and waits for the allowance."""
        return cast(Analysis, await self._ask("lines", game, ms, who, background))

    async def line_chances(self, game: Game, *, ms: int, who: int | None = None) -> Analysis:
        """In the background, for a position too large to solve. It stops once it has proved who wins."""
        return cast(Analysis, await self._ask("chances", game, ms, who, background=True))

    async def value(
        self, game: Game, *, ms: int | None, who: int | None = None, background: bool = False
    ) -> Value:
        return cast(Value, await self._ask("value", game, ms, who, background))

    async def best_play(
        self, game: Game, *slots: int, ms: int | None, who: int | None = None, background: bool = False
    ) -> list[list[int]]:
        """For each slot, that line and best play from there to the end. Nothing if the time runs out."""
        return cast(list[list[int]], await self._ask(BestPlay(slots), game, ms, who, background))

    async def _ask(
        self, ask: Ask, game: Game, ms: int | None, who: int | None, background: bool = False
    ) -> object:
        if ms is None and not is_quick(ask) and len(game.empty_slots) > MAX_EMPTY_WITHOUT_LIMIT:
            raise Refused(
                "too-large", f"More than {MAX_EMPTY_WITHOUT_LIMIT} slots are empty. Give a time limit."
            )
        while background and (wait := self._allowance.wait_for_half(_payer(who))):
            await asyncio.sleep(wait)
        seconds, threads = math.inf if ms is None else ms / 1000, 1 if is_quick(ask) else self._threads
        return await self._run(Job(ask, game, seconds, _payer(who), background, threads))

    async def _run(self, job: Job) -> object:
        self._pool.submit(job)
        return await asyncio.wrap_future(job.future)


def _payer(who: int | None) -> Hashable:
    """Player 0 is any guest who has no profile."""
    return ASKER.get() if who == 0 else who


def _check_under_way(game: Game) -> None:
    if game.over:
        raise Refused("game-over", "The game is over.")
