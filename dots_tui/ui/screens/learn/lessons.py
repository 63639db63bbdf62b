"""The list of lessons, and the board on which one is played."""

from textual.app import ComposeResult

from dots_tui.play.learn import progress
from dots_tui.play.learn.lessons import LESSONS
from dots_tui.ui.board.view import Position
from dots_tui.ui.screens.learn.drill import DrillPage
from dots_tui.ui.screens.page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked, Row, Rows
from dots_tui.ui.widgets.words import Words

_FIRST_WITH_CHAINS = 2
_SUMMARY_FROM_WIDTH = 76


class LessonsScreen(ColumnPage):
    heading = "Lessons"
    AUTO_FOCUS = "Rows"

    def __init__(self) -> None:
        super().__init__()
        self._done: set[str] = set()
        self._next: int | None = None
        self._lead, self._rows, self._preview = Words(id="lead"), Rows(), Preview()

    async def load(self) -> None:
        self._done = await progress.completed(self.services)
        self._next = next((index for index, lesson in enumerate(LESSONS) if lesson.item not in self._done), 0)

    @refusable
    async def resumed(self) -> None:
        await self.load()
        self.update_view()

    def compose_column(self) -> ComposeResult:
        yield from (self._lead, self._rows)

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def update_body(self) -> None:
        done = sum(lesson.item in self._done for lesson in LESSONS)
        self._lead.show([("Learn on the board. ", "$bright bold"), f"{done} of {len(LESSONS)} done"])
        rows = []
        for index, lesson in enumerate(LESSONS):
            summary = lesson.summary if self.app.size.width >= _SUMMARY_FROM_WIDTH else ""
            left = [
                (f"{index + 1} ", "$accent"),
                (f"{lesson.title:24} " if summary else lesson.title, ""),
                (summary, "$muted"),
            ]
            rows.append(Row(left, [("done" * (lesson.item in self._done), "$success")], index))
            rows += [] if self.has_class("-short") else [Row()]
        self._rows.show(rows, self._next)
        self._next = None

    def on_picked(self, event: Picked) -> None:
        self.host.open(LessonScreen(event.key))

    def on_highlighted(self, event: Highlighted) -> None:
        lesson = LESSONS[event.key]
        self._preview.show(lesson.title, Position(lesson.steps[0].game), [(lesson.summary, "$muted")])


class LessonScreen(DrillPage):
    def __init__(self, index: int) -> None:
        super().__init__()
        self._index, self._step = index, 0

    async def load(self) -> None:
        self._turn_to(self._index, 0)

    def _turn_to(self, index: int, step: int) -> None:
        self._index, self._step, self.lesson = index, step, LESSONS[index]
        self.heading, self.chains = self.lesson.title, index >= _FIRST_WITH_CHAINS
        self.begin(self.lesson.steps[step].game, best_only=True)

    @property
    def _on_last_step(self) -> bool:
        return self._step == len(self.lesson.steps) - 1

    def task_text(self) -> str:
        return self.lesson.steps[self._step].task

    def moral(self) -> str:
        return self.lesson.steps[self._step].moral

    async def record_solved(self) -> None:
        if self._on_last_step:
            await progress.complete(self.services, self.lesson.item)

    def action_onward(self) -> None:
        if not self._on_last_step:
            self._turn_to(self._index, self._step + 1)
        elif self._index + 1 < len(LESSONS):
            self._turn_to(self._index + 1, 0)
        else:
            self.action_back()

    def about(self) -> tuple[str, Text]:
        steps = len(self.lesson.steps)
        part = f" · step {self._step + 1} of {steps}" if steps > 1 else ""
        return self.lesson.title, [(f"Lesson {self._index + 1} of {len(LESSONS)}{part}", "$muted")]
