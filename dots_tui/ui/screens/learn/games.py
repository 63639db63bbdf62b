"""Lists of finished games: a player's, or the matches of a run in the Hall of Fame."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.archive import PAGE
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.notation.words import day
from dots_tui.online.wording import marked_names
from dots_tui.solo.queries import HallRow
from dots_tui.ui.host import host_of
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, player_style, shortened, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words

_DETAILED = range(60, 1000)
_OUTCOME_STYLES = {"Won": "$success bold", "Lost": "$error bold", "Red": "$red", "Blue": "$blue"}


class GameTable(Table):
    """Games as one player saw them. Each opens its replay, and the highlighted one is on its `preview`."""

    def __init__(self, player_id: int, records: Sequence[GameRecord]) -> None:
        super().__init__()
        self._player_id, self.preview = player_id, Preview()
        self.list_games(records)

    def list_games(self, records: Sequence[GameRecord]) -> None:
        self._records = {record.id: record for record in records}
        cells = {record.id: _cells(record, self._player_id) for record in records}
        outcome_width = max((width_of(row[0]) for row in cells.values()), default=0)
        columns = [
            Column("Result", outcome_width),
            Column("Opponent"),
            Column("Game", 11, shown=range(44 if outcome_width > 12 else 0, 1000)),
            Column("Date", 10, "right", _DETAILED),
            Column("ID", 7, "right", _DETAILED),
        ]
        self.show(columns, cells)

    def on_picked(self, event: Picked) -> None:
        if record := self._records.get(event.key):
            host_of(self).open(ReplayScreen(record))

    def on_highlighted(self, event: Highlighted) -> None:
        self.preview.show_game(self._records.get(event.key))


def _cells(record: GameRecord, player_id: int) -> list[Text]:
    mine = int(record.player_ids[0] != player_id)
    word, _, rest = wording.outcome(record, player_id).partition(" ")
    return [
        _winner(record) if record.seats else [(word, _OUTCOME_STYLES.get(word, "$muted")), (f" {rest}", "")],
        ", ".join(record.names)
        if record.seats
        else "a friend"
        if record.at_keyboard
        else marked_names(record)[1 - mine],
        [(wording.occasion(record), "$muted")],
        [(day(record.finished_at or 0), "$muted")],
        [(str(record.id), "$dim")],
    ]


def _winner(record: GameRecord) -> Text:
    """Briefly, since the longest result sets the column's width."""
    if not record.winner:
        return [("Tied", "$muted")]
    return [(shortened(record.names[record.winner - 1], 8), player_style(record.winner)), " won"]


def _lead(records: Sequence[GameRecord]) -> Words:
    return Words("Pick a game to replay or review." if records else "No finished games yet.", id="lead")


class GamesScreen(Page):
    TITLE = "My games"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "turn(-1)", "Newer"),
        Binding("o", "turn(1)", "Older"),
    ]

    records: var[Sequence[GameRecord]] = loaded()
    _page = 0

    async def load(self) -> None:
        self.records = await self.services.archive.games_of(self.profile.id)

    @override
    def compose(self) -> ComposeResult:
        table = GameTable(self.profile.id, self.records)
        self.watch(self, "records", table.list_games, init=False)
        buttons = ButtonRow(ActionButton(self, "turn(-1)"), ActionButton(self, "turn(1)"), id="foot")
        yield TopBar(self)
        yield Body(_lead(self.records), table, buttons, aside=table.preview)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        more: dict[object, bool] = {-1: self._page > 0, 1: len(self.records) == PAGE}
        allowed = action != "turn" or (any(more.values()) and (more[parameters[0]] or None))
        return allowed and super().check_action(action, parameters)

    @refusable
    async def action_turn(self, pages: int) -> None:
        if records := await self.services.archive.games_of(self.profile.id, self._page + pages):
            self._page, self.records = self._page + pages, records
        else:
            self.notify("There are no older games.")


class RunScreen(Page):
    AUTO_FOCUS = "Table"

    def __init__(self, row: HallRow) -> None:
        super().__init__()
        self.title, self.row = f"{row.name}'s streak of {row.streak}", row

    async def load(self) -> None:
        matches = await self.services.archive.matches_of(self.row.run_id)
        self._records = [record for record in matches if record.match <= self.row.streak]

    @override
    def compose(self) -> ComposeResult:
        table = GameTable(self.row.player_id, self._records)
        yield TopBar(self)
        yield Body(_lead(self._records), table, aside=table.preview)
