"""How the player has come along: ratings over time, the record against each level, and the dearest mistakes."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from dots_tui.destination import Destination
from dots_tui.learn import wording
from dots_tui.learn.ideas import IDEAS
from dots_tui.learn.mistakes import Cost
from dots_tui.learn.progress import Career, career_of
from dots_tui.learn.records import Results
from dots_tui.notation.words import counted
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.learn.lessons import LessonScreen
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, bar
from dots_tui.ui.widgets.rating_graph import RatingGraph
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.words import Heading, Words

_MOST_COSTS = 6
_SIDE_BY_SIDE_FROM = 76


class ProgressScreen(ColumnPage):
    heading = "Progress"
    AUTO_FOCUS = ""

    _career: Career

    def __init__(self) -> None:
        super().__init__()
        self._games = RatingGraph("blue")
        self._puzzles = RatingGraph("teal", "Try a puzzle to get a rating.")
        self._games_title, self._puzzles_title = Heading(), Heading()
        self._levels, self._costs, self._source = Rows(), Rows(), Words(classes="dim")

    async def load(self) -> None:
        self._career = await career_of(self.services)

    @refusable
    async def resumed(self) -> None:
        await self.load()
        self.update_view()

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-paired": self.app.size.width >= _SIDE_BY_SIDE_FROM}

    def compose_body(self) -> ComposeResult:
        with Vertical(id="sheet"), Scroller():
            with Container(id="graphs", classes="pair"):
                if self._career.history:
                    yield Vertical(self._games_title, self._games, classes="section")
                yield Vertical(self._puzzles_title, self._puzzles, classes="section")
            with Container(classes="pair"):
                help_text = Words("  Won-lost-drawn. Pick one to play.", classes="dim")
                yield Vertical(Heading("Against the computer"), self._levels, help_text, classes="section")
                yield Vertical(Heading("What costs you most"), self._costs, self._source, classes="section")

    def on_mount(self) -> None:
        if self.size_classes()["-paired"]:  # In a narrow window, the focus would scroll the graph away.
            self._levels.focus()

    def update_body(self) -> None:
        career = self._career
        self._games_title.show(f"Online rating {career.rating}")
        self._games.show(career.history)
        self._puzzles_title.show(f"Puzzle rating {career.puzzles.rating}")
        self._puzzles.show(career.puzzle_history)
        self._levels.show([self._level_row(*each) for each in career.levels.items()])
        self._costs.show([self._cost_row(cost) for cost in career.costs[:_MOST_COSTS]] or self._no_costs())
        for rows in self._levels, self._costs:
            rows.styles.height = len(rows.rows)
        games = counted(career.games_reviewed, "review")
        self._source.show(f"  From {games}. Pick for a lesson." if career.costs else "")

    @property
    def _list_width(self) -> int:
        width = min(self.app.size.width, 130)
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
        share = bar(cost.boxes / self._career.costs[0].boxes, max(0, self._list_width - 35), "$error")
        shown = share if self._list_width >= 40 else []
        return Row(
            IDEAS[cost.idea].title, [*shown, (wording.boxes(cost.boxes).rjust(10), "")], ("idea", cost.idea)
        )

    def _no_costs(self) -> list[Row]:
        found = (
            "No mistakes in your reviews." if self._career.games_reviewed else "Review a game to find out."
        )
        return [Row([(found, "$muted")])]

    def on_picked(self, event: Picked) -> None:
        kind, name = event.key
        if kind == "idea":
            self.host.open(LessonScreen(IDEAS[name].lesson))
        else:
            self.host.open(routes.page("classic", Destination("classic", opponent=name)))
