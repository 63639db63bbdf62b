"""A game's review. At each position it judges the line that was drawn next."""

import time
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.engine import Analysis, Value
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.analyst import analyse, think_deeper
from dots_tui.learn.drill import defence
from dots_tui.learn.review import Review, Verdict
from dots_tui.learn.why import Why, why
from dots_tui.notation import line_name
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.study import StudyPage, line_text
from dots_tui.ui.screens.learn.timeline import TimelinePage
from dots_tui.ui.text import Span, Text, bar, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Words

_PROGRESS_SECONDS = 0.25
_GRAPH_ROWS, _ROWS_AROUND_WORDS = 2, 13


class ReviewScreen(TimelinePage, StudyPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "analyse", "Analyse"),
        Binding("a", "board", "Board"),
        Binding("b", "better", "Better"),
        Binding("m", "mistake", "Mistake"),
        Binding("t", "try_again", "Try again"),
    ]

    def __init__(self, record: GameRecord) -> None:
        super().__init__("Review", record, len(record.game.lines))
        self.review, self.names = Review(record.game), record.names
        self._whys: dict[int, Why | None] = {}
        self._analysing, self._deepening = True, False
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._shown_at = 0.0
        self._graph, self._mistakes = Graph(self.review, letters_of(record)), Rows()
        self._outlook, self._words = Words(id="outlook"), Words(id="words", classes="below")

    def on_mount(self) -> None:
        self.action_analyse()

    def action_analyse(self) -> None:
        self._analysing = True
        self.attempt(self._analyse, "analysis")

    async def _analyse(self) -> None:
        services = self.services
        try:
            await analyse(
                services.backend, self.review, self.record.id, services.account.profile.id, self._found
            )
        finally:
            self._analysing = False
            self.update_view()

    def _found(self, _done: int, _total: int) -> None:
        if not self._steered and (position := self.review.turning_point) is not None:
            self.go(position)
        if time.monotonic() - self._shown_at > _PROGRESS_SECONDS:
            self.update_view()
            self._shown_at = time.monotonic()

    # What is known.

    @property
    def analysis(self) -> Analysis | None:
        return self.review.analyses.get(self.shown)

    @property
    def standing(self) -> Value | None:
        return self.review.margins.get(self.shown)

    @property
    def why(self) -> Why | None:
        return self._why_at(self.shown)

    def _why_at(self, position: int) -> Why | None:
        review, ids = self.review, self.record.player_ids
        if (verdict := review.verdicts.get(position)) and position not in self._whys:
            side, me = verdict.player - 1, self.services.account.profile.id
            who = "You" if ids[side] == me != ids[1 - side] else self.short_names[side]
            values = review.analyses[position].values
            self._whys[position] = why(review.positions[position], verdict.slot, values, who)
        return self._whys.get(position)

    @property
    def _listed(self) -> list[Verdict]:
        return self.review.mistakes if self.all_values else self.review.moments

    # Actions.

    def go(self, line_count: int) -> None:
        self._steered = True
        super().go(line_count)

    def offers(self, action: str) -> bool | None:
        stopped = not (self._analysing or self.review.complete)
        may_deepen = self.why is None and self.review.last_estimate is not None
        only_if = {
            "analyse": stopped,
            "board": not stopped,
            "better": not may_deepen and (self.why is not None or None),
            "deeper": may_deepen and ((self.review.complete and not self._deepening) or None),
            "mistake": bool(self.review.mistakes) or None,
            "try_again": not self.game.over or None,
            "lesson": self.why is not None,
        }
        return only_if.get(action, super().offers(action))

    def action_mistake(self) -> None:
        positions = [verdict.position for verdict in self._listed]
        self.go(next((position for position in positions if position > self.shown), positions[0]))

    def action_try_again(self) -> None:
        self._steered = True
        engine, who = self.services.backend.engine, self.services.account.profile.id
        solved = self.shown in self.review.verdicts
        sit = partial(
            self.services.practice, self.game, lambda state: defence(engine, state.game, who, solved)
        )
        self.host.open(PracticeScreen(f"Try again from line {self.shown + 1}", sit))

    def action_board(self, play_out: int | None = None) -> None:
        self._steered = True
        self.host.open(AnalysisScreen.of(self.record, self.shown, self.review, play_out))

    def action_better(self) -> None:
        self.action_board(self.why.better if self.why else None)

    def action_deeper(self) -> None:
        """From a position that is exact already, it goes to the latest that is not."""
        if (self.analysis is None or self.analysis.exact) and self.review.last_estimate is not None:
            self.go(self.review.last_estimate)
        self._deepening = True
        self.attempt(partial(self._deepen, self.shown), "analysis")
        self.update_view()

    async def _deepen(self, position: int) -> None:
        services = self.services
        try:
            await think_deeper(
                services.backend, self.review, position, self.record.id, services.account.profile.id
            )
        finally:
            self._deepening = False
            self.update_view()
        if not self.review.analyses[position].exact:
            self.notify("Still an estimate.")

    def on_graph_tapped(self, event: Graph.Tapped) -> None:
        self.go(event.position)

    def on_picked(self, event: Picked) -> None:
        self.go(event.key)

    # The board.

    def position(self) -> Position:
        drawn = self.record.game.lines[self.shown] if self.shown < self.line_count else None
        better = self.why.better if self.why else None
        return replace(
            super().position(),
            marks=self.marks(),
            labels=self.labels([drawn, better]),
            hint=better,
            pointer=drawn,
        )

    def status(self) -> Text:
        if self.shown == self.line_count:
            return [(wording.result(self.record), "$bright bold")]
        verdict, line = self.review.verdicts.get(self.shown), self._line(self.shown)
        if verdict is None:
            return [*line, (" is too early to judge" if self.analysis else "", "$muted")]
        if self.why is None:
            return [*line, (" was best", "$success")]
        harm = wording.deed(self.review, verdict) if verdict is self.review.decisive else None
        best = (line_name(self.game.board, self.why.better), "$success bold")
        cost = f" {harm or f'cost {wording.boxes(verdict.boxes_lost)}'}"
        return [*line, (cost, "$error"), (" · best ", "$muted"), best]

    def _line(self, index: int) -> list[Span]:
        game = self.record.game
        return line_text(
            game.board, index + 1, game.lines[index], game.movers[index], self.review.verdicts.get(index)
        )

    # Beside the board, or under it.

    def compose_panel(self) -> ComposeResult:
        self._graph.add_class("below")
        yield from (
            self._outlook,
            self._graph,
            self.idea_row(),
            self._words,
            self._mistakes,
            self.step_buttons(),
        )

    def panel_buttons(self) -> list[ActionButton]:
        actions = ("better", "deeper", "mistake", "try_again", "board", "analyse")
        return [
            ActionButton(self, action, narrow="Try" if action == "try_again" else None) for action in actions
        ]

    def rows_below(self) -> int:
        """With the steps. Where there are few, an explanation takes the graph's place."""
        return 8 if self.spare_rows >= 13 else 5 if self.spare_rows >= 5 else 4

    def update_panel(self) -> None:
        super().update_panel()
        self.update_idea()
        self._graph.show(self.shown)
        rows, width = self.rows_below() - 1, self.plan.panel.width
        crowded = not self.beside and rows < 7 and bool(self.why or (self.overlay and rows < 4))
        self._graph.styles.display = "none" if crowded else None
        if not self.beside:
            self._words.show(self.words_below(rows - _GRAPH_ROWS * (not crowded), self._state(width - 2)))
            return
        chains = self.overlay
        self._outlook.show([*self._state(width), *(["\n", *chains.short_legend] if chains else [])])
        rows = self.plan.panel.height - _ROWS_AROUND_WORDS - 2 * bool(chains)
        self._words.show([self.explanation(self.why, rows)] if self.why else self._summary())
        self.set_class(rows < (12 if self.why else 7), "-unlisted")
        self._mistakes.show([*map(self._mistake_row, self._listed)], at=self.shown)
        self._mistakes.can_focus = False
        if all(verdict.position != self.shown for verdict in self._listed):
            self._mistakes.highlighted = None

    def _state(self, width: int) -> list[Span]:
        done, total = len(self.review.analyses), self.review.total
        if done < total:
            words = f"{'Analysing' if self._analysing else 'Stopped at'} {done}/{total} "
            return [(words, "$accent"), *bar(done / total, width - len(words), "$accent")[::-1]]
        return [("Thinking deeper...", "$accent")] if self._deepening else self.outlook()

    def _summary(self) -> Text:
        known = self.review.turning_point is not None
        return [(wording.conclusion(self.review, self.short_names), "$muted")] if known else ""

    def _mistake_row(self, verdict: Verdict) -> Row:
        line, explained = self._line(verdict.position), self._why_at(verdict.position)
        indent = " " * (4 - width_of(line[:1]))
        title = (explained.title if explained else "", "$error" if verdict.changes_result else "$muted")
        return Row([indent, *line], [title], verdict.position)
