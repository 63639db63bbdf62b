"""How the player has come along: ratings over time, the record against each level, and the dearest mistakes."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.reactive import var
from typing_extensions import override

from dots_tui.destination import Destination
from dots_tui.learn import wording
from dots_tui.learn.ideas import IDEAS
from dots_tui.learn.mistakes import Cost
from dots_tui.learn.progress import Career, career_of
from dots_tui.learn.records import Results
from dots_tui.notation.words import counted
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.page import Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller
from dots_tui.ui.text import Span, bar
from dots_tui.ui.widgets.rating_graph import RatingGraph
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Heading, Words

_MOST_COSTS = 6
_SIDE_BY_SIDE_FROM = 76


class RatingSection(Vertical):
    def __init__(self, tone: str, when_empty: str = "", *, id: str) -> None:
        self._title, self._graph = Heading(), RatingGraph(tone, when_empty)
        super().__init__(self._title, self._graph, id=id, classes="section")

    def show(self, title: str, history: Sequence[tuple[float, int]]) -> None:
        self._title.show(title)
        self._graph.history = history


class ProgressScreen(Page):
    TITLE = "Progress"
    AUTO_FOCUS = ""

    career: var[Career] = loaded()

    async def load(self) -> None:
        self.career = await career_of(self.services)

    def resumed(self) -> None:
        self.attempt(self.load)

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-paired": self.app.size.width >= _SIDE_BY_SIDE_FROM}

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Vertical(id="sheet"), Scroller():
            with Container(id="graphs", classes="pair"):
                if self.career.history:
                    yield RatingSection("blue", id="online")
                yield RatingSection("teal", "Try a puzzle to get a rating.", id="puzzles")
            with Container(classes="pair"):
                with Vertical(classes="section"):
                    yield from (Heading("Against the computer"), Rows(id="levels"))
                    yield Words("  Won-lost-drawn. Pick one to play.", classes="dim")
                with Vertical(classes="section"):
                    yield from (Heading("What costs you most"), Rows())
                    yield Words(id="source", classes="dim")

    def on_mount(self) -> None:
        self.observe(self._show_ratings, "career")
        self.observe(self._show_lists, "career", "window")
        if self.has_class("-paired"):  # In a narrow window, the focus would scroll the graph away.
            self.query_one("#levels").focus()

    def _show_ratings(self) -> None:
        career = self.career
        for online in self.query("#online").results(RatingSection):
            online.show(f"Online rating {career.rating}", career.history)
        puzzles = self.query_one("#puzzles", RatingSection)
        puzzles.show(f"Puzzle rating {career.puzzles.rating}", career.puzzle_history)

    def _show_lists(self) -> None:
        career, (levels, costs) = self.career, self.query(Rows)
        levels.show([self._level_row(*each) for each in career.levels.items()])
        costs.show([self._cost_row(cost) for cost in career.costs[:_MOST_COSTS]] or self._no_costs())
        for rows in levels, costs:
            rows.styles.height = sum(1 if row.key is None else self.tap_rows for row in rows.rows)
        source = f"  From {counted(career.games_reviewed, 'review')}. Pick for a lesson."
        self.query_one("#source", Words).show(source if career.costs else "")

    @property
    def _list_width(self) -> int:
        width = min(self.window.width, 130)
        return (width // 2 if self.has_class("-paired") else width) - 3

    def _level_row(self, level: str, results: Results) -> Row:
        width, shares = max(0, self._list_width - 23), list[Span]()
        if results.games:
            won, not_lost = (
                round(width * n / results.games) for n in (results.wins, results.wins + results.draws)
            )
            shares = [
                ("━" * won, "$success"),
                ("═" * (not_lost - won), "$muted"),
                ("─" * (width - not_lost), "$error"),
            ]
        record = f"{results.wins}-{results.losses}-{results.draws}" if results.games else "not played"
        right = [*shares, (record.rjust(11), "" if results.games else "$dim")]
        return Row(level.capitalize(), right, ("level", level))

    def _cost_row(self, cost: Cost) -> Row:
        share = bar(cost.boxes / self.career.costs[0].boxes, max(0, self._list_width - 35), "$error")
        shown = share if self._list_width >= 40 else []
        return Row(
            IDEAS[cost.idea].title, [*shown, (wording.boxes(cost.boxes).rjust(10), "")], ("idea", cost.idea)
        )

    def _no_costs(self) -> list[Row]:
        found = "No mistakes in your reviews." if self.career.games_reviewed else "Review a game to find out."
        return [Row([(found, "$muted")])]

    def on_picked(self, event: Picked) -> None:
        kind, name = event.key
        if kind == "idea":
            self.host.open(LessonScreen(IDEAS[name].lesson))
        else:
            self.host.open(routes.page("classic", Destination("classic", opponent=name)))
