"""A game's lines, five to a row."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.reactive import reactive, var
from textual.strip import Strip
from typing_extensions import override

from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, player_style, strip_of
from dots_tui.ui.widgets.kept_lines import Steady

_ACROSS, _CELL_WIDTH, _NUMBER_WIDTH = 5, 5, 3


class LineList(Steady):
    """It marks the last line that is on the board, and keeps that in view."""

    game: var[Game] = var(None, init=False)  # type: ignore[arg-type]
    shown = reactive(0)

    @dataclass
    class Tapped(Message):
        line_count: int

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.set_reactive(LineList.game, game)

    @property
    def _rows(self) -> range:
        rows, height = -(-len(self.game.lines) // _ACROSS), self.size.height
        top = max(0, min((self.shown - 1) // _ACROSS - height // 2, rows - height))
        return range(top, min(rows, top + height))

    @override
    def render_line(self, y: int) -> Strip:
        rows, ground = self._rows, self.visual_style.rich_style
        row = strip_of(self._row(rows[y] * _ACROSS) if y < len(rows) else [])
        return row.apply_style(ground).crop_extend(0, self.size.width, ground)

    def _row(self, first: int) -> list[Span]:
        game, row = self.game, [(f"{first + 1:{_NUMBER_WIDTH}}", "$dim")]
        for index in range(first, min(first + _ACROSS, len(game.lines))):
            style = self._mark() if index + 1 == self.shown else player_style(game.movers[index])
            row.append((f" {line_name(game.board, game.lines[index]):4}", style))
        return row

    def _mark(self) -> str:
        return "$on-cursor on $cursor bold"

    def on_click(self, event: events.Click) -> None:
        place = (event.x - _NUMBER_WIDTH) // _CELL_WIDTH
        too_fine = host_of(self).abilities.touch
        if 0 <= place < _ACROSS and event.y < len(self._rows) and not too_fine:
            self.post_message(self.Tapped(self._rows[event.y] * _ACROSS + place + 1))


class LinesSoFar(LineList):
    """Of a game that is still going on."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.set_reactive(LineList.shown, len(game.lines))

    def watch_game(self, before: Game, game: Game) -> None:
        """One more line repaints only the last rows, unless the list scrolls."""
        self.set_reactive(LineList.shown, len(game.lines))
        rows, marked = self._rows, (len(before.lines) - 1) // _ACROSS
        one_more = game.lines[:-1] == before.lines and marked in rows
        if one_more and (rows.start == 0 or marked == rows[-1]):
            self.refresh(Region(0, marked - rows.start, self.size.width, rows.stop - marked))
        else:
            self.refresh()

    def _mark(self) -> str:
        """Quietly: the cursor's colour belongs to the board."""
        return f"{player_style(self.game.movers[-1])} on $panel bold"
