"""The Hall of Fame and, on a server, the leaderboard beside it."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.notation.words import day
from dots_tui.online.records import Leader
from dots_tui.solo.queries import HallRow
from dots_tui.ui.screens.learn.games import RunScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.page import Body, TabbedPage
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.podium import MEDALS, Podium
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words

_BAR = 18
_ROWS_AROUND = 4
"""Rows that hold no entry, apart from the top bar and the tabs."""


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

    @property
    def key(self) -> tuple[bool, int]:
        return self.bot, self.player_id

    @classmethod
    def of_streak(cls, row: HallRow) -> "Entry":
        return cls(
            row.rank, row.player_id, row.name, row.streak, str(row.streak), day(row.saved_at), row.bot, row
        )

    @classmethod
    def of_rating(cls, leader: Leader) -> "Entry":
        rating = leader.rating
        figures = rating.points, str(rating), str(rating.games)
        return cls(leader.place, leader.player_id, leader.name, *figures, rating.bot)


class HallScreen(TabbedPage):
    TITLE = "Hall of Fame"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "tab('all')", "All time"),
        Binding("w", "tab('week')", "This week"),
        Binding("r", "tab('ratings')", "Ratings"),
    ]

    entries: var[list[Entry]] = var(list, always_update=True)

    def __init__(self, tab: str = "all") -> None:
        super().__init__(["all", "week"], tab)
        self._following = ExitStack()
        self.keep(self._following.close)

    async def load(self) -> None:
        if self.services.online:
            self.tabs = [*self.tabs, "ratings"]
        await self._read(self.tab)

    @refusable
    async def action_tab(self, tab: str) -> None:
        await self._read(tab)

    def resumed(self) -> None:
        if self.tab == "ratings":
            self.action_tab(self.tab)

    async def _read(self, tab: str) -> None:
        def show(entries: Iterable[Entry]) -> None:
            self.sets(HallScreen.tab)(tab)
            self.sets(HallScreen.entries)([*entries])

        self._following.close()
        if tab == "ratings":
            show(map(Entry.of_rating, await self.services.need_online().leaders()))
        else:
            follow = self.services.hall.follow
            stop = await follow(self.profile.id, tab == "week", lambda rows: show(map(Entry.of_streak, rows)))
            self._following.callback(stop)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Body(self.tab_row(), aside=Preview()):
            yield from (Podium(), Words(id="empty", classes="centred"), Table(), Words(id="own"))

    def on_mount(self) -> None:
        self.observe(self._show_entries, "entries")
        self.observe(self._show_own_row, "entries", "window")

    def on_resize(self) -> None:
        self._show_own_row()

    def _show_entries(self) -> None:
        entries, ratings = self.entries, self.tab == "ratings"
        how = (
            f"Quick play on 5×5, with a clock and a {'name' if self.services.account.in_browser else 'key'}, is rated."
            if ratings
            else "Win a Streak match and choose Save score."
        )
        nobody = [("Nobody is here yet.\n", "$bright bold"), (how, "$muted")]
        self.query_one("#empty", Words).show("" if entries else nobody)
        self.query_one(Podium).best = [
            (one.name, one.score) for one in entries[:3] if one.rank and not one.bot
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
        self.query_one(Table).show(columns, {entry.key: self._cells(entry, best) for entry in entries})
        if not entries:
            self.query_one(Preview).clear()

    def _cells(self, entry: Entry, best: int) -> list[Text]:
        mine, medal = entry.player_id == self.profile.id, None if entry.bot else MEDALS.get(entry.rank or 0)
        name = (entry.name, "$blue bold" if mine else "$bright" if medal else "")
        return [
            [(str(entry.rank or "-"), f"{medal} bold" if medal else "$muted")],
            [name, (" bot" * entry.bot, "$muted")],
            [(entry.shown, f"{medal} bold" if medal else "")],
            [("━" * max(1, round(_BAR * entry.score / best)), "$blue" if mine else medal or "$dim")],
            [(entry.note, "$muted")],
            [(entry.note[-5:], "$muted")],
        ]

    def _show_own_row(self) -> None:
        """Where it might be scrolled out of sight."""
        around = _ROWS_AROUND + 2 * self.tap_rows + self.query_one(Podium).outer_size.height
        room = (self.window.height - around) // self.tap_rows
        mine = next((entry for entry in self.entries if entry.player_id == self.profile.id), None)
        self.query_one("#own", Words).show(
            [
                (f"  {mine.rank or '-'} ", "$muted"),
                (mine.name, "$blue bold"),
                f"  {mine.shown}",
                ("  you", "$muted"),
            ]
            if mine and len(self.entries) > room
            else ""
        )

    def _entry(self, key: object) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def on_picked(self, event: Picked) -> None:
        if entry := self._entry(event.key):
            self.host.open(RunScreen(entry.run) if entry.run else PlayerScreen(entry.name))

    def on_highlighted(self, event: Highlighted) -> None:
        if (entry := self._entry(event.key)) and self.has_class("-large"):
            self.attempt(partial(self._show_latest_game, entry), "preview")

    async def _show_latest_game(self, entry: Entry) -> None:
        archive, preview = self.services.archive, self.query_one(Preview)
        if entry.run:
            games = [game for game in await archive.matches_of(entry.run.run_id) if game.match == entry.score]
        else:
            games = await archive.games_of(entry.player_id)
        preview.show_game(games[0] if games else None)
