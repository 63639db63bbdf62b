"""A game's review. At each position it judges the line that was drawn next."""

import time
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.archive import finished
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.analyst import analyse, think_deeper
from dots_tui.learn.drill import defence
from dots_tui.learn.review import Review, Verdict
from dots_tui.learn.why import Why, why
from dots_tui.notation import line_name
from dots_tui.ui.board.view import letters_of
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.study import IdeaRow, Study, StudyPage, line_text, short_names
from dots_tui.ui.screens.learn.timeline import STEPS, StepButtons, can_step, title_of
from dots_tui.ui.screens.page import loaded
from dots_tui.ui.text import Span, Text, bar, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

_PROGRESS_SECONDS = 0.25
_GRAPH_ROWS = 2


class MistakeList(Rows):
    """It takes taps, but leaves the keys to the board."""

    @override
    def allow_focus(self) -> bool:
        return False


class ReviewScreen(StudyPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "analyse", "Analyse"),
        Binding("a", "board", "Board"),
        Binding("b", "better", "Better"),
        Binding("m", "mistake", "Mistake"),
        Binding("t", "try_again", "Try again"),
        *STEPS,
    ]

    review: var[Review] = loaded()
    shown = var(0)
    """How many of its lines are on the board."""
    analysing = var(True, bindings=True)
    deepening = var(False, bindings=True)

    def __init__(self, record: GameRecord) -> None:
        super().__init__()
        self.record, self._line_count = record, len(record.game.lines)
        self.title, self.review, self.shown = (
            title_of("Review", record),
            Review(record.game),
            self._line_count,
        )
        self._whys: dict[int, Why | None] = {}
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._shown_at = 0.0

    async def load(self) -> None:
        finished(self.record)

    # What is known.

    def _study_shown(self) -> None:
        review, at, record = self.review, self.shown, self.record
        why, drawn = self._why_at(at), record.game.lines[at] if at < self._line_count else None
        better = why.better if why else None
        known = review.analyses.get(at), review.margins.get(at), why
        self.study = Study(
            review.positions[at],
            record.names,
            letters_of(record),
            *known,
            better,
            (drawn, better),
            pointer=drawn,
        )

    @property
    def _names(self) -> wording.Names:
        (first, second), ids, me = short_names(self.record.names), self.record.player_ids, self.profile.id
        return wording.YOU if ids[0] == me != ids[1] else first, wording.YOU if ids[1] == me != ids[
            0
        ] else second

    def _why_at(self, position: int) -> Why | None:
        review = self.review
        if (verdict := review.verdicts.get(position)) and position not in self._whys:
            values = review.analyses[position].values
            self._whys[position] = why(review.positions[position], verdict.slot, values, self._names)
        return self._whys.get(position)

    @property
    def _listed(self) -> list[Verdict]:
        return self.review.mistakes if self.all_values else self.review.moments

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
        analysis = self.study.analysis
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
        if not self.review.analyses[position].exact:
            self.notify("Still an estimate.")

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        review, why = self.review, self.study.why
        stopped, may_deepen = (
            not (self.analysing or review.complete),
            not why and review.last_estimate is not None,
        )
        only_if = {
            "analyse": stopped,
            "board": not stopped,
            "better": not may_deepen and (why is not None or None),
            "deeper": may_deepen and ((review.complete and not self.deepening) or None),
            "mistake": bool(review.mistakes) or None,
            "try_again": not self.study.game.over or None,
        }
        allowed = can_step(parameters, self.shown, self._line_count) if action == "step" else True
        return only_if.get(action, allowed) and super().check_action(action, parameters)

    def go(self, line_count: int) -> None:
        self._steered, self.shown = True, max(0, min(self._line_count, line_count))

    def action_step(self, lines: int) -> None:
        self.go(self.shown + lines)

    def on_graph_tapped(self, event: Graph.Tapped) -> None:
        self.go(event.position)

    def on_picked(self, event: Picked) -> None:
        self.go(event.key)

    def action_mistake(self) -> None:
        positions = [verdict.position for verdict in self._listed]
        self.go(next((position for position in positions if position > self.shown), positions[0]))

    def action_try_again(self) -> None:
        self._steered = True
        engine, who, solved = (
            self.services.backend.engine,
            self.profile.id,
            self.shown in self.review.verdicts,
        )
        sit = partial(
            self.services.practice, self.study.game, lambda state: defence(engine, state.game, who, solved)
        )
        self.host.open(PracticeScreen(f"Try again from line {self.shown + 1}", sit))

    def action_board(self, play_out: int | None = None) -> None:
        self._steered = True
        self.host.open(AnalysisScreen.of(self.record, self.shown, self.review, play_out))

    def action_better(self) -> None:
        self.action_board(self.study.best)

    # What shows.

    @override
    def compose(self) -> ComposeResult:
        self.observe(self._study_shown, "review", "shown")
        self.stage = Stage(
            self,
            self.position(),
            Words(id="outlook"),
            Graph(self.review, letters_of(self.record)).add_class("below"),
            IdeaRow(self),
            Words(id="words", classes="below"),
            MistakeList(),
            StepButtons(self),
            buttons=[
                ActionButton(self, action, narrow="Try" if action == "try_again" else None)
                for action in ("better", "deeper", "mistake", "try_again", "board", "analyse")
            ],
            above=PlayersRow(),
        )
        yield from (self.top_bar(), self.stage)

    def on_mount(self) -> None:
        self.observe(self._claim_rows, "window")
        self.observe(self._show_verdict, "study")
        self.stage.observe(self._show_words, "study", "chains", "analysing", "deepening")
        self.stage.observe(self._list_mistakes, "study", "all_values")
        self.action_analyse()

    def _claim_rows(self) -> None:
        """With the steps. Where there are few, an explanation takes the graph's place."""
        spare = self.stage.spare_rows
        self.stage.rows_below = 8 if spare > 13 else 5 if spare > 5 else 4

    def _show_verdict(self) -> None:
        self.query_one(Graph).show(self.shown)
        self.stage.status.show(self._verdict())

    def _verdict(self) -> Text:
        if self.shown == self._line_count:
            return [(wording.result(self.record), "$bright bold")]
        study, verdict, line = self.study, self.review.verdicts.get(self.shown), self._line(self.shown)
        if verdict is None:
            return [*line, (" is too early to judge" if study.analysis else "", "$muted")]
        if study.why is None:
            return [*line, (" was best", "$success")]
        harm = wording.deed(self.review, verdict) if verdict is self.review.decisive else None
        best = (line_name(study.game.board, study.why.better), "$success bold")
        cost = f" {harm or f'cost {wording.boxes(verdict.boxes_lost)}'}"
        return [*line, (cost, "$error"), (" · best ", "$muted"), best]

    def _line(self, index: int) -> list[Span]:
        game, verdict = self.record.game, self.review.verdicts.get(index)
        return line_text(game.board, index + 1, game.lines[index], game.movers[index], verdict)

    def _show_words(self) -> None:
        rows, why, beside = self.stage.rows_below - 1, self.study.why, self.stage.beside
        crowded = not beside and rows < 7 and bool(why or (self.overlay and rows < 4))
        self.query_one(Graph).styles.display = "none" if crowded else None
        self.set_class(beside and self.rows_beside < (12 if why else 7), "-unlisted")
        known = self.review.turning_point is not None
        summary = wording.conclusion(self.review, short_names(self.record.names)) if known else ""
        self.coach(self._progress, [(summary, "$muted")], rows - _GRAPH_ROWS * (not crowded))

    def _progress(self, width: int) -> list[Span]:
        done, total = len(self.review.analyses), self.review.total
        if done < total:
            words = f"{'Analysing' if self.analysing else 'Stopped at'} {done}/{total} "
            return [(words, "$accent"), *bar(done / total, width - len(words), "$accent")[::-1]]
        return [("Thinking deeper...", "$accent")] if self.deepening else self.study.outlook

    def _list_mistakes(self) -> None:
        if self.stage.beside:
            rows = self.query_one(MistakeList)
            rows.show([*map(self._mistake_row, self._listed)], at=self.shown)
            if rows.key != self.shown:
                rows.highlighted = None

    def _mistake_row(self, verdict: Verdict) -> Row:
        line, explained = self._line(verdict.position), self._why_at(verdict.position)
        indent = " " * (4 - width_of(line[:1]))
        title = (explained.title if explained else "", "$error" if verdict.changes_result else "$muted")
        return Row([indent, *line], [title], verdict.position)
