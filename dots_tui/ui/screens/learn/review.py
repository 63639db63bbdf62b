"""A game's review. At each position it judges the line that was drawn next."""

import time
from contextlib import suppress
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.geometry import Size
from textual.reactive import var
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.games.archive import finished
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.analyst import analyse, think_deeper
from dots_tui.learn.coach import with_endings
from dots_tui.learn.drill import defence
from dots_tui.learn.review import Review, Verdict
from dots_tui.learn.why import Why, why
from dots_tui.notation import line_name
from dots_tui.ui.board.plan import ROOMY_PANEL
from dots_tui.ui.board.view import letters_of
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.endings import BestPlayScreen, EndingsScreen
from dots_tui.ui.screens.learn.playback import Playback
from dots_tui.ui.screens.learn.practice import PracticeScreen
from dots_tui.ui.screens.learn.study import (
    IdeaRow,
    Study,
    StudyPage,
    a_row_each,
    line_text,
    names_for,
    short_names,
)
from dots_tui.ui.screens.learn.timeline import StepButtons, title_of
from dots_tui.ui.screens.page import loaded
from dots_tui.ui.text import Span, Text, bar, packed, spans, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.ending_boards import EndingBoards
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.line_list import LineList
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import FittedWords, Words

_PROGRESS_SECONDS = 0.25
_PACES_AT_A_MOMENT = 8
_ROWS_AROUND_WORDS, _ROWS_OF_LISTS = 13, 3
_MARGINS: Text = [("Final margin:", "$muted")]
_KEY: list[Text] = [
    [(mark, "$bright"), (f" {meaning}", "$muted")]
    for mark, meaning in (
        ("█", "solved"),
        ("░", "estimated"),
        ("?", "cost boxes"),
        ("??", "changed the result"),
    )
]


class MistakeList(Rows):
    """It takes taps, but leaves the keys to the board."""

    @override
    def allow_focus(self) -> bool:
        return False


class ReviewScreen(Playback, StudyPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "analyse", "Analyse"),
        Binding("a", "board", "Study"),
        Binding("b", "better", "Better"),
        Binding("w", "endings", "Why"),
        Binding("m", "mistake", "Mistake"),
        Binding("t", "try_again", "Try again"),
    ]
    MENU = (*StudyPage.MENU, "board")

    review: var[Review] = loaded()
    analysing = var(True, bindings=True)
    deepening = var(False, bindings=True)

    def __init__(self, record: GameRecord) -> None:
        super().__init__()
        self.record, self.line_count = record, len(record.game.lines)
        self.title, self.review, self.shown = (
            title_of("Review", record),
            Review(record.game),
            self.line_count,
        )
        self._whys: dict[int, Why | None] = {}
        self._followed: dict[int, bool] = {}
        """For each position whose endings have been asked for, whether the engine has answered."""
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._shown_at = 0.0

    async def load(self) -> None:
        finished(self.record)
        self._names = names_for(self.record, self.profile.id)

    # What is known.

    def _study_shown(self) -> None:
        review, at, record = self.review, self.shown, self.record
        why, drawn = self._why_at(at), record.game.lines[at] if at < self.line_count else None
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

    def _why_at(self, position: int) -> Why | None:
        review = self.review
        if (verdict := review.verdicts.get(position)) and position not in self._whys:
            values = review.analyses[position].values
            self._whys[position] = why(review.positions[position], verdict.slot, values, self._names)
        return self._whys.get(position)

    def _follow_mistake(self) -> None:
        """Endings are worked out only for the mistake that is on the board."""
        if self.study.why and self.shown not in self._followed:
            self._followed = {at: done for at, done in self._followed.items() if done} | {self.shown: False}
            self.attempt(partial(self._follow, self.shown), "endings")

    async def _follow(self, position: int) -> None:
        values = self.review.analyses[position].values
        with suppress(Refused):  # It keeps its plain words.
            found = await with_endings(self.services, self.record.game, position, self._names, values)
            self._whys[position] = found[0]
        self._followed[position] = True
        self.mutate_reactive(ReviewScreen.review)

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
            "endings": not stopped and (why is not None or None),
            "deeper": may_deepen and ((review.complete and not self.deepening) or None),
            "mistake": bool(review.mistakes) or None,
            "try_again": not self.study.game.over or None,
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
        positions = [verdict.position for verdict in self._listed]
        self.go(next((position for position in positions if position > self.shown), positions[0]))

    def action_try_again(self) -> None:
        engine, who, solved = (
            self.services.backend.engine,
            self.profile.id,
            self.shown in self.review.verdicts,
        )
        sit = partial(
            self.services.practice, self.study.game, lambda state: defence(engine, state.game, who, solved)
        )
        self.host.open(PracticeScreen(f"Try again from line {self.shown + 1}", sit))

    def action_board(self) -> None:
        self.host.open(AnalysisScreen.of(self.record, self.shown, self.review))

    def action_better(self) -> None:
        self.host.open(BestPlayScreen(self.record, self.shown + 1, "better", self.study.why))

    def action_endings(self) -> None:
        self.host.open(EndingsScreen(self.record, self.shown + 1, self.study.why))

    # What shows.

    @property
    @override
    def narrow(self) -> bool:
        """A phone on its side has only one row for the buttons."""
        return super().narrow or self.touch

    @override
    def compose(self) -> ComposeResult:
        self.observe(self._study_shown, "review", "shown")
        self.stage = Stage(
            self,
            self.position(),
            Words(id="outlook"),
            Graph(self.review, letters_of(self.record)).add_class("below"),
            IdeaRow(self),
            FittedWords(id="words", classes="below"),
            EndingBoards(),
            Horizontal(MistakeList(), LineList(self.record.game), id="lists"),
            StepButtons(self, plays=True),
            buttons=[
                ActionButton(self, action, narrow="Try" if action == "try_again" else None)
                for action in ("better", "deeper", "endings", "analyse", "mistake", "try_again")
            ],
            above=Container(PlayersRow(), FittedWords(id="marks"), id="above"),
            wide=True,
        )
        yield from (self.top_bar("board"), self.stage)

    def on_mount(self) -> None:
        self.observe(self._claim_rows, "window")
        self.observe(self._show_verdict, "study")
        self.observe(self._follow_mistake, "study")
        self.stage.observe(self._share_room, "study", "chains")
        self.stage.observe(self._show_words, "study", "chains", "analysing", "deepening")
        self.stage.observe(self._list_mistakes, "study", "all_values")
        self.action_analyse()

    def _claim_rows(self) -> None:
        """For the graph, the words and the steps."""
        spare = self.stage.spare_rows - self.tap_rows
        self.stage.rows_below = (
            min(15, max(7, spare)) if self.touch else 9 if spare > 13 else 5 if spare > 4 else 4
        )

    def _share_room(self) -> None:
        """Where there is little, an explanation takes the place of the graph, the lists and the players."""
        stage, why, panel = self.stage, self.study.why, self.stage.plan.panel
        if stage.beside:
            crowded = self.touch and self.has_class("-short") and bool(why and self.overlay)
        else:
            rows = stage.rows_below - self.tap_rows
            crowded = rows < 7 + 2 * self.touch and bool(why or self.touch or (self.overlay and rows < 4))
        self.query_one(Graph).styles.display = "none" if crowded else None
        wide, boards = stage.beside and panel.width >= ROOMY_PANEL, self.query_one(EndingBoards)
        spare = panel.height - _ROWS_AROUND_WORDS - 4 * wide - 2 * bool(self.overlay) - 8 * self.touch
        spare -= 4 if not why else 8 if wide else 9
        taken = 0
        if wide and why and why.endings:
            room = Size(panel.width, spare - 2 * _ROWS_OF_LISTS)
            taken = boards.show(why.endings, self._names, letters_of(self.record), room) + 1
        boards.styles.display = None if 0 < taken <= spare else "none"
        unlisted = spare - taken * (taken <= spare) < _ROWS_OF_LISTS
        tight = not stage.beside and stage.rows_below < 5
        self.update_classes({"-wide": wide, "-unlisted": unlisted, "-marks-above": tight and bool(why)})

    def _show_verdict(self) -> None:
        self.query_one(Graph).show(self.shown)
        self.query_one(LineList).shown = self.shown + 1
        self.stage.status.show(self._verdict())

    def _verdict(self) -> Text:
        if self.shown == self.line_count:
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
        chains, beside, legend = self.overlay, self.stage.beside, self.study.legend
        width = self.stage.plan.panel.width - 2 * (not beside)
        headline = self._progress(width)
        self.query_one("#outlook", Words).show(
            [*headline, "\n", *chains.short_legend] if chains else headline
        )
        legends = [packed([_MARGINS, *legend], width), packed(legend, width)] if legend else []
        self.query_one("#marks", FittedWords).show_any(
            *legends, [span for item in legend for span in (*item, " ")]
        )
        tails: list[Text] = [] if self.has_class("-marks-above") else [["\n", *each] for each in legends]
        if not (tails and self.study.why):
            tails.append("")
        if chains and not beside:
            tails = [[*spans(tail), "\n", *chains.summary] for tail in tails]
        said = self._explanations() or self._summaries([] if beside else headline, width)
        wordings = ([*words, *spans(tail)] for words in said for tail in tails)
        self.query_one("#words", FittedWords).show_any(*wordings)

    def _explanations(self) -> list[list[Span]]:
        """From the fullest to the briefest."""
        if (why := self.study.why) is None:
            return []
        if why.quiet and not self._followed.get(self.shown):
            return [[("Following best play...", "$muted")]]
        wordings = (*[a_row_each(why.text)] * why.quiet, *why.wordings, f"{why.title}: see Why.")
        return [[(words, "$bright")] for words in wordings]

    def _summaries(self, headline: list[Span], width: int) -> list[list[Span]]:
        if self.review.turning_point is None:
            return [headline]
        conclusion = wording.conclusion(self.review, short_names(self.record.names))
        summary = [*headline, ("\n" * bool(headline) + conclusion, "$muted")]
        keyed = [*summary, ("\n\n", ""), *packed(_KEY, width)]
        return [*[keyed] * self.has_class("-wide"), summary, headline]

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
