"""The Hall of Fame and, on a server, the leaderboard beside it."""

from dataclasses import dataclass
from functools import partial

from dots_tui.notation.words import day
from dots_tui.play.listeners import Stop
from dots_tui.play.records import HallRow
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text
from dots_tui.ui.paint.theme import Theme
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Cell, Column

ALL_TIME, THIS_WEEK, RATINGS = "All time", "This week", "Ratings"
_TABS = {ALL_TIME: "a", THIS_WEEK: "w", RATINGS: "r"}
_MEDALS = {1: "gold bold", 2: "bright bold", 3: "bad bold"}
_BAR = 18
_ROWS_AROUND = 8
"""Rows that hold no entry: the bars, the tabs and the headings."""


@dataclass(frozen=True)
class Entry:
    rank: int
    player_id: int
    name: str
    score: int
    shown: str
    note: str
    bot: bool
    action: Action

    @property
    def focus_id(self) -> str:
        return f"{self.bot} {self.player_id}"


def _note_width(column: Column) -> int:
    """A narrow table leaves out the year, to have room for whole names."""
    return 10 if column.width >= 46 else 5


class HallScreen(ScrollPage, inherit_css=False):
    heading = "Hall of Fame"
    COLUMN_WIDTH = 72

    def __init__(self, tab: str = ALL_TIME) -> None:
        super().__init__()
        self._tab = tab
        self._entries: list[Entry] = []
        self._stop: Stop = lambda: None

    async def load(self) -> None:
        self.keep(lambda: self._stop())
        await self._pick(self._tab)

    async def _pick(self, tab: str) -> None:
        self._stop()
        if tab == RATINGS:
            await self._read_ratings()
        else:
            redraw = self.heard(lambda _: None)
            me = self.services.account.profile.id
            self._stop = await self.services.hall.follow(
                me, tab == THIS_WEEK, lambda rows: redraw(self._take(rows))
            )
        self._tab, self.scrolled, self.focus_id = tab, 0, None

    def painted(self, theme: Theme) -> Canvas:
        if self._entries and not (self.focus_id or self.scrolled):  # So that Enter opens the top row.
            self.focus_id = self._entries[0].focus_id
        return super().painted(theme)

    def resumed(self) -> object:
        return self._read_ratings() if self._tab == RATINGS else None

    async def _read_ratings(self) -> None:
        self._entries = [
            Entry(
                leader.rank,
                leader.player_id,
                leader.name,
                leader.rating.points,
                str(leader.rating),
                str(leader.rating.games),
                leader.rating.bot,
                partial(self._open_player, leader.name),
            )
            for leader in await self.services.need_online().leaders()
        ]

    def _take(self, rows: list[HallRow]) -> list[Entry]:
        self._entries = [
            Entry(
                row.rank,
                row.player_id,
                row.name,
                row.streak,
                str(row.streak),
                day(row.saved_at),
                row.bot,
                partial(self._open_run, row),
            )
            for row in rows
        ]
        return self._entries

    def _tabs(self) -> list[str]:
        return [tab for tab in _TABS if tab != RATINGS or self.services.online]

    def action_for(self, key: str) -> Action | None:
        tabs, step = self._tabs(), {"left": -1, "h": -1, "right": 1, "l": 1}.get(key)
        if step:
            return partial(self._pick, tabs[(tabs.index(self._tab) + step) % len(tabs)])
        return super().action_for(key)

    def paint_head(self, column: Column) -> None:
        column.buttons(
            [Button(t, _TABS[t], partial(self._pick, t), chosen=t == self._tab) for t in self._tabs()],
            "center",
        )
        column.gap()
        if self._entries:
            score, note = ("Rating", "Games") if self._tab == RATINGS else ("Streak", "Date")
            column.row(self._cells(column, *([(title, "dim")] for title in ("#", "Name", score, "", note))))

    def paint_body(self, column: Column) -> None:
        if not self._entries:
            column.gap(2)
            column.text("Nobody is here yet.", "bright bold", "center")
            how = (
                "Quick play on 5×5, with a clock and a key, is rated."
                if self._tab == RATINGS
                else "Win a Streak match and choose Save score."
            )
            column.text(how, "muted", "center")
        for index, entry in enumerate(self._entries):
            if entry.bot and not (index and self._entries[index - 1].bot):
                column.gap(bool(index))
                column.heading("Bots")
            self._paint_entry(column, entry, entry.focus_id)

    def paint_foot(self, column: Column) -> None:
        """The player's own row, where it might be scrolled out of sight."""
        me = self.services.account.profile.id
        mine = next((entry for entry in self._entries if entry.player_id == me), None)
        if mine and len(self._entries) > self.canvas.height - _ROWS_AROUND:
            column.heading("You")
            self._paint_entry(column, mine, "")

    def _paint_entry(self, column: Column, entry: Entry, focus_id: str) -> None:
        mine, medal = entry.player_id == self.services.account.profile.id, _MEDALS.get(entry.rank)
        bar = "━" * max(1, round(_BAR * entry.score / max(entry.score, self._entries[0].score, 1)))
        cells = self._cells(
            column,
            [(str(entry.rank), medal or "muted")],
            [(entry.name, "blue bold" if mine else "bright" if medal else "text")],
            [(entry.shown, medal or "text")],
            [(bar, "blue" if mine else medal or "dim")],
            [(entry.note[-_note_width(column) :], "muted")],
        )
        column.row(cells, entry.action, focus_id, "panel" if mine else "")

    def _cells(
        self, column: Column, rank: Text, name: Text, score: Text, bar: Text, note: Text
    ) -> list[Cell]:
        digits = len(str(max(entry.rank for entry in self._entries)))
        bars: list[Cell] = [(bar, _BAR, "left")] if column.width >= 66 else []
        return [
            (rank, digits, "right"),
            (name, 0, "left"),
            (score, 6, "right"),
            *bars,
            (note, _note_width(column), "right"),
        ]

    def _open_player(self, name: str) -> None:
        from dots_tui.ui.online.player import PlayerScreen

        self.dots.open_page(PlayerScreen(name))

    def _open_run(self, row: HallRow) -> None:
        from dots_tui.ui.learn.games import RunScreen

        self.dots.open_page(RunScreen(row))
