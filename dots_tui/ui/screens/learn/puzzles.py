"""The puzzle menu, and the board on which puzzles are solved."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.learn import mistakes, puzzles, trainer
from dots_tui.learn.drill import Drill
from dots_tui.learn.puzzles import GRADES, IDEAS, Puzzle, puzzle_to_share
from dots_tui.learn.trainer import PuzzleProgress
from dots_tui.notation.words import counted
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.share_line import ShareLineCard
from dots_tui.ui.screens.learn.drill import SKIP, Brief, DrillPage
from dots_tui.ui.screens.learn.mistakes import MistakeScreen
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.learn.rush import RushScreen
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.text import Span, bar
from dots_tui.ui.widgets.figures import Figure, Figures
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Picked, Row, Rows

_GRADE_STYLES = dict(zip(GRADES, ("$success", "$accent", "$error"), strict=True))
_NEXT, _DAILY = "next", "daily"
_OTHER_PAGES = {"rush": RushScreen, "mistakes": MistakeScreen, "progress": ProgressScreen}
_WIDEST_BAR = 30


def _title(theme: str) -> str:
    return theme.replace("bigger-", "bigger ").capitalize()


def _grade_and_size(puzzle: Puzzle) -> list[Span]:
    return [
        (puzzle.grade.capitalize(), _GRADE_STYLES[puzzle.grade]),
        (f" · {puzzle.size.replace('x', '×')}", "$muted"),
    ]


def _among(key: str) -> Sequence[Puzzle]:
    return puzzles.all_puzzles() if key == _NEXT else puzzles.themed(key)


class PuzzlesScreen(Page):
    TITLE = "Puzzles"
    AUTO_FOCUS = "Rows"

    progress: var[PuzzleProgress] = loaded()
    to_correct: var[int] = loaded()

    async def load(self) -> None:
        self.progress = await trainer.puzzle_progress(self.services)
        self.to_correct = len(mistakes.to_correct(await mistakes.mistakes_of(self.services)))

    def resumed(self) -> None:
        self.attempt(self.load)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        yield Body(Figures(), Rows(), aside=Preview())

    def on_mount(self) -> None:
        self.observe(self._list, "progress", "to_correct", "window")
        self.observe(self._show_figures, "progress")
        self.observe(self._preview, "progress")

    def _show_figures(self) -> None:
        progress = self.progress
        self.query_one(Figures).figures = [
            Figure("Rating", str(progress.rating), "$teal"),
            Figure(
                "In a row", counted(progress.days, "day"), "$success" if progress.solved_today else "$muted"
            ),
            Figure("Best rush", str(progress.best_rush), "$accent"),
        ]

    def _list(self) -> None:
        daily = puzzles.daily(puzzles.today())
        solved = self.progress.has_solved(daily)
        state = ("solved", "$success") if solved else (daily.grade, _GRADE_STYLES[daily.grade])
        waiting = (f"{self.to_correct} to go", "$accent") if self.to_correct else ("none", "$muted")
        rows = [
            Row(),
            Row([("Next puzzle", "$bright bold")], [("at your level", "$muted")], _NEXT),
            Row("Today's puzzle", [state], _DAILY),
            Row("Rush", [("three minutes", "$muted")], "rush"),
            Row("Learn from my mistakes", [waiting], "mistakes"),
            Row("My progress", "", "progress"),
        ]
        for heading, themes in (("By grade", GRADES), ("By idea", IDEAS)):
            rows += [Row()] * self.has_class("-large") + [Row(heading=heading), *map(self._theme_row, themes)]
        self.query_one(Rows).show(rows)

    def _theme_row(self, theme: str) -> Row:
        among, width = puzzles.themed(theme), min(_WIDEST_BAR, self.window.width - 29)
        done = sum(map(self.progress.has_solved, among))
        count = (f"{done}/{len(among)}".rjust(8), "$muted")
        return Row(_title(theme), [*bar(done / len(among), width, "$success"), count], theme)

    def on_picked(self, event: Picked) -> None:
        if event.key in _OTHER_PAGES:
            self.host.open(_OTHER_PAGES[event.key]())
        else:
            self.host.open(PuzzleScreen() if event.key == _DAILY else PuzzleScreen(_among(event.key)))

    def _preview(self) -> None:
        preview, key = self.query_one(Preview), str(self.query_one(Rows).key or _NEXT)
        if key in _OTHER_PAGES:
            preview.clear()
        else:
            puzzle = puzzles.daily(puzzles.today()) if key == _DAILY else self.progress.choose(_among(key))
            preview.show(f"Puzzle {puzzle.number}", Position(puzzle.game), _grade_and_size(puzzle))

    on_highlighted = _preview


class PuzzleScreen(DrillPage):
    BINDINGS: ClassVar[list[BindingType]] = [SKIP, Binding("y", "share", "Share")]
    BUTTONS = (*DrillPage.BUTTONS, "skip", "share")

    puzzle: Puzzle
    _progress: PuzzleProgress

    def __init__(self, among: Sequence[Puzzle] = (), first: Puzzle | None = None) -> None:
        """With none to choose among, it begins with `first` or today's, and goes on to any."""
        super().__init__()
        self._among, self._first = among, first
        self._shown: list[Puzzle] = []
        self._change: int | None = None

    async def load(self) -> None:
        self._progress = await trainer.puzzle_progress(self.services)
        first = self._progress.choose(self._among) if self._among else self._first
        self._turn_to(first or puzzles.daily(puzzles.today()))

    def _turn_to(self, puzzle: Puzzle) -> None:
        self.todays = puzzle is puzzles.daily(puzzles.today())
        self.title = "Today's puzzle" if self.todays else f"Puzzle {puzzle.number} · {puzzle.grade}"
        self.puzzle, self._change = puzzle, None
        self._count_solvers()
        self._shown = [*(each for each in self._shown if each is not puzzle), puzzle]
        self.begin(Drill(self.services.backend.engine, puzzle.game, self.services.account.profile.id))

    def action_onward(self) -> None:
        self._turn_to(self._progress.choose(self._among or puzzles.all_puzzles(), self._shown))

    async def record(self) -> None:
        puzzle = self.puzzle
        self._progress, change = await trainer.record(self.services, puzzle, self.drill)
        if change is not None and puzzle is self.puzzle:
            self._change = change
        self._count_solvers()

    def _count_solvers(self) -> None:
        solvers = self._progress.solvers if self.todays and self.services.online else 0
        self.sub_title = f"{solvers} solved it" * bool(solvers)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        done = self.todays and self.drill.solved and self._progress.has_solved(self.puzzle)
        return (action != "share" or done) and super().check_action(action, parameters)

    def action_share(self) -> None:
        at_once, way_there = (self._change or 0) > 0, self.services.way_to("puzzle")
        line = puzzle_to_share(self.puzzle, puzzles.today(), at_once, self._progress.days, way_there)
        self.app.push_screen(ShareLineCard(line))

    def hint_price(self) -> str:
        if points := self._progress.points_at_stake(self.puzzle):
            return f"It costs {counted(points, 'rating point')}, and the puzzle will not count as solved."
        return "" if self._progress.has_solved(self.puzzle) else "The puzzle will not count as solved."

    def brief(self) -> Brief:
        puzzle, progress, rating = self.puzzle, self._progress, self._rating_change()
        about = [
            *_grade_and_size(puzzle),
            (f" · rated {puzzle.rating}" * (not progress.is_new(puzzle)), "$muted"),
        ]
        if self.drill.solved:
            last = (", ".join(map(_title, puzzle.ideas)), "$violet")
        else:
            last = ("Solved before" if progress.has_solved(puzzle) else " ", "$success")
        task = "Two lines win. Find either." if " " in puzzle.wins else "Only one line wins. Find it."
        moral = puzzle.explanation + " With a hint it is not solved." * self.drill.helped
        return Brief(f"Puzzle {puzzle.number}", [*about, "\n", *rating, last], task, moral, rating)

    def _rating_change(self) -> list[Span]:
        if self._change is None and not self._progress.is_new(self.puzzle):
            return [("Tried before: not rated\n", "$muted")]
        row = [("Your rating ", "$muted"), (str(self._progress.rating), "$teal bold")]
        if self._change is not None:
            row.append((f" {self._change:+}", "$error bold" if self._change < 0 else "$success bold"))
        return [*row, ("\n", "")]
