"""A finished game, line by line."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.games.archive import finished
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.notation import line_name
from dots_tui.notation.words import day
from dots_tui.solo.wording import who_sees
from dots_tui.ui.board.plan import PANEL_WIDTH
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.screens.learn.analysis import AnalysisScreen
from dots_tui.ui.screens.learn.playback import Playback
from dots_tui.ui.screens.learn.review import ReviewScreen
from dots_tui.ui.screens.learn.timeline import StepButtons, players_of, title_of
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.line_list import LineList
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.seats import ranking
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

_ENGINE, _FOR_TWO = ("review", "board"), "Review and analysis are for two players."


class ReplayScreen(Playback):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "review", "Review"),
        Binding("a", "board", "Board"),
        Binding("s", "share(True)", "Share"),
        Binding("s", "share(False)", "Unshare"),
        COPY,
    ]

    def __init__(self, record: GameRecord) -> None:
        super().__init__()
        self.record, self.line_count = record, len(record.game.lines)
        self.title = title_of("Replay", record)
        self._link, self._export = CopyRow("", "link", COPY.key), CopyRow("", "export command", COPY.key)

    async def load(self) -> None:
        if self.record.id:  # A file's game may be unfinished.
            finished(self.record)
        if not self.services.account.local and self.profile.id in self.record.player_ids:
            self.record = await self.services.archive.game(self.record.id)  # It may have been shared since.

    @override
    def compose(self) -> ComposeResult:
        record, actions = self.record, ("play", "pause", "review", "board", "share(True)")
        unshare = ActionButton(self, "share(False)", narrow="Hide")  # Its own name would need a second row.
        when = "" if record.finished_at is None else f" · {day(record.finished_at)}"
        many = record.game.seats > 2
        self.set_class(many, "-many")
        self._show_ways_to_it()
        self.stage = Stage(
            self,
            Position(record.game.after(0), letters_of(record)),
            Words(
                [(wording.result(record), "$bright bold"), (f"\n{wording.occasion(record)}{when}", "$muted")]
            ),
            *[Words([*ranking(record, PANEL_WIDTH), (f"\n\n{_FOR_TWO}", "$dim")], id="ranking")] * many,
            self._link,
            self._export,
            LineList(record.game).data_bind(ReplayScreen.shown),
            StepButtons(self),
            buttons=[
                *(ActionButton(self, action, classes="for-two" * (action in _ENGINE)) for action in actions),
                unshare,
            ],
            above=PlayersRow(),
            rows_below=2,
        )
        yield from (TopBar(self), self.stage)

    def on_mount(self) -> None:
        self.observe(self._show_position, "shown")
        self.observe(self._make_room_for_link, "window")

    def _show_ways_to_it(self) -> None:
        """Whoever has shared a game wants its link. Someone who only watched a private one can fetch nothing."""
        record, online = self.record, self.services.online
        link = self.services.link_to(record) if record.shared else ""
        export = self.services.command(f"export {record.id}")
        exportable = record.public or not online or self.profile.id in record.player_ids
        self._link.show(link)
        self._export.show(export if record.id and exportable and not link else "")
        for row in self._link, self._export:
            row.set_class(record.shared, "below", "centred")

    def _make_room_for_link(self) -> None:
        """Without a row to spare, it takes the gap above the buttons."""
        link = self.record.shared and self.stage.spare_rows > 3 * self.tap_rows
        self.stage.rows_below = 1 + self.tap_rows * (1 + link)

    def _show_position(self) -> None:
        record, game = self.record, self.record.game.after(self.shown)
        self.stage.position = Position(game, letters_of(record))
        self.query_one(PlayersRow).players = players_of(game, record.names, letters_of(record))
        status = [(f"Line {self.shown} of {self.line_count}", "$muted")]
        if self.shown == self.line_count:
            status = [(wording.result(record), "$bright bold")]
        elif game.lines:
            status += [
                ("  ", ""),
                (line_name(game.board, game.lines[-1]), f"{player_style(game.movers[-1])} bold"),
            ]
            status += [(f" {record.names[game.movers[-1] - 1]}", player_style(game.movers[-1]))] * (
                game.seats > 2
            )
        self.stage.status.show(status)

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        may_share = self.services.may_share if parameters == (True,) else self.services.may_unshare
        only_if = {
            "share": may_share(self.record),
            "copy": bool(self._link.text or self._export.text),
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    def on_line_list_tapped(self, event: LineList.Tapped) -> None:
        self.go(event.line_count)

    @refusable
    async def action_share(self, shared: bool) -> None:
        self.record = await self.services.archive.share(self.record.id, shared)
        self._show_ways_to_it()
        self._make_room_for_link()
        self.refresh_bindings()
        self.notify(who_sees(self.record))

    def action_review(self) -> None:
        self._look_into(lambda: ReviewScreen(self.record))

    def action_board(self) -> None:
        self._look_into(lambda: AnalysisScreen.of(self.record, self.shown))

    def _look_into(self, page: Callable[[], Page]) -> None:
        if self.record.game.seats > 2:
            self.notify(_FOR_TWO)
        else:
            self.host.open(page())
