"""Lists of finished games: a player's, or the matches of a run in the Hall of Fame."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.games.archive import PAGE
from dots_tui.games.records import GameRecord
from dots_tui.learn import wording
from dots_tui.notation.words import day
from dots_tui.online.wording import marked_names
from dots_tui.solo.queries import HallRow
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words

_DETAILED = range(60, 1000)
_OUTCOME_STYLES = {"Won": "$success bold", "Lost": "$error bold", "Red": "$red", "Blue": "$blue"}


class GameList(ColumnPage):
    """Games as one player saw them. Each opens its replay."""

    AUTO_FOCUS = "Table"

    def __init__(self) -> None:
        super().__init__()
        self.player_id = 0
        self.records: Sequence[GameRecord] = ()
        self._table, self._preview = Table(), Preview()

    def compose_head(self) -> ComposeResult:
        yield Words(
            "Pick a game to replay or review." if self.records else "No finished games yet.", id="lead"
        )

    def compose_column(self) -> ComposeResult:
        yield from self.compose_head()
        yield self._table

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def update_body(self) -> None:
        cells = {record.id: _cells(record, self.player_id) for record in self.records}
        outcome_width = max((width_of(row[0]) for row in cells.values()), default=0)
        columns = [
            Column("Result", outcome_width),
            Column("Opponent"),
            Column("Game", 11, shown=range(44 if outcome_width > 12 else 0, 1000)),
            Column("Date", 10, "right", _DETAILED),
            Column("ID", 7, "right", _DETAILED),
        ]
        self._table.show(columns, cells)

    def _record(self, game_id: int) -> GameRecord | None:
        return next((record for record in self.records if record.id == game_id), None)

    def on_picked(self, event: Picked) -> None:
        if record := self._record(event.key):
            self.host.open(ReplayScreen(record))

    def on_highlighted(self, event: Highlighted) -> None:
        if record := self._record(event.key):
            self._preview.show_game(record)


def _cells(record: GameRecord, player_id: int) -> list[Text]:
    mine = int(record.player_ids[0] != player_id)
    word, _, rest = wording.outcome(record, player_id).partition(" ")
    return [
        [(word, _OUTCOME_STYLES.get(word, "$muted")), (f" {rest}", "")],
        "a friend" if record.opponent == "friend" else marked_names(record)[1 - mine],
        [(wording.occasion(record), "$muted")],
        [(day(record.finished_at or 0), "$muted")],
        [(str(record.id), "$dim")],
    ]


class GamesScreen(GameList):
    heading = "My games"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "newer", "Newer"), Binding("o", "older", "Older")]

    def __init__(self) -> None:
        super().__init__()
        self._page = 0

    async def load(self) -> None:
        self.player_id = self.services.account.profile.id
        self.records = await self.services.archive.games_of(self.player_id)

    def compose_column(self) -> ComposeResult:
        yield from super().compose_column()
        yield ButtonRow(ActionButton(self, "newer"), ActionButton(self, "older"), id="foot")

    def offers(self, action: str) -> bool | None:
        more = {"newer": self._page > 0, "older": len(self.records) == PAGE}
        return action not in more or (any(more.values()) and (more[action] or None))

    def action_newer(self) -> None:
        self._turn_to(self._page - 1)

    def action_older(self) -> None:
        self._turn_to(self._page + 1)

    @refusable
    async def _turn_to(self, page: int) -> None:
        if records := await self.services.archive.games_of(self.player_id, page):
            self._page, self.records = page, records
            self.update_view()
        else:
            self.notify("There are no older games.")


class RunScreen(GameList):
    def __init__(self, row: HallRow) -> None:
        super().__init__()
        self.heading, self.player_id, self._row = f"{row.name}'s streak of {row.streak}", row.player_id, row

    async def load(self) -> None:
        matches = await self.services.archive.matches_of(self._row.run_id)
        self.records = [record for record in matches if record.match <= self._row.streak]
