"""The Hall of Fame and, on a server, the leaderboard beside it."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.notation.words import day
from dots_tui.solo.queries import HallRow
from dots_tui.ui.screens.learn.games import RunScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.tabbed import TabbedPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.podium import MEDALS, Podium
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words

_BAR = 18
_ROWS_AROUND = 6
"""Rows that hold no entry: the top bar, the tabs and the titles."""


@dataclass(frozen=True)
class Entry:
    rank: int | None
    player_id: int
    name: str
    score: int
    shown: str
    note: str
    bot: bool
    run: HallRow | None = None


class HallScreen(TabbedPage):
    heading = "Hall of Fame"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "tab('all')", "All time"),
        Binding("w", "tab('week')", "This week"),
        Binding("r", "tab('ratings')", "Ratings"),
    ]

    def __init__(self, tab: str = "all") -> None:
        super().__init__()
        self.tab = tab
        self._entries: dict[tuple[bool, int], Entry] = {}
        self._following = ExitStack()
        self.keep(self._following.close)
        self._table, self._podium, self._preview = Table(), Podium(), Preview()
        self._empty, self._own = Words(id="empty", classes="centred"), Words(id="own")

    def tabs(self) -> list[str]:
        return ["all", "week", "ratings"] if self.services.online else ["all", "week"]

    async def load(self) -> None:
        await self._read(self.tab)

    @refusable
    async def open_tab(self, tab: str) -> None:
        await self._read(tab)

    def resumed(self) -> None:
        if self.tab == "ratings":
            self.open_tab(self.tab)

    async def _read(self, tab: str) -> None:
        self._following.close()
        if tab == "ratings":
            leaders = await self.services.need_online().leaders()
            self._list(
                tab,
                [
                    Entry(
                        one.place,
                        one.player_id,
                        one.name,
                        rating.points,
                        str(rating),
                        str(rating.games),
                        rating.bot,
                    )
                    for one in leaders
                    for rating in [one.rating]
                ],
            )
        else:
            me = self.services.account.profile.id
            self._following.callback(
                await self.services.hall.follow(me, tab == "week", partial(self._take, tab))
            )

    def _take(self, tab: str, rows: list[HallRow]) -> None:
        self._list(
            tab,
            [
                Entry(
                    row.rank,
                    row.player_id,
                    row.name,
                    row.streak,
                    str(row.streak),
                    day(row.saved_at),
                    row.bot,
                    row,
                )
                for row in rows
            ],
        )

    def _list(self, tab: str, entries: list[Entry]) -> None:
        self.tab, self._entries = tab, {(entry.bot, entry.player_id): entry for entry in entries}
        self.call_later(self.update_view)

    def compose_column(self) -> ComposeResult:
        yield from (self.tab_row(), self._podium, self._empty, self._table, self._own)

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def update_body(self) -> None:
        entries, ratings = list(self._entries.values()), self.tab == "ratings"
        how = (
            "Quick play on 5×5, with a clock and a key, is rated."
            if ratings
            else "Win a Streak match and choose Save score."
        )
        self._empty.show("" if entries else [("Nobody is here yet.\n", "$bright bold"), (how, "$muted")])
        self._podium.best = [
            (entry.name, entry.score) for entry in entries[:3] if entry.rank and not entry.bot
        ]
        note = "Games" if ratings else "Date"
        columns = [
            Column("#", len(str(max((entry.rank or 0 for entry in entries), default=0))), "right"),
            Column("Name"),
            Column("Rating" if ratings else "Streak", 6, "right"),
            Column("", _BAR, shown=range(66, 1000)),
            Column(note, 10, "right", shown=range(46, 1000)),
            Column(note, 5, "right", shown=range(46)),  # Without the year, to have room for whole names.
        ]
        best = max([1, *(entry.score for entry in entries)])
        self._table.show(columns, {key: self._cells(entry, best) for key, entry in self._entries.items()})
        self._own.show(self._own_row(entries))
        if not entries:
            self._preview.clear()

    def _cells(self, entry: Entry, best: int) -> list[Text]:
        mine, medal = (
            entry.player_id == self.services.account.profile.id,
            None if entry.bot else MEDALS.get(entry.rank or 0),
        )
        name = (entry.name, "$blue bold" if mine else "$bright" if medal else "")
        return [
            [(str(entry.rank or "-"), f"{medal} bold" if medal else "$muted")],
            [name, (" bot" * entry.bot, "$muted")],
            [(entry.shown, f"{medal} bold" if medal else "")],
            [("━" * max(1, round(_BAR * entry.score / best)), "$blue" if mine else medal or "$dim")],
            [(entry.note, "$muted")],
            [(entry.note[-5:], "$muted")],
        ]

    def _own_row(self, entries: list[Entry]) -> Text:
        """Where it might be scrolled out of sight."""
        mine = next((entry for entry in entries if entry.player_id == self.services.account.profile.id), None)
        room = self.app.size.height - _ROWS_AROUND - self._podium.outer_size.height
        if mine is None or len(entries) <= room:
            return ""
        return [
            (f"  {mine.rank or '-'} ", "$muted"),
            (mine.name, "$blue bold"),
            f"  {mine.shown}",
            ("  you", "$muted"),
        ]

    def on_picked(self, event: Picked) -> None:
        if entry := self._entries.get(event.key):
            self.host.open(RunScreen(entry.run) if entry.run else PlayerScreen(entry.name))

    def on_highlighted(self, event: Highlighted) -> None:
        if (entry := self._entries.get(event.key)) and self.has_class("-large"):
            self.attempt(partial(self._show_latest_game, entry), "preview")

    async def _show_latest_game(self, entry: Entry) -> None:
        archive = self.services.archive
        if entry.run:
            games = [
                record for record in await archive.matches_of(entry.run.run_id) if record.match == entry.score
            ]
        else:
            games = await archive.games_of(entry.player_id)
        if games:
            self._preview.show_game(games[0])
        else:
            self._preview.clear()
