"""A finished game that can be stepped through: what replay and review share."""

from functools import partial

from textual.geometry import Region

from dots_tui.errors import Refused
from dots_tui.notation import line_name
from dots_tui.play.records import GameRecord
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.players import Player, paint_players_row

_STEPS = {"h": -1, "l": 1, "wheelup": -1, "wheeldown": 1, "pageup": -10, "pagedown": 10}


class TimelinePage(BoardPage, inherit_css=False):
    TITLE = ""

    def __init__(self, record: GameRecord, position: int = 0) -> None:
        super().__init__()
        self.record, self.line_count = record, len(record.game.lines)
        self.heading = f"{self.TITLE} · ID {record.id}" if record.id else self.TITLE
        self.position, self.game = position, record.game.after(position)
        self.board.read_only = True
        if record.kind == "streak":
            self.board.letters = ("A", "P")

    async def load(self) -> None:
        if not self.record.over:
            raise Refused("game-in-progress", "That game has not ended yet.")

    def go(self, position: int) -> None:
        self.position = max(0, min(self.line_count, position))
        self.game = self.record.game.after(self.position)

    def step(self, lines: int) -> None:
        self.go(self.position + lines)

    def line_at(self, position: int) -> str:
        return line_name(self.game.board, self.record.game.lines[position])

    def action_for(self, key: str) -> Action | None:
        if key in _STEPS:
            return partial(self.step, _STEPS[key])
        ends = dict.fromkeys(("home", "k"), 0) | dict.fromkeys(("end", "j"), self.line_count)
        return partial(self.go, ends[key]) if key in ends else None

    def update_board(self) -> None:
        self.board.game = self.game

    def rows_above(self) -> int:
        return 1

    def paint_above(self, canvas: Canvas, region: Region) -> None:
        game, names, letters = self.game, self.record.names, self.board.letters
        first, second = (
            Player(i + 1, names[i], letters[i], game.score[i], game.turn == i + 1 and not game.over)
            for i in (0, 1)
        )
        paint_players_row(canvas, region, first, second)

    def paint_steps(self, canvas: Canvas, region: Region) -> None:
        """The row of buttons that move through the game, as wide as they can be for fingers."""
        back, on = self.position > 0, self.position < self.line_count
        first = Button("Start", "up", partial(self.go, 0), enabled=back)
        last = Button("End", "down", partial(self.go, self.line_count), enabled=on)
        width = (region.width - first.width - last.width - 3) // 2
        x = first.paint(canvas, region.x, region.y, focusable=False) + 1
        for key, lines, enabled in (("left", -1, back), ("right", 1, on)):
            button = Button("", key, partial(self.step, lines), enabled=enabled)
            place = Region(x, region.y, width if lines < 0 else region.right - last.width - 1 - x, 1)
            canvas.fill(place, "raised")
            canvas.target(place, button.action)
            button.paint(canvas, x + (place.width - button.width) // 2, region.y, focusable=False)
            x = place.right + 1
        last.paint(canvas, x, region.y, focusable=False)
