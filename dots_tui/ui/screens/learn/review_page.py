"""What a review shows. At each position it judges the line that was drawn next."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.geometry import Size
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.archive import finished
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.learn.estimates import Doubt, doubt_at, doubts
from dots_tui.learn.review import MOMENTS, Review, Verdict
from dots_tui.learn.why import Why, why
from dots_tui.notation import line_name
from dots_tui.ui.board.plan import ROOMY_PANEL
from dots_tui.ui.board.view import letters_of
from dots_tui.ui.screens.learn.assessment import (
    Assessment,
    AssessmentPage,
    IdeaRow,
    a_row_each,
    line_text,
    names_for,
    short_names,
)
from dots_tui.ui.screens.learn.playback import Playback
from dots_tui.ui.screens.learn.timeline import StepButtons, title_of
from dots_tui.ui.screens.page import loaded
from dots_tui.ui.text import Span, Text, bar, packed, player_style, spans, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.ending_boards import EndingBoards
from dots_tui.ui.widgets.graph import Graph
from dots_tui.ui.widgets.line_list import LineList
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.rows import Row, Rows
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import FittedWords, Words

_ROWS_AROUND_WORDS, _ROWS_OF_LISTS = 13, 3
_MARGINS: Text = [("Final margin:", "$muted")]
_CHANCES: Text = [("Chance to win:", "$muted")]
_KEY: list[Text] = [
    [(mark, "$bright"), (f" {meaning}", "$muted")]
    for mark, meaning in (
        ("█", "solved"),
        ("░", "estimated"),
        ("?!", "doubtful"),
        ("?", "cost boxes"),
        ("??", "changed the result"),
    )
]


class MistakeList(Rows):
    """It takes taps, but leaves the keys to the board."""

    @override
    def allow_focus(self) -> bool:
        return False


class ReviewPage(Playback, AssessmentPage):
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
        self.whys: dict[int, Why | None] = {}
        self.followed: dict[int, bool] = {}
        """For each position whose endings have been asked for, whether the engine has answered."""

    async def load(self) -> None:
        finished(self.record)
        self.names = names_for(self.record, self.profile.id)

    # What is known.

    def _assess_shown(self) -> None:
        review, at, record = self.review, self.shown, self.record
        why, drawn = self._why_at(at), record.game.lines[at] if at < self.line_count else None
        better = fault.better if (fault := why or doubt_at(review, at)) else None
        known = review.analyses.get(at), review.margins.get(at), why
        self.assessment = Assessment(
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
        if (verdict := review.verdicts.get(position)) and position not in self.whys:
            values = review.analyses[position].values
            self.whys[position] = why(review.positions[position], verdict.slot, values, self.names)
        return self.whys.get(position)

    @property
    def listed(self) -> list[Doubt | Verdict]:
        review, doubted = self.review, doubts(self.review)
        faults: list[Doubt | Verdict] = (
            [*doubted, *review.mistakes] if self.all_values else [*doubted[-MOMENTS:], *review.moments]
        )
        return sorted(faults, key=lambda fault: fault.position)

    # What shows.

    @property
    @override
    def narrow(self) -> bool:
        """A phone on its side has only one row for the buttons."""
        return super().narrow or self.touch

    @override
    def compose(self) -> ComposeResult:
        self.observe(self._assess_shown, "review", "shown")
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
        self.observe(self._show_verdict, "assessment")
        self.stage.observe(self._share_room, "assessment", "chains")
        self.stage.observe(self._show_words, "assessment", "chains", "analysing", "deepening")
        self.stage.observe(self._list_mistakes, "assessment", "all_values")

    def _claim_rows(self) -> None:
        """For the graph, the words and the steps."""
        spare = self.stage.spare_rows - self.tap_rows
        by_keys = 9 if spare > 13 else 5 if spare > 4 else 4
        self.stage.rows_below = min(15, max(7, spare)) if self.touch else by_keys

    def _share_room(self) -> None:
        """Where there is little, words take the place of the graph, and a legend that of the players."""
        stage, explaining = self.stage, self.assessment.why is not None
        estimated = bool(self.assessment.legend) and self.shown not in self.review.verdicts
        summing_up = self.shown == self.line_count and self.review.turning_point is not None
        rows = stage.rows_below - self.tap_rows
        if stage.beside:
            crowded = self.touch and self.has_class("-short") and explaining and self.chains
        elif self.touch:
            crowded = rows < 9
        else:
            crowded = rows < 7 if explaining else (self.chains or summing_up) and rows < 4
        self.query_one(Graph).styles.display = "none" if crowded else None
        self.set_class(
            (explaining or estimated) and not stage.beside and stage.rows_below < 5, "-marks-above"
        )
        self._share_panel()

    def _share_panel(self) -> None:
        """Beside the board, the words come first, then the endings, and then the lists."""
        why, panel, boards = self.assessment.why, self.stage.plan.panel, self.query_one(EndingBoards)
        wide = self.stage.beside and panel.width >= ROOMY_PANEL
        spare = panel.height - _ROWS_AROUND_WORDS - 4 * wide - 2 * self.chains - 8 * self.touch
        spare -= 4 if not why else 8 if wide else 9
        fit = False
        if wide and why and why.endings:
            room = Size(panel.width, spare - 2 * _ROWS_OF_LISTS)
            taken = boards.show(why.endings, self.names, letters_of(self.record), room) + 1
            fit = taken <= spare
            spare -= taken * fit
        boards.styles.display = None if fit else "none"
        self.update_classes({"-wide": wide, "-unlisted": spare < _ROWS_OF_LISTS})

    def _show_verdict(self) -> None:
        self.query_one(Graph).show(self.shown)
        self.query_one(LineList).shown = self.shown + 1
        self.stage.status.show(self._verdict())

    def _verdict(self) -> Text:
        if self.shown == self.line_count:
            return [(wording.result(self.record), "$bright bold")]
        assessment, verdict, line = (
            self.assessment,
            self.review.verdicts.get(self.shown),
            self._line(self.shown),
        )
        if doubt := doubt_at(self.review, self.shown):
            better = (line_name(assessment.game.board, doubt.better), "$success bold")
            return [*line, (" is doubtful", "$accent"), (" · try ", "$muted"), better]
        if verdict is None:
            return [*line, (" is only estimated" if assessment.analysis else "", "$muted")]
        if assessment.why is None:
            return [*line, (" was best", "$success")]
        harm = wording.deed(self.review, verdict) if verdict is self.review.decisive else None
        best = (line_name(assessment.game.board, assessment.why.better), "$success bold")
        cost = f" {harm or f'cost {wording.boxes(verdict.boxes_lost)}'}"
        return [*line, (cost, "$error"), (" · best ", "$muted"), best]

    def _line(self, index: int) -> list[Span]:
        game, verdict = self.record.game, self.review.verdicts.get(index) or doubt_at(self.review, index)
        return line_text(game.board, index + 1, game.lines[index], game.movers[index], verdict)

    def _show_words(self) -> None:
        chains, beside, legend = self.overlay, self.stage.beside, self.assessment.legend
        width = self.stage.plan.panel.width - 2 * (not beside)
        headline = self._progress(width)
        self.query_one("#outlook", Words).show(
            [*headline, "\n", *chains.short_legend] if chains else headline
        )
        meaning = _MARGINS if self.shown in self.review.verdicts else _CHANCES
        legends = [packed([meaning, *legend], width), packed(legend, width)] if legend else []
        self.query_one("#marks", FittedWords).show_any(
            *legends, [span for item in legend for span in (*item, " ")]
        )
        tails: list[Text] = [] if self.has_class("-marks-above") else [["\n", *each] for each in legends]
        if not (tails and self.assessment.why):
            tails.append("")
        if chains and not beside:
            tails = [[*spans(tail), "\n", *chains.summary] for tail in tails]
        said = self._explanations() or self._summaries([] if beside else headline, width)
        wordings = [[*words, *spans(tail)] for words in said for tail in tails]
        if legend and not (beside or chains or self.assessment.why or self.has_class("-marks-above")):
            wordings.insert(-1, [*headline, (" · ", "$dim"), *spans(legend[0])])
        self.query_one("#words", FittedWords).show_any(*wordings)

    def _explanations(self) -> list[list[Span]]:
        """From the fullest to the briefest."""
        if (why := self.assessment.why) is None:
            return []
        if why.quiet and not self.followed.get(self.shown):
            return [[("Following best play...", "$muted")]]
        wordings = (*[a_row_each(why.text)] * why.quiet, *why.wordings, f"{why.title}: see Why.")
        return [[(words, "$bright")] for words in wordings]

    def _summaries(self, headline: list[Span], width: int) -> list[list[Span]]:
        if self.review.turning_point is None:
            return [headline]
        analysis, game = self.assessment.analysis, self.assessment.game
        if analysis and not analysis.exact:
            said = wording.chances(game.board, analysis), player_style(game.turn)
        else:
            said = wording.conclusion(self.review, short_names(self.record.names)), "$muted"
        summary = [*headline, ("\n" * bool(headline), ""), said]
        keyed = [*summary, ("\n\n", ""), *packed(_KEY, width)]
        return [*[keyed] * self.has_class("-wide"), summary, *[[said]] * game.over, headline]

    def _progress(self, width: int) -> list[Span]:
        done, total = len(self.review.analyses), self.review.total
        if done < total:
            words = f"{'Analysing' if self.analysing else 'Stopped at'} {done}/{total} "
            return [(words, "$accent"), *bar(done / total, width - len(words), "$accent")[::-1]]
        return [("Thinking deeper...", "$accent")] if self.deepening else self.assessment.outlook

    def _list_mistakes(self) -> None:
        if self.stage.beside:
            rows = self.query_one(MistakeList)
            rows.show([*map(self._mistake_row, self.listed)], at=self.shown)
            if rows.key != self.shown:
                rows.highlighted = None

    def _mistake_row(self, verdict: Doubt | Verdict) -> Row:
        line, explained = self._line(verdict.position), self._why_at(verdict.position)
        indent = " " * (4 - width_of(line[:1]))
        decided = isinstance(verdict, Verdict) and verdict.changes_result
        title = (explained.title if explained else "Doubtful", "$error" if decided else "$muted")
        return Row([indent, *line], [title], verdict.position)
