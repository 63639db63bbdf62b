"""The puzzle menu, and the board on which puzzles are solved."""

from collections.abc import Sequence
from functools import partial

from dots_tui.play.learn import progress, puzzles
from dots_tui.play.learn.puzzles import GRADES, IDEAS, Puzzle
from dots_tui.ui.learn.drill import DrillPage
from dots_tui.ui.paint.text import Text
from dots_tui.ui.screens.scroll_page import ROOMY_HEIGHT, ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Cell, Column

_GRADE_TONES = dict(zip(GRADES, ("good", "gold", "bad"), strict=True))


def _title(theme: str) -> str:
    return theme.replace("bigger-", "bigger ").capitalize()


def _bar(done: int, total: int, width: int) -> Text:
    filled = -(-width * done // total)
    return [("━" * filled, "good"), ("─" * (width - filled), "faint")]


class PuzzlesScreen(ScrollPage, inherit_css=False):
    heading = "Puzzles"
    COLUMN_WIDTH = 56

    def __init__(self) -> None:
        super().__init__()
        self._solved: set[str] = set()
        self.focus_id = "daily"

    async def load(self) -> None:
        self._solved = await progress.completed(self.services)

    def resumed(self) -> object:
        return self.load()

    def paint_body(self, column: Column) -> None:
        day, roomy = puzzles.today(), column.canvas.height >= ROOMY_HEIGHT
        daily = puzzles.daily(day)
        state = ("solved", "good") if daily.item in self._solved else (daily.grade, _GRADE_TONES[daily.grade])
        title = [("Today's puzzle", "bright bold"), (f"  {day.isoformat()}", "muted")]
        column.row([(title, 0, "left"), ([state], 6, "right")], self._open_daily, "daily", "panel")
        for heading, themes in (("By grade", GRADES), ("By idea", IDEAS)):
            column.gap()
            column.heading(heading)
            for theme in themes:
                self._paint_theme(column, theme)
        if roomy:
            column.gap()
            column.text("In each, one or two lines win and the obvious one loses.", "muted")

    def _paint_theme(self, column: Column, theme: str) -> None:
        among, width = puzzles.themed(theme), column.width - 25
        done = sum(puzzle.item in self._solved for puzzle in among)
        cells: list[Cell] = [
            (_title(theme), 0, "left"),
            (_bar(done, len(among), width), width, "left"),
            ([(f"{done}/{len(among)}", "muted")], 7, "right"),
        ]
        column.row(cells, partial(self._open_theme, among), theme)

    def _open_daily(self) -> None:
        self.dots.open_page(PuzzleScreen.daily())

    def _open_theme(self, among: Sequence[Puzzle]) -> None:
        self.dots.open_page(PuzzleScreen(puzzles.next_unsolved(among, self._solved), among))


class PuzzleScreen(DrillPage, inherit_css=False):
    def __init__(self, puzzle: Puzzle, among: Sequence[Puzzle]) -> None:
        """`among` are the puzzles that Next goes on to."""
        super().__init__()
        self.puzzle, self._among = puzzle, among
        self._solved: set[str] = set()

    @classmethod
    def daily(cls) -> "PuzzleScreen":
        puzzle = puzzles.daily(puzzles.today())
        return cls(puzzle, puzzles.themed(puzzle.grade))

    async def load(self) -> None:
        self._solved = await progress.completed(self.services)
        self._turn_to(self.puzzle)

    def _turn_to(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.heading = (
            "Today's puzzle"
            if puzzle is puzzles.daily(puzzles.today())
            else f"Puzzle {puzzle.number} · {puzzle.grade}"
        )
        self.begin(puzzle.game)

    def _next(self) -> None:
        self._turn_to(puzzles.next_unsolved(self._among, self._solved, self.puzzle.number))

    def task_text(self) -> str:
        return "Two lines win. Find either." if " " in self.puzzle.wins else "Only one line wins. Find it."

    def moral(self) -> str:
        return self.puzzle.explanation + (" With a hint it does not count as solved." if self.helped else "")

    async def record_solved(self) -> None:
        if not self.helped:
            self._solved.add(self.puzzle.item)
            await progress.complete(self.services, self.puzzle.item)

    def onward(self) -> Button:
        return Button("Next", "n", self._next)

    def buttons(self) -> list[Button]:
        return super().buttons() + ([] if self.drill.solved else [Button("Skip", "s", self._next)])

    def paint_title(self, column: Column) -> None:
        puzzle = self.puzzle
        column.heading(f"Puzzle {puzzle.number}")
        solved = [(" · ", "dim"), ("solved", "good")] if puzzle.item in self._solved else []
        column.text(
            [
                (puzzle.grade.capitalize(), _GRADE_TONES[puzzle.grade]),
                (f" · {puzzle.size.replace('x', '×')}", "muted"),
                *solved,
            ]
        )
        column.text(", ".join(map(_title, puzzle.ideas)) if self.drill.solved else "", "violet")
