"""The analysis board. At each position it judges the line that was drawn next, beside all the others."""

from functools import partial

from textual.geometry import Offset, Region

from dots_tui.play.learn import wording
from dots_tui.play.learn.analyst import analyse
from dots_tui.play.learn.drill import defence
from dots_tui.play.learn.review import Review, Verdict, final_margins
from dots_tui.play.records import GameRecord
from dots_tui.ui.learn.graph import paint_graph, plot_of, position_at
from dots_tui.ui.learn.overlay import LEGEND_HEIGHT, overlay
from dots_tui.ui.learn.timeline import TimelinePage
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Span, Text, shortened, width_of
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.screens.game import COLOURS, GameScreen
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column

_NAME_WIDTH = 9


class ReviewScreen(TimelinePage, inherit_css=False):
    TITLE = "Review"

    def __init__(self, record: GameRecord) -> None:
        super().__init__(record, len(record.game.lines))
        self.review = Review(record.game)
        # Cut short, two names can look the same.
        self._names = record.names if max(map(width_of, record.names)) <= _NAME_WIDTH else COLOURS[1:]
        self._values, self._chains = True, False
        self._steered = False
        """Once the player has moved through the game, the analysis no longer does."""
        self._analysing = False
        self._plot = Region()

    async def load(self) -> None:
        await super().load()
        self._start()

    def _start(self) -> None:
        self._analysing = True
        self.act(self._analyse)

    async def _analyse(self) -> None:
        services = self.services
        try:
            await analyse(
                services.backend, self.review, self.record.id, services.account.profile.id, self._found
            )
        finally:
            self._analysing = False

    def _found(self, _done: int, _total: int) -> None:
        if not self._steered and (verdict := self.review.decisive):
            self.go(verdict.position)
        self.dots.redraw()

    # Actions.

    def go(self, position: int) -> None:
        self._steered = True
        super().go(position)

    def _next_mistake(self) -> None:
        positions = [verdict.position for verdict in self.review.mistakes]
        self.go(next((position for position in positions if position > self.position), positions[0]))

    def _try_again(self) -> None:
        self._steered = True
        engine, who = self.services.backend.engine, self.services.account.profile.id
        solved = self.position in self.review.verdicts
        seat = self.services.practice(self.game, lambda state: defence(engine, state.game, who, solved))
        self.dots.open_page(GameScreen(seat, f"Try again from line {self.position + 1}"))

    def _toggle_values(self) -> None:
        self._values = not self._values

    def _toggle_chains(self) -> None:
        self._chains = not self._chains

    def buttons(self) -> list[Button]:
        stopped = not (self._analysing or self.review.complete)
        mistakes = Button("Mistake", "m", self._next_mistake, enabled=bool(self.review.mistakes))
        return [
            Button("Analyse", "a", self._start) if stopped else mistakes,
            Button("Try again" if self.panel else "Try", "t", self._try_again, enabled=not self.game.over),
            Button("Values" if self.panel else "Value", "v", self._toggle_values, chosen=self._values),
            Button("Chains", "c", self._toggle_chains, chosen=self._chains),
        ]

    def action_at(self, point: Offset) -> Action | None:
        if self._plot.contains_point(point):
            return partial(self.go, position_at(self._plot, point.x, self.line_count))
        return None

    # The board.

    def update_board(self) -> None:
        super().update_board()
        board, verdict = self.board, self.review.verdicts.get(self.position)
        board.marks = overlay(self.game, self._names).marks if self._chains else {}
        board.labels = self._labels() if self._values else {}
        board.hint = verdict.best[0] if verdict and verdict.loss else None
        # The cursor takes no keys here. It points out the line that is being judged.
        board.read_only = self.position == self.line_count
        if not board.read_only:
            board.point_at(self.record.game.lines[self.position])

    def _labels(self) -> dict[int, Span]:
        analysis = self.review.analyses.get(self.position)
        if analysis is None:
            return {}
        margins = final_margins(self.game, analysis.values)
        if not analysis.exact:
            return {slot: (f"~{_signed(max(-9, min(9, m)))}", "dim") for slot, m in margins.items()}
        tones = {slot: "good" if m > 0 else "text" if m == 0 else "muted" for slot, m in margins.items()}
        return {slot: (_signed(margin), tones[slot]) for slot, margin in margins.items()}

    # Words.

    def status(self) -> Text:
        if self.position == self.line_count:
            return [(wording.result(self.record), "bright bold")]
        verdict = self.review.verdicts.get(self.position)
        line = self._line(self.position)
        if verdict is None:
            return [
                *line,
                (" is too early to judge" if self.position in self.review.analyses else "", "muted"),
            ]
        if not verdict.loss:
            return [*line, (" was best", "good")]
        best = (wording.either(self.game.board, verdict.best, 1), "good bold")
        return [*line, (f" cost {wording.boxes(verdict.boxes_lost)}", "bad"), (" · best ", "muted"), best]

    def _line(self, position: int) -> list[Span]:
        verdict, mover = self.review.verdicts.get(position), self.record.game.movers[position]
        mark = wording.mark(verdict) if verdict else ""
        name = (self.line_at(position) + mark, f"{PLAYER_TONES[mover]} bold")
        return [(f"{position + 1}. ", "muted"), name]

    def _outlook(self) -> Span:
        margin = self.review.margins.get(self.position)
        if margin is None:
            return "Not analysed yet", "muted"
        if self.game.over:
            return "Game over", "muted"
        return wording.outlook(margin, self._names), "text" if margin.exact else "muted"

    def _conclusion(self) -> Span | None:
        if self.review.decisive or self.review.complete:
            return wording.conclusion(self.review, self._names), "bright"
        return None

    # Beside the board, or under it.

    def _paint_graph(self, canvas: Canvas, region: Region) -> None:
        self._plot = plot_of(region)
        paint_graph(canvas, region, self.review, self.position, self.board.letters)

    def _paint_progress(self, canvas: Canvas, region: Region) -> None:
        done, total = len(self.review.analyses), self.review.total
        x = canvas.put(
            region.x, region.y, f"{'Analysing' if self._analysing else 'Stopped at'} {done}/{total} ", "gold"
        )
        filled = (region.right - x) * done // total
        canvas.text(x, region.y, [("─" * (region.right - x - filled), "faint"), ("━" * filled, "gold")])

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        column = Column(canvas, region.x, region.y, region.width)
        self._paint_graph(canvas, column.take(6 if region.height >= 19 else 4))
        if not self.review.complete:
            self._paint_progress(canvas, column.take(1))
        outlook, ink = self._outlook()
        canvas.put(region.x, column.take(1).y, shortened(outlook, region.width), ink)
        if self.review.complete:
            canvas.text(region.x, column.take(1).y, self._key(), "muted")
        column.gap()
        if conclusion := self._conclusion():
            column.text([conclusion])
            column.gap()
        if self._chains:
            column.y = min(column.y, region.bottom - 2 - LEGEND_HEIGHT)
            canvas.fill(Region(region.x, column.y, region.width, LEGEND_HEIGHT + 1), "page")
            overlay(self.game, self._names).paint(column)
            column.gap()
        self._paint_mistakes(column, region.bottom - 2 - column.y)
        self.paint_steps(canvas, Region(region.x, region.bottom - 1, region.width, 1))

    def _key(self) -> str:
        if not self.board.labels:
            return ""
        return f"Numbers: {self._names[self.game.turn - 1]}'s margin"

    def _paint_mistakes(self, column: Column, rows: int) -> None:
        mistakes = self.review.mistakes
        nearest = sum(verdict.position < self.position for verdict in mistakes)
        top = max(0, min(nearest - rows // 2, len(mistakes) - rows))
        for verdict in mistakes[top : top + max(0, rows)]:
            self._paint_mistake(column, verdict)

    def _paint_mistake(self, column: Column, verdict: Verdict) -> None:
        region, canvas = column.take(1), column.canvas
        canvas.target(region, partial(self.go, verdict.position))
        if verdict.position == self.position:
            canvas.fill(region, "raised")
            canvas.put(region.x, region.y, "›", "gold bold")
        line, cost = self._line(verdict.position), f"−{wording.boxes(verdict.boxes_lost)} "
        canvas.text(region.x + 6 - width_of(line[:1]), region.y, line)
        canvas.text(
            region.x, region.y, cost, "bad" if verdict.changes_result else "muted", region.width, "right"
        )

    def rows_below(self, width: int) -> int:
        return 4

    def paint_below(self, canvas: Canvas, region: Region) -> None:
        column = Column(canvas, region.x, region.y, region.width)
        row, verdict = column.take(1), self.review.decisive
        if self._chains:
            canvas.text(
                row.x, row.y, overlay(self.game, self._names).summary, width=row.width, align="center"
            )
        elif not self.review.complete:
            self._paint_progress(canvas, row)
        elif verdict and verdict.position == self.position:
            text = f"This line {wording.deed(self.review, verdict)}"
            canvas.text(row.x, row.y, text, "bright bold", row.width, "center")
        elif not verdict and self.position == self.line_count:
            start = self.review.exact_from
            text = f"Decided before line {start + 1}" if start else "No line changed the result"
            canvas.text(
                row.x, row.y, text if self.game.over else [self._outlook()], "text", row.width, "center"
            )
        else:
            canvas.text(row.x, row.y, [self._outlook()], width=row.width, align="center")
        self._paint_graph(canvas, column.take(2))
        self.paint_steps(canvas, column.take(1))


def _signed(margin: int) -> str:
    return f"{margin:+}" if margin else "0"
