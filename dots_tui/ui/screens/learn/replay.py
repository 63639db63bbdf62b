"""A finished game, line by line."""

import asyncio
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.notation import line_name
from dots_tui.notation.words import day
from dots_tui.play.learn import wording
from dots_tui.play.records import GameRecord
from dots_tui.rules import Game
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.screens.learn.timeline import LEAST_SECONDS_A_LINE, TimelinePage
from dots_tui.ui.text import Span, Text, content, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.words import Words

_ACROSS, _CELL_WIDTH, _NUMBER_WIDTH = 5, 5, 3


class LineList(Widget, inherit_css=False):
    """The game's lines, five to a row, with the newest kept in view."""

    shown = reactive(0)

    @dataclass
    class Tapped(Message):
        line_count: int

    def __init__(self, game: Game) -> None:
        super().__init__()
        self._game = game

    @property
    def _rows(self) -> range:
        rows, height = -(-len(self._game.lines) // _ACROSS), self.size.height
        top = max(0, min((self.shown - 1) // _ACROSS - height // 2, rows - height))
        return range(top, min(rows, top + height))

    @override
    def render(self) -> Content:
        return Content("\n").join(content(self._row(row * _ACROSS)) for row in self._rows)

    def _row(self, first: int) -> list[Span]:
        game, row = self._game, [(f"{first + 1:{_NUMBER_WIDTH}}", "$dim")]
        for index in range(first, min(first + _ACROSS, len(game.lines))):
            style = (
                "$on-cursor on $cursor bold" if index + 1 == self.shown else player_style(game.movers[index])
            )
            row.append((f" {line_name(game.board, game.lines[index]):4}", style))
        return row

    def on_click(self, event: events.Click) -> None:
        place = (event.x - _NUMBER_WIDTH) // _CELL_WIDTH
        if 0 <= place < _ACROSS and event.y < len(self._rows):
            self.post_message(self.Tapped(self._rows[event.y] * _ACROSS + place + 1))


class ReplayScreen(TimelinePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,enter,space", "play", "Play"),
        Binding("p,enter,space", "pause", "Pause"),
        Binding("r", "review", "Review"),
        Binding("a", "board", "Board"),
        COPY,
    ]

    def __init__(self, record: GameRecord) -> None:
        super().__init__("Replay", record)
        self._playing = False
        self._lines, self._export = LineList(record.game), CopyRow(what="export command", key=COPY.key)

    def go(self, line_count: int) -> None:
        self.action_pause()
        super().go(line_count)

    def offers(self, action: str) -> bool | None:
        return {"play": not self._playing, "pause": self._playing}.get(action, super().offers(action))

    def action_play(self) -> None:
        self._playing = True
        super().go(self.shown + 1 if self.shown < self.line_count else 0)
        self.attempt(self._play, "playing")

    async def _play(self) -> None:
        while self.shown < self.line_count:
            await asyncio.sleep(max(LEAST_SECONDS_A_LINE, self.services.pace()))
            super().go(self.shown + 1)
        self.action_pause()

    def action_pause(self) -> None:
        if self._playing:
            self._playing = False
            self.workers.cancel_group(self, "playing")
            self.update_view()

    def action_review(self) -> None:
        self.action_pause()
        self.host.open(ReviewScreen(self.record))

    def action_board(self) -> None:
        self.action_pause()
        self.host.open(AnalysisScreen.of(self.record, self.shown))

    def action_copy(self) -> None:
        self._export.copy()

    def on_line_list_tapped(self, event: LineList.Tapped) -> None:
        self.go(event.line_count)

    def compose_panel(self) -> ComposeResult:
        record, online = self.record, self.services.online
        when = "" if record.finished_at is None else f" · {day(record.finished_at)}"
        self._export.show(f"{f'ssh {online.ssh_address}' if online else 'dots'} export {record.id}")
        yield Words(
            [(wording.result(record), "$bright bold"), (f"\n{wording.occasion(record)}{when}", "$muted")]
        )
        yield from (self._export, self._lines, self.step_buttons())

    def panel_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, action) for action in ("play", "pause", "review", "board")]

    def rows_below(self) -> int:
        return 2

    def update_panel(self) -> None:
        super().update_panel()
        self._lines.shown = self.shown

    def status(self) -> Text:
        count = (f"Line {self.shown} of {self.line_count}", "$muted")
        if self.shown == self.line_count:
            return [(wording.result(self.record), "$bright bold")]
        if not self.shown:
            return [count]
        return [count, "  ", (self.line_at(self.shown - 1), f"{player_style(self.game.movers[-1])} bold")]
