"""Fills in a review, last position first. It works only while someone waits for it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from dots_tui.askers import ASKER
from dots_tui.backend import Backend
from dots_tui.engine import Analysis, Engine
from dots_tui.errors import Unavailable
from dots_tui.games.fair_play import check_may_analyse
from dots_tui.learn.queries import Reviews
from dots_tui.learn.review import Review
from dots_tui.rules import Game

ALWAYS_EXACT = 26
"""With this many empty slots or fewer, a search has no time limit: it is quick, and load must not spoil it."""
QUICK_MS = 120
DEEP_MS = 3000
DEEP_SEARCHES = 6
"""How many positions of a game may follow a quick search with a deep one. None does after one has failed."""
PROOF_MS = 2400
"""In all, for proving who wins the positions before that. Those proofs make the surest doubts."""
DEEPER_MS = 10_000
"""When the player asks. What it proves stays in the engine's table, so asking again gets further."""


async def search(engine: Engine, game: Game, ms: int, who: int | None) -> Analysis:
    limit = None if len(game.empty_slots) <= ALWAYS_EXACT else ms
    return await engine.line_values(game, ms=limit, who=who, background=True)


class _Analyst:
    """One game's analyses, shared by everyone in this process who is reviewing it."""

    def __init__(self, backend: Backend, game_id: int) -> None:
        self._backend, self._game_id = backend, game_id
        self.known: dict[int, Analysis] | None = None
        self._solving, self._deep_left, self._proof_ms = True, DEEP_SEARCHES, PROOF_MS
        self._busy: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By address, so that nobody waits on a search that is held back for another's share."""

    async def analysis(self, game: Game, who: int | None, won: bool) -> Analysis:
        """`won` says that the line drawn next is proved to win, so no other proof is needed."""
        position = len(game.lines)
        if self.known and position in self.known:
            return self.known[position]
        async with self._busy[ASKER.get().address]:
            if self.known is None:
                self.known = await self._stored() | (self.known or {})
            if position not in self.known:
                self.known.setdefault(position, await self._search(game, who, won))
                await asyncio.shield(self._store(position, self.known[position], who))
            return self.known[position]

    async def deeper(self, game: Game, who: int | None) -> Analysis:
        position = len(game.lines)
        analysis = await search(self._backend.engine, game, DEEPER_MS, who)
        if self.known is not None and not (position in self.known and self.known[position].exact):
            self.known[position] = analysis
        await asyncio.shield(self._store(position, analysis, who))
        return analysis

    async def _search(self, game: Game, who: int | None, won: bool) -> Analysis:
        engine = self._backend.engine
        if not self._solving and len(game.empty_slots) > ALWAYS_EXACT:
            started, spare = time.monotonic(), 0 if won else self._proof_ms
            analysis = await engine.line_chances(game, ms=QUICK_MS + spare, who=who)
            self._proof_ms -= min(spare, max(0, round(1000 * (time.monotonic() - started)) - QUICK_MS))
            return analysis
        analysis = await search(engine, game, QUICK_MS, who)
        if not analysis.exact and self._deep_left:
            analysis = await search(engine, game, DEEP_MS, who)
            self._deep_left = max(0, self._deep_left - 1)
        self._solving &= analysis.exact
        return analysis

    async def _stored(self) -> dict[int, Analysis]:
        if not self._game_id:
            return {}
        stored = await self._backend.database.read(lambda tx: Reviews(tx).analyses(self._game_id))
        self._solving &= all(analysis.exact for analysis in stored.values())
        return stored

    async def _store(self, position: int, analysis: Analysis, who: int | None) -> None:
        if self._game_id and self._backend.quota.keeps_review(who or 0):
            with suppress(Unavailable):  # The review is still good; it will only be computed again.
                await self._backend.database.write(
                    lambda tx: Reviews(tx).store_review(self._game_id, position, analysis)
                )


_at_work: WeakValueDictionary[tuple[int, int], _Analyst] = WeakValueDictionary()


async def _analyst(backend: Backend, review: Review, game_id: int, who: int | None) -> _Analyst:
    if who:
        await backend.database.read(lambda tx: check_may_analyse(tx, who, review.positions[: review.total]))
    analyst = _Analyst(backend, game_id)
    return _at_work.setdefault((id(backend), game_id), analyst) if game_id else analyst


async def think_deeper(
    backend: Backend, review: Review, position: int, game_id: int = 0, who: int | None = None
) -> None:
    """Replaces an estimate, in the review and in the database."""
    analyst = await _analyst(backend, review, game_id, who)
    review.add(position, await analyst.deeper(review.positions[position], who))


async def analyse(
    backend: Backend,
    review: Review,
    game_id: int = 0,
    who: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Cancel it to stop. With the ID of a stored game, each position is kept for the next visit."""
    analyst = await _analyst(backend, review, game_id, who)
    for position in reversed(range(review.total)):
        if position not in review.analyses:
            won = review.win_after(position) == 1
            review.add(position, await analyst.analysis(review.positions[position], who, won))
            if progress and position - 1 not in (analyst.known or ()):  # Stored ones come all at once.
                progress(len(review.analyses), review.total)
