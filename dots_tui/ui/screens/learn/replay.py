"""A finished game, line by line."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.notation.words import day
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.screens.learn.timeline import LEAST_SECONDS_A_LINE, TimelinePage
from dots_tui.ui.text import Text, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.line_list import LineList
from dots_tui.ui.widgets.words import Words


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
