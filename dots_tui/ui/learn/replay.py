"""A finished game, line by line."""

import asyncio
from functools import partial

from textual.geometry import Region

from dots_tui.notation.words import day
from dots_tui.play.learn import wording
from dots_tui.play.records import GameRecord
from dots_tui.ui.learn.review import ReviewScreen
from dots_tui.ui.learn.timeline import TimelinePage
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column

_LEAST_SECONDS = 0.2
_CELL_WIDTH, _NUMBER_WIDTH = 5, 3


class ReplayScreen(TimelinePage, inherit_css=False):
    TITLE = "Replay"

    def __init__(self, record: GameRecord) -> None:
        super().__init__(record)
        self._playing: asyncio.Task[None] | None = None

    def go(self, position: int) -> None:
        self._pause()
        super().go(position)

    def _pause(self) -> None:
        if self._playing:
            self._playing.cancel()
        self._playing = None

    def _play_or_pause(self) -> None:
        if self._playing:
            return self._pause()
        self.go(self.position + 1 if self.position < self.line_count else 0)
        self._playing = self.act(self._play)
        return None

    async def _play(self) -> None:
        while self.position < self.line_count:
            await asyncio.sleep(max(_LEAST_SECONDS, self.services.pace()))
            super().go(self.position + 1)
            self.dots.redraw()
        self._playing = None

    def _review(self) -> None:
        self._pause()
        self.dots.open_page(ReviewScreen(self.record))

    def buttons(self) -> list[Button]:
        play = Button("Pause" if self._playing else "Play", "p", self._play_or_pause)
        return [play, Button("Review", "r", self._review)]

    def action_for(self, key: str) -> Action | None:
        return self._play_or_pause if key in ("enter", " ") else super().action_for(key)

    def status(self) -> Text:
        count = (f"Line {self.position} of {self.line_count}", "muted")
        if self.position == self.line_count:
            return [(wording.result(self.record), "bright bold")]
        if not self.position:
            return [count]
        return [count, "  ", (self.line_at(self.position - 1), f"{PLAYER_TONES[self.game.movers[-1]]} bold")]

    def rows_below(self, width: int) -> int:
        return 2

    def paint_below(self, canvas: Canvas, region: Region) -> None:
        self.paint_steps(canvas, region)

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        column, record = Column(canvas, region.x, region.y, region.width), self.record
        column.text(wording.result(record), "bright bold")
        when = "" if record.finished_at is None else f" · {day(record.finished_at)}"
        column.text(f"{wording.occasion(record)}{when}", "muted")
        if record.id:
            command = "dots" if self.services.account.local else "ssh HOST"
            column.text([("Save: ", "muted"), (f"{command} export {record.id}", "teal")])
        column.gap()
        self._paint_lines(canvas, column.take(region.bottom - column.y - 2))
        self.paint_steps(canvas, Region(region.x, region.bottom - 1, region.width, 1))

    def _paint_lines(self, canvas: Canvas, region: Region) -> None:
        """The game's lines as a table that keeps the newest in view."""
        across = 5
        rows = -(-self.line_count // across)
        top = max(0, min((self.position - 1) // across - region.height // 2, rows - region.height))
        for index in range(top * across, min(self.line_count, (top + region.height) * across)):
            row, place = divmod(index, across)
            x, y = region.x + _NUMBER_WIDTH + place * _CELL_WIDTH, region.y + row - top
            if not place:
                canvas.put(region.x, y, f"{index + 1:{_NUMBER_WIDTH}}", "dim")
            ink, ground = PLAYER_TONES[self.record.game.movers[index]], None
            if index + 1 == self.position:
                ink, ground = "on_cursor bold", "cursor"
            canvas.put(x, y, f" {self.line_at(index):4}", ink, ground)
            canvas.target(Region(x, y, _CELL_WIDTH, 1), partial(self.go, index + 1))
