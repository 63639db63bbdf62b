"""A game's review: the engine's work for it, and what the player can do."""

import time
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.analyst import analyse, think_deeper
from dots_tui.learn.coach import with_endings
from dots_tui.learn.drill import defence
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.assessment import short_names
from dots_tui.ui.screens.learn.endings import BestPlayScreen, EndingsScreen
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.review_page import ReviewPage
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.line_list import LineList
from dots_tui.ui.widgets.rows import Picked

_PROGRESS_SECONDS = 0.25
_PACES_AT_A_MOMENT = 8


class ReviewScreen(ReviewPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "analyse", "Analyse"),
        Binding("a", "board", "Study"),
        Binding("b", "better", "Better"),
        Binding("w", "endings", "Why"),
        Binding("m", "mistake", "Mistake"),
        Binding("t", "try_again", "Try again"),
    ]
    MENU = (*ReviewPage.MENU, "board")

    def __init__(self, record: GameRecord) -> None:
        super().__init__(record)
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._shown_at = 0.0

    def on_mount(self) -> None:
        self.observe(self._follow_mistake, "assessment")
        self.action_analyse()

    # The engine.

    def _follow_mistake(self) -> None:
        """Endings are worked out only for the mistake that is on the board."""
        if self.assessment.why and self.shown not in self.followed:
            self.followed = {at: done for at, done in self.followed.items() if done} | {self.shown: False}
            self.attempt(partial(self._follow, self.shown), "endings")

    async def _follow(self, position: int) -> None:
        values = self.review.analyses[position].values
        with suppress(Refused):  # It keeps its plain words.
            found = await with_endings(self.services, self.record.game, position, self.names, values)
            self.whys[position] = found[0]
        self.followed[position] = True
        self.mutate_reactive(ReviewScreen.review)

    def action_analyse(self) -> None:
        self.analysing = True
        self.attempt(self._analyse, "analysis")

    async def _analyse(self) -> None:
        try:
            await analyse(self.services.backend, self.review, self.record.id, self.profile.id, self._found)
        finally:
            self.analysing = False
            self.mutate_reactive(ReviewScreen.review)

    def _found(self, _done: int, _total: int) -> None:
        if not self._steered and (position := self.review.turning_point) is not None:
            self.go(position)
        if time.monotonic() - self._shown_at > _PROGRESS_SECONDS:
            self.mutate_reactive(ReviewScreen.review)
            self._shown_at = time.monotonic()

    def action_deeper(self) -> None:
        """From a position that is exact already, it goes to the latest that is not."""
        analysis = self.assessment.analysis
        if (analysis is None or analysis.exact) and self.review.last_estimate is not None:
            self.go(self.review.last_estimate)
        self.deepening = True
        self.attempt(partial(self._deepen, self.shown), "analysis")

    async def _deepen(self, position: int) -> None:
        try:
            await think_deeper(self.services.backend, self.review, position, self.record.id, self.profile.id)
        finally:
            self.deepening = False
            self.mutate_reactive(ReviewScreen.review)
        game, analysis = self.review.positions[position], self.review.analyses[position]
        self.notify(wording.finding(game, analysis, short_names(self.record.names)))

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        review, why = self.review, self.assessment.why
        stopped, may_deepen = (
            not (self.analysing or review.complete),
            not why and review.last_estimate is not None,
        )
        only_if = {
            "analyse": stopped,
            "board": not stopped,
            "better": not may_deepen and (why is not None or None),
            "endings": not stopped and (why is not None or None),
            "deeper": may_deepen and ((review.complete and not self.deepening) or None),
            "mistake": bool(self.listed) or None,
            "try_again": not self.assessment.game.over or None,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    @override
    def go(self, line_count: int) -> None:
        self._steered = True
        super().go(line_count)

    @override
    def covered(self) -> None:
        self.go(self.shown)

    @override
    def paces_to_wait(self) -> int:
        return _PACES_AT_A_MOMENT if any(one.position == self.shown for one in self.review.moments) else 1

    def on_line_list_tapped(self, event: LineList.Tapped) -> None:
        self.go(event.line_count - 1)

    def on_graph_tapped(self, event: Graph.Tapped) -> None:
        self.go(event.position)

    def on_picked(self, event: Picked) -> None:
        self.go(event.key)

    def action_mistake(self) -> None:
        positions = [verdict.position for verdict in self.listed]
        self.go(next((position for position in positions if position > self.shown), positions[0]))

    def action_try_again(self) -> None:
        engine, who, solved = (
            self.services.backend.engine,
            self.profile.id,
            self.shown in self.review.verdicts,
        )
        sit = partial(
            self.services.practice,
            self.assessment.game,
            lambda state: defence(engine, state.game, who, solved),
        )
        self.host.open(PracticeScreen(f"Try again from line {self.shown + 1}", sit))

    def action_board(self) -> None:
        self.host.open(AnalysisScreen.of(self.record, self.shown, self.review))

    def action_better(self) -> None:
        self.host.open(BestPlayScreen(self.record, self.shown + 1, "better", self.assessment.why))

    def action_endings(self) -> None:
        self.host.open(EndingsScreen(self.record, self.shown + 1, self.assessment.why))
