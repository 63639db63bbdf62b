"""Where a mistake and a better line lead with best play: the two endings, and either way there, narrated."""

from dataclasses import replace
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from typing_extensions import override

from dots_tui.games.archive import finished
from dots_tui.games.records import GameRecord
from dots_tui.learn.coach import with_endings
from dots_tui.learn.narration import narration, on_arrival
from dots_tui.learn.why import Why
from dots_tui.notation import line_name
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.assessment import a_row_each, line_text, names_for
from dots_tui.ui.screens.learn.evaluation import final_status
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.learn.playback import Playback
from dots_tui.ui.screens.learn.timeline import StepButtons, players_of
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller
from dots_tui.ui.text import Text, packed, rows_of, spans
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.ending_boards import EndingBoards, legend_of, marks_of
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import FittedWords, Words

_WIDEST, _MOST_TOLD = 140, 40
_WIDTH_OF_FULL_BAR, _PACES_TO_READ = 38, 4


class _MistakePage(Page):
    def __init__(self, record: GameRecord, line: int, why: Why | None = None) -> None:
        """`line` counts from 1. Without a `why` that has its endings, they are worked out."""
        super().__init__()
        self.record, self.line, self._known = record, line, why

    async def load(self) -> None:
        finished(self.record)
        self.names = names_for(self.record, self.profile.id)
        if self._known and self._known.endings:
            self.why, self.endings = self._known, self._known.endings
        else:
            found = await with_endings(self.services, self.record.game, self.line - 1, self.names)
            self.why, self.endings = found


class EndingsScreen(_MistakePage):
    TITLE = "Why"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "watch('drawn')", "Play drawn"),
        Binding("b", "watch('better')", "Play better"),
        Binding("e", "lesson", "Lesson"),
        Binding("up,k", "scroll_pages(-1)"),
        Binding("down,j", "scroll_pages(1)"),
    ]

    def action_watch(self, which: str) -> None:
        self.host.open(BestPlayScreen(self.record, self.line, which, self.why))

    def action_lesson(self) -> None:
        self.host.open(LessonScreen(self.why.lesson))

    @override
    def compose(self) -> ComposeResult:
        def plays(classes: str | None = None) -> list[ActionButton]:
            return [
                ActionButton(
                    self,
                    f"watch({which!r})",
                    narrow=None if self.touch else which.capitalize(),
                    classes=classes,
                )
                for which in ("drawn", "better")
            ]

        yield TopBar(self, *plays("-bare if-footless"))
        yield Scroller(EndingBoards(), Words(id="story"))
        yield ButtonRow(*plays(), ActionButton(self, "lesson"), id="plays")

    def on_mount(self) -> None:
        self.observe(self._show, "window")

    def _show(self) -> None:
        """The boards are as large as the whole story allows. It is cut down only to spare a scroll."""
        width = min(_WIDEST, self.window.width)
        footed = not self.has_class("-short") or width < _WIDTH_OF_FULL_BAR
        self.set_class(not footed, "-footless")
        self.sub_title = "the two endings, with best play" if footed and not self.narrow else None
        rows = self.window.height - self.tap_rows - footed * (self.tap_rows + 1)
        wordings = (a_row_each(self.why.text), *self.why.wordings)
        needs = {words: rows_of(words, width - 2) for words in wordings}
        room = Size(width, rows - needs[wordings[0]] - 1)
        rows -= self.query_one(EndingBoards).show(self.endings, self.names, letters_of(self.record), room)
        story = next((words for words in wordings if needs[words] <= rows), self.why.text)
        self.query_one("#story", Words).show([("\n" * (needs[story] < rows) + story, "$bright")])


class BestPlayScreen(Playback, _MistakePage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "board", "Study")]

    def __init__(self, record: GameRecord, line: int, which: str, why: Why | None = None) -> None:
        super().__init__(record, line, why)
        self.which = which

    async def load(self) -> None:
        await super().load()
        self.ending = self.endings.better if self.which == "better" else self.endings.drawn
        self.line_count = len(self.ending.play)
        self._told = narration(self.ending, self.names, as_played=self.which == "drawn")
        self.title = f"After {line_name(self.record.game.board, self.ending.play[0])}"
        self.shown = 1

    @override
    def paces_to_wait(self) -> int:
        at = self.shown
        if at and self._told[at - 1] == self._told[at]:
            return 1
        return _PACES_TO_READ * (1 + (at == self.ending.reached))

    def action_board(self) -> None:
        played = replace(self.record, game=self.ending.positions[-1])
        self.host.open(AnalysisScreen.of(played, self.line - 1 + self.shown))

    @override
    def compose(self) -> ComposeResult:
        self.stage = Stage(
            self,
            self._position(),
            FittedWords(id="told", classes="below"),
            StepButtons(self, plays=True),
            above=PlayersRow(),
            wide=True,
        )
        yield from (TopBar(self, ActionButton(self, "board", classes="-bare")), self.stage)

    def on_mount(self) -> None:
        self.observe(self._claim_rows, "window")
        self.stage.observe(self._show, "shown")
        self.playing = True

    def _claim_rows(self) -> None:
        self.stage.rows_below = min(self.stage.spare_rows, 4 + 2 * self.touch + self.tap_rows)

    @property
    def _marked(self) -> bool:
        return self.ending.reached <= self.shown < self.line_count

    def _position(self) -> Position:
        marks = marks_of(self.ending) if self._marked else {}
        return Position(self.ending.positions[self.shown], letters_of(self.record), marks=marks)

    def _show(self) -> None:
        game, names = self.ending.positions[self.shown], self.record.names
        self.stage.position = self._position()
        self.query_one(PlayersRow).players = players_of(game, names, letters_of(self.record))
        self.query_one(FittedWords).show_any(*self._narrations())
        status: Text = [("With best play from here", "$muted")]
        if game.over:
            status = final_status(game, names)
        elif self.shown:
            status = line_text(game.board, len(game.lines), game.lines[-1], game.movers[-1], None)
        self.stage.status.show(status)

    def _narrations(self) -> list[Text]:
        """The newest sentence, under as many of those before it as there is room for."""
        told, reached = self._told[: self.shown], self.ending.reached
        if self.shown >= reached:
            told[reached:reached] = on_arrival(self.ending, self.names)
        *earlier, newest = [words for words, _ in groupby(told)] or [""]
        legend: Text = (
            ["\n", *packed(legend_of(self.ending), self.stage.plan.panel.width - 2)] if self._marked else []
        )
        return [
            [
                *((f"{words}\n", "$muted") for words in earlier[start:]),
                (newest, "$bright bold"),
                *spans(legend),
            ]
            for start in range(max(0, len(earlier) - _MOST_TOLD), len(earlier) + 1)
        ]
