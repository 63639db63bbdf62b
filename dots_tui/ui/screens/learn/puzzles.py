"""The puzzle menu, and the board on which puzzles are solved."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.play.learn import progress, puzzles
from dots_tui.play.learn.puzzles import GRADES, IDEAS, Puzzle
from dots_tui.ui.board.view import Position
from dots_tui.ui.screens.learn.drill import DrillPage
from dots_tui.ui.screens.page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text, bar
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked, Row, Rows

_GRADE_STYLES = dict(zip(GRADES, ("$success", "$accent", "$error"), strict=True))
_DAILY = "daily"
_WIDEST_BAR = 30


def _title(theme: str) -> str:
    return theme.replace("bigger-", "bigger ").capitalize()


def _grade_and_size(puzzle: Puzzle) -> list[Span]:
    return [
        (puzzle.grade.capitalize(), _GRADE_STYLES[puzzle.grade]),
        (f" · {puzzle.size.replace('x', '×')}", "$muted"),
    ]


class PuzzlesScreen(ColumnPage):
    heading = "Puzzles"
    AUTO_FOCUS = "Rows"

    def __init__(self) -> None:
        super().__init__()
        self._solved: set[str] = set()
        self._rows, self._preview = Rows(), Preview()

    async def load(self) -> None:
        self._solved = await progress.completed(self.services)

    @refusable
    async def resumed(self) -> None:
        await self.load()
        self.update_view()

    def compose_column(self) -> ComposeResult:
        yield self._rows

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def update_body(self) -> None:
        day = puzzles.today()
        daily = puzzles.daily(day)
        state = (
            ("solved", "$success")
            if daily.item in self._solved
            else (daily.grade, _GRADE_STYLES[daily.grade])
        )
        rows = [
            Row([("Today's puzzle", "$bright bold"), (f"  {day.isoformat()}", "$muted")], [state], _DAILY)
        ]
        for heading, themes in (("By grade", GRADES), ("By idea", IDEAS)):
            rows += [Row(), Row(heading=heading), *map(self._theme_row, themes)]
        if not self.has_class("-short"):
            rows += [Row(), Row([("One or two lines win, and the obvious one loses.", "$muted")])]
        self._rows.show(rows)

    def _theme_row(self, theme: str) -> Row:
        among, width = puzzles.themed(theme), min(_WIDEST_BAR, self.app.size.width - 29)
        done = sum(puzzle.item in self._solved for puzzle in among)
        count = (f"{done}/{len(among)}".rjust(8), "$muted")
        return Row(_title(theme), [*bar(done / len(among), width, "$success"), count], theme)

    def _first_of(self, key: str) -> Puzzle:
        if key == _DAILY:
            return puzzles.daily(puzzles.today())
        return puzzles.next_unsolved(puzzles.themed(key), self._solved)

    def on_picked(self, event: Picked) -> None:
        self.host.open(
            PuzzleScreen()
            if event.key == _DAILY
            else PuzzleScreen(self._first_of(event.key), puzzles.themed(event.key))
        )

    def on_highlighted(self, event: Highlighted) -> None:
        puzzle = self._first_of(event.key)
        self._preview.show(f"Puzzle {puzzle.number}", Position(puzzle.game), _grade_and_size(puzzle))


class PuzzleScreen(DrillPage):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "skip", "Skip")]
    BUTTONS = (*DrillPage.BUTTONS, "skip")

    def __init__(self, puzzle: Puzzle | None = None, among: Sequence[Puzzle] = ()) -> None:
        """Today's, unless another is given. `among` are the puzzles that Next goes on to."""
        super().__init__()
        self.puzzle = puzzle or puzzles.daily(puzzles.today())
        self._among = among or puzzles.themed(self.puzzle.grade)
        self._solved: set[str] = set()

    async def load(self) -> None:
        self._solved = await progress.completed(self.services)
        self._turn_to(self.puzzle)

    def _turn_to(self, puzzle: Puzzle) -> None:
        todays = puzzle is puzzles.daily(puzzles.today())
        self.puzzle, self.heading = (
            puzzle,
            "Today's puzzle" if todays else f"Puzzle {puzzle.number} · {puzzle.grade}",
        )
        self.begin(puzzle.game)

    def offers(self, action: str) -> bool | None:
        return not self.drill.solved if action == "skip" else super().offers(action)

    def action_onward(self) -> None:
        self._turn_to(puzzles.next_unsolved(self._among, self._solved, self.puzzle.number))

    action_skip = action_onward

    def task_text(self) -> str:
        return "Two lines win. Find either." if " " in self.puzzle.wins else "Only one line wins. Find it."

    def moral(self) -> str:
        return self.puzzle.explanation + (" With a hint it does not count as solved." if self.helped else "")

    async def record_solved(self) -> None:
        if not self.helped:
            self._solved.add(self.puzzle.item)
            await progress.complete(self.services, self.puzzle.item)

    def about(self) -> tuple[str, Text]:
        puzzle = self.puzzle
        solved = [(" · ", "$dim"), ("solved", "$success")] if puzzle.item in self._solved else []
        ideas = ", ".join(map(_title, puzzle.ideas)) if self.drill.solved else " "
        return f"Puzzle {puzzle.number}", [*_grade_and_size(puzzle), *solved, (f"\n{ideas}", "$violet")]
