"""The analysis board. At each position it judges the line that was drawn next, beside all the others."""

import time
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.play.learn import wording
from dots_tui.play.learn.analyst import analyse
from dots_tui.play.learn.drill import defence
from dots_tui.play.learn.review import Review, Verdict, final_margins
from dots_tui.play.records import GameRecord
from dots_tui.ui.board.overlay import overlay
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.timeline import TimelinePage
from dots_tui.ui.text import COLOURS, Span, Text, bar, player_style, shortened, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Words

_NAME_WIDTH = 9
_PROGRESS_SECONDS = 0.25


class ReviewScreen(TimelinePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "analyse", "Analyse"),
        Binding("m", "mistake", "Mistake"),
        Binding("t", "try_again", "Try again"),
        Binding("v", "values", "Values"),
        Binding("c", "chains", "Chains"),
    ]

    def __init__(self, record: GameRecord) -> None:
        super().__init__("Review", record, len(record.game.lines))
        self.review = Review(record.game)
        # Cut short, two names can look the same.
        self._names = record.names if max(map(width_of, record.names)) <= _NAME_WIDTH else COLOURS[1:]
        self._values, self._chains, self._analysing = True, False, True
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._shown_at = 0.0
        self._graph, self._mistakes = Graph(self.review, letters_of(record)), Rows()
        self._brief, self._words = Words(id="brief", classes="below"), Words(id="words")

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
        if not self._steered and (verdict := self.review.decisive):
            self.go(verdict.position)
        if time.monotonic() - self._shown_at > _PROGRESS_SECONDS:
            self.update_view()
            self._shown_at = time.monotonic()

    # Actions.

    def go(self, line_count: int) -> None:
        self._steered = True
        super().go(line_count)

    def offers(self, action: str) -> bool | None:
        stopped = not (self._analysing or self.review.complete)
        only_if = {
            "analyse": stopped,
            "mistake": not stopped and (bool(self.review.mistakes) or None),
            "try_again": not self.game.over or None,
        }
        return only_if.get(action, super().offers(action))

    def is_chosen(self, action: str) -> bool:
        return {"values": self._values, "chains": self._chains}.get(action, False)

    def action_mistake(self) -> None:
        positions = [verdict.position for verdict in self.review.mistakes]
        self.go(next((position for position in positions if position > self.shown), positions[0]))

    def action_try_again(self) -> None:
        self._steered = True
        engine, who = self.services.backend.engine, self.services.account.profile.id
        solved = self.shown in self.review.verdicts
        sit = partial(
            self.services.practice, self.game, lambda state: defence(engine, state.game, who, solved)
        )
        self.host.open(PracticeScreen(f"Try again from line {self.shown + 1}", sit))

    def action_values(self) -> None:
        self._values = not self._values
        self.update_view()

    def action_chains(self) -> None:
        self._chains = not self._chains
        self.update_view()

    def on_graph_tapped(self, event: Graph.Tapped) -> None:
        self.go(event.position)

    def on_picked(self, event: Picked) -> None:
        self.go(event.key)

    # The board.

    def position(self) -> Position:
        verdict = self.review.verdicts.get(self.shown)
        return replace(
            super().position(),
            marks=overlay(self.game, self._names).marks if self._chains else {},
            labels=self._labels() if self._values else {},
            hint=verdict.best[0] if verdict and verdict.loss else None,
            pointer=self.record.game.lines[self.shown] if self.shown < self.line_count else None,
        )

    def _labels(self) -> dict[int, Span]:
        analysis = self.review.analyses.get(self.shown)
        if analysis is None:
            return {}
        margins = final_margins(self.game, analysis.values)
        if not analysis.exact:
            return {slot: (f"~{_signed(max(-9, min(9, m)))}", "dim") for slot, m in margins.items()}
        return {
            slot: (_signed(m), "good" if m > 0 else "page" if m == 0 else "muted")
            for slot, m in margins.items()
        }

    # Words.

    def status(self) -> Text:
        if self.shown == self.line_count:
            return [(wording.result(self.record), "$bright bold")]
        verdict, line = self.review.verdicts.get(self.shown), self._line(self.shown)
        if verdict is None:
            return [*line, (" is too early to judge" if self.shown in self.review.analyses else "", "$muted")]
        if not verdict.loss:
            return [*line, (" was best", "$success")]
        best = (wording.either(self.game.board, verdict.best, 1), "$success bold")
        return [*line, (f" cost {wording.boxes(verdict.boxes_lost)}", "$error"), (" · best ", "$muted"), best]

    def _line(self, index: int) -> list[Span]:
        verdict, mover = self.review.verdicts.get(index), self.record.game.movers[index]
        mark = wording.mark(verdict) if verdict else ""
        return [(f"{index + 1}. ", "$muted"), (self.line_at(index) + mark, f"{player_style(mover)} bold")]

    def _outlook(self, width: int) -> Span:
        margin = self.review.margins.get(self.shown)
        if margin is None or self.game.over:
            return "Game over" if margin else "Not analysed yet", "$muted"
        return shortened(wording.outlook(margin, self._names), width), "" if margin.exact else "$muted"

    def _progress(self, width: int) -> list[Span]:
        done, total = len(self.review.analyses), self.review.total
        words = f"{'Analysing' if self._analysing else 'Stopped at'} {done}/{total} "
        return [(words, "$accent"), *bar(done / total, width - len(words), "$accent")[::-1]]

    # Beside the board, or under it.

    def compose_panel(self) -> ComposeResult:
        self._graph.add_class("below")
        yield from (self._brief, self._graph, self._words, self._mistakes, self.step_buttons())

    def panel_buttons(self) -> list[ActionButton]:
        narrow = {"analyse": None, "mistake": None, "try_again": "Try", "values": "Value", "chains": None}
        return [ActionButton(self, action, narrow=label) for action, label in narrow.items()]

    def rows_below(self) -> int:
        return 4

    def update_panel(self) -> None:
        super().update_panel()
        self._graph.show(self.shown)
        if not self.beside:
            self._brief.show(self._in_brief(self.plan.panel.width - 2))
            return
        self._words.show(self._at_length(self.plan.panel.width))
        mistakes = self.review.mistakes
        self._mistakes.show([*map(self._mistake_row, mistakes)], at=self.shown)
        self._mistakes.can_focus = False
        if all(verdict.position != self.shown for verdict in mistakes):
            self._mistakes.highlighted = None

    def _mistake_row(self, verdict: Verdict) -> Row:
        line, cost = self._line(verdict.position), f"−{wording.boxes(verdict.boxes_lost)}"
        indent = " " * (4 - width_of(line[:1]))
        return Row(
            [indent, *line], [(cost, "$error" if verdict.changes_result else "$muted")], verdict.position
        )

    def _at_length(self, width: int) -> Text:
        review = self.review
        text = [*([] if review.complete else [*self._progress(width), ("\n", "")]), self._outlook(width)]
        if review.complete:
            numbers = (
                f"Numbers: {self._names[self.game.turn - 1]}'s margin" if self.board.position.labels else " "
            )
            text.append((f"\n{numbers}", "$muted"))
        if self._chains:
            return [*text, "\n\n", *overlay(self.game, self._names).legend]
        if review.decisive or review.complete:
            text.append((f"\n\n{wording.conclusion(review, self._names)}", "$bright"))
        return text

    def _in_brief(self, width: int) -> Text:
        verdict, start = self.review.decisive, self.review.exact_from
        if self._chains:
            return overlay(self.game, self._names).summary
        if not self.review.complete:
            return self._progress(width)
        if verdict and verdict.position == self.shown:
            return [(f"This line {wording.deed(self.review, verdict)}", "$bright bold")]
        if not verdict and self.game.over:
            return f"Decided before line {start + 1}" if start else "No line changed the result"
        return [self._outlook(width)]


def _signed(margin: int) -> str:
    return f"{margin:+}" if margin else "0"
