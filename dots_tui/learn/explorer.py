"""The engine's view of the positions on one analysis board, quickly at first and then better."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dots_tui.engine import Analysis
from dots_tui.engine.chains import Layout
from dots_tui.errors import Refused
from dots_tui.learn import analyst
from dots_tui.learn.endings import Endings
from dots_tui.learn.estimates import likeliest
from dots_tui.learn.ideas import best_lines
from dots_tui.learn.review import Verdict, judge, lead
from dots_tui.learn.variations import Branch
from dots_tui.learn.why import Why, explain, why
from dots_tui.rules import Board, Game
from dots_tui.services import Services

MOST_KEPT = 400
CONTINUATION = 10
SUGGESTION_MS = 500


@dataclass(frozen=True)
class Finding:
    analysis: Analysis
    ms: int
    """How long the search was allowed."""
    best: int
    """A best line; or, for an estimate, the likeliest to win."""


class Explorer:
    def __init__(self, services: Services, changed: Callable[[], object] = lambda: None) -> None:
        self._services, self._changed = services, changed
        self._found: dict[tuple[Board, int, int], Finding] = {}
        self._endings: dict[Game, Endings | None] = {}
        """Of the newest line of the game that was explored last."""
        self.refusal = ""
        """Why it last could not explore. Until it can again, it tells nothing of what it knows."""

    def known(self, game: Game) -> Finding | None:
        return None if self.refusal else self._found.get(_key(game))

    def verdict(self, branch: Branch) -> Verdict | None:
        """On its newest line, once the position before that is solved."""
        if not branch.verdict and branch.parent and (values := self._exact_values(branch.parent.game)):
            branch.verdict = judge(branch.parent.game, branch.game.lines[-1], values)
        return None if self.refusal else branch.verdict

    def why(self, branch: Branch, names: tuple[str, ...]) -> Why | None:
        endings = self._endings.get(branch.game)
        outdated = not branch.why or (endings and not branch.why.endings)
        if outdated and branch.parent and (values := self._exact_values(before := branch.parent.game)):
            branch.why = why(before, branch.game.lines[-1], values, names, endings)
        return None if self.refusal else branch.why

    def _exact_values(self, game: Game) -> Mapping[int, int] | None:
        return found.analysis.values if (found := self.known(game)) and found.analysis.exact else None

    def learn(self, game: Game, analysis: Analysis, ms: int = 0) -> Finding:
        best = best_lines(Layout.of(game), analysis.values) if analysis.exact else likeliest(analysis)
        found = self._found[_key(game)] = Finding(analysis, ms, best[0])
        if len(self._found) > MOST_KEPT:
            del self._found[next(iter(self._found))]
        return found

    def continuation(self, game: Game) -> list[int]:
        """The best lines from here, as far as they are known."""
        lines: list[int] = []
        while len(lines) < CONTINUATION and (found := self.known(game)):
            lines.append(found.best)
            if not found.analysis.exact:
                break
            game = game.play(found.best)
        return lines

    async def explore(self, game: Game, deep_ms: int | None = None) -> None:
        """Its values, those before its newest line, and the best continuation. Cancel it to stop."""
        try:
            await self._check(game)
            await self._explore(game, deep_ms)
        except Refused as refusal:
            self.refusal = refusal.message
            self._changed()
            raise

    async def _check(self, game: Game) -> None:
        await self._services.check_may_analyse(game)
        if self.refusal:
            self.refusal = ""
            self._changed()

    async def _explore(self, game: Game, deep_ms: int | None) -> None:
        before = game.after(len(game.lines) - 1) if game.lines else None
        for position in game, before:
            if position and not position.over:
                await self._analyse(position, analyst.QUICK_MS)
        await self._follow(game, before)
        if game.over:
            return
        found = await self._analyse(game, deep_ms or analyst.DEEP_MS, again=deep_ms is not None)
        if not found.analysis.exact:
            return
        ahead = game
        for _ in range(CONTINUATION - 1):
            if (ahead := ahead.play(found.best)).over:
                break
            found = await self._analyse(ahead, analyst.DEEP_MS)
        if before:
            await self._analyse(before, analyst.DEEP_MS)
            await self._follow(game, before)

    async def _follow(self, game: Game, before: Game | None) -> None:
        """Finds the endings that explain its newest line, if that is a quiet mistake."""
        if before and game not in self._endings and (values := self._exact_values(before)):
            engine, who = self._services.backend.engine, self._services.account.profile.id
            said = await explain(engine, before, game.lines[-1], values, who=who)
            self._endings = {game: said.endings if said else None}
            self._changed()

    async def best_line(self, game: Game) -> int:
        """Proved, if a quick search can do that, and otherwise Hint's."""
        await self._check(game)
        found, services = await self._analyse(game, analyst.QUICK_MS), self._services
        if found.analysis.exact:
            return found.best
        return (
            await services.backend.engine.hint(game, ms=SUGGESTION_MS, who=services.account.profile.id)
        ).slot

    async def _analyse(self, game: Game, ms: int, again: bool = False) -> Finding:
        found = self.known(game)
        if found and (found.analysis.exact or (found.ms >= ms and not again)):
            return found
        services = self._services
        await services.check_may_analyse(game)
        analysis = await analyst.search(services.backend.engine, game, ms, services.account.profile.id)
        better = self.learn(game, analysis, ms)
        self._changed()
        return better


def _key(game: Game) -> tuple[Board, int, int]:
    """Neither the order of the lines nor the mover's colour changes what they are worth."""
    return game.board, game.drawn, lead(game)
