"""The list of lessons, and the board on which one is played."""

from functools import partial

from dots_tui.play.learn import progress
from dots_tui.play.learn.lessons import LESSONS
from dots_tui.ui.learn.drill import DrillPage
from dots_tui.ui.screens.scroll_page import ROOMY_HEIGHT, ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Cell, Column

_FIRST_WITH_CHAINS = 2
_SUMMARY_FROM_WIDTH = 70


class LessonsScreen(ScrollPage, inherit_css=False):
    heading = "Lessons"
    COLUMN_WIDTH = 74

    def __init__(self) -> None:
        super().__init__()
        self._done: set[str] = set()

    async def load(self) -> None:
        self._done = await progress.completed(self.services)
        self.focus_id = next((lesson for lesson in LESSONS if lesson.item not in self._done), LESSONS[0]).key

    def resumed(self) -> object:
        return self.load()

    def paint_head(self, column: Column) -> None:
        done = sum(lesson.item in self._done for lesson in LESSONS)
        column.text([("Learn on the board. ", "bright bold"), (f"{done} of {len(LESSONS)} done", "muted")])
        column.gap()

    def paint_body(self, column: Column) -> None:
        for index, lesson in enumerate(LESSONS):
            cells: list[Cell] = [([(str(index + 1), "gold")], 1, "left"), (lesson.title, 0, "left")]
            if column.width >= _SUMMARY_FROM_WIDTH:
                cells.append(([(lesson.summary, "muted")], 39, "left"))
            cells.append(([("done" if lesson.item in self._done else "", "good")], 4, "right"))
            column.row(cells, partial(self._open_lesson, index), lesson.key)
            column.gap(column.canvas.height >= ROOMY_HEIGHT and index < len(LESSONS) - 1)

    def _open_lesson(self, index: int) -> None:
        self.dots.open_page(LessonScreen(index))


class LessonScreen(DrillPage, inherit_css=False):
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

    def onward(self) -> Button:
        if not self._on_last_step:
            return Button("Next", "n", partial(self._turn_to, self._index, self._step + 1))
        if self._index + 1 < len(LESSONS):
            return Button("Next", "n", partial(self._turn_to, self._index + 1, 0))
        return Button("Finish", "n", self.back)

    def paint_title(self, column: Column) -> None:
        steps = len(self.lesson.steps)
        column.heading(self.lesson.title)
        part = f" · step {self._step + 1} of {steps}" if steps > 1 else ""
        column.text(f"Lesson {self._index + 1} of {len(LESSONS)}{part}", "muted")
