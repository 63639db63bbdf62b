"""Lists of finished games: a player's, or the matches of a run in the Hall of Fame."""

from collections.abc import Callable, Sequence
from functools import partial

from dots_tui.notation.words import day
from dots_tui.play.archive import PAGE
from dots_tui.play.learn import wording
from dots_tui.play.records import GameRecord, HallRow
from dots_tui.ui.learn.replay import ReplayScreen
from dots_tui.ui.paint.text import Span
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Cell, Column

_DETAILS_FROM_WIDTH = 56


def game_row(column: Column, record: GameRecord, player_id: int, open_page: Callable[[Page], object]) -> None:
    """One game as that player saw it. It opens the replay."""
    if column.y not in column.canvas.open_rows:  # A long list paints only what shows.
        cells: list[Cell] = []
    else:
        cells = _cells(record, player_id, column.width >= _DETAILS_FROM_WIDTH)
    column.row(cells, lambda: open_page(ReplayScreen(record)), _focus_id(record))


def _focus_id(record: GameRecord) -> str:
    return f"game {record.id}"


def _cells(record: GameRecord, player_id: int, detailed: bool) -> list[Cell]:
    mine = int(record.player_ids[0] != player_id)
    score, against = record.game.score, "a friend" if record.opponent == "friend" else record.names[1 - mine]
    cells: list[Cell] = [
        ([_outcome(record, mine + 1)], 4, "left"),
        (f"{score[mine]:2}-{score[1 - mine]}", 5, "left"),
        ([("v ", "dim"), against], 0, "left"),
        ([(wording.occasion(record), "muted")], 11, "left"),
    ]
    if detailed:
        cells.append(([(day(record.finished_at or 0), "muted")], 11, "right"))
        cells.append(([(f"ID {record.id}", "dim")], 9, "right"))
    return cells


def _outcome(record: GameRecord, side: int) -> Span:
    if not record.winner:
        return "Void" if record.reason == "void" else "Draw", "muted"
    if record.opponent == "friend":
        return ("Red", "red") if record.winner == 1 else ("Blue", "blue")
    return ("Won", "good bold") if record.winner == side else ("Lost", "bad bold")


class _GameList(ScrollPage, inherit_css=False):
    COLUMN_WIDTH = 68

    def __init__(self, player_id: int) -> None:
        super().__init__()
        self.player_id = player_id
        self.records: Sequence[GameRecord] = ()

    def list_games(self, records: Sequence[GameRecord]) -> None:
        self.records, self.scrolled = records, 0
        self.focus_id = _focus_id(records[0]) if records else None

    def paint_head(self, column: Column) -> None:
        column.text("Pick a game to replay or review." if self.records else "No finished games yet.", "muted")
        column.gap()

    def paint_body(self, column: Column) -> None:
        for record in self.records:
            game_row(column, record, self.player_id, self.dots.open_page)


class GamesScreen(_GameList, inherit_css=False):
    heading = "My games"

    def __init__(self) -> None:
        super().__init__(player_id=0)
        self._page = 0

    async def load(self) -> None:
        self.player_id = self.services.account.profile.id
        await self._turn_to(0)

    async def _turn_to(self, page: int) -> None:
        records = await self.services.archive.games_of(self.player_id, page)
        if records or not page:
            self._page = page
            self.list_games(records)
        else:
            self.say("There are no older games.")

    def paint_foot(self, column: Column) -> None:
        if self._page or len(self.records) == PAGE:
            newer = Button("Newer", "n", partial(self._turn_to, self._page - 1), enabled=self._page > 0)
            older = Button(
                "Older", "o", partial(self._turn_to, self._page + 1), enabled=len(self.records) == PAGE
            )
            column.buttons([newer, older], "center")


class RunScreen(_GameList, inherit_css=False):
    def __init__(self, row: HallRow) -> None:
        super().__init__(row.player_id)
        self.heading, self._row = f"{row.name}'s streak of {row.streak}", row

    async def load(self) -> None:
        matches = await self.services.archive.matches_of(self._row.run_id)
        self.list_games([record for record in matches if record.match <= self._row.streak])
