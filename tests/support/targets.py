"""A page with one or two of everything that takes a tap, which counts their presses. It stands in for Help."""

import re
from collections import Counter
from typing import ClassVar

from textual.binding import Binding

from dots_tui.rules import Board, Game
from dots_tui.ui.board.geometry import Geometry
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.screens.page import Body, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, Tile
from dots_tui.ui.widgets.form import Choice
from dots_tui.ui.widgets.rows import Row, Rows
from dots_tui.ui.widgets.table import Column, Table
from dots_tui.ui.widgets.words import Words
from tests.support.waiting import until

TARGETS = ("Button", "Tile", "Yes", "Nope", "Row1", "Row2", "Cell1", "Cell2", "@@@")
SLOT_LABEL = TARGETS[-1]


class TargetsPage(Page):
    TITLE = "Targets"
    CSS = """
    TargetsPage Rows, TargetsPage Table { height: 3; }
    TargetsPage.-touch Rows, TargetsPage.-touch Table { height: 7; }
    """
    BINDINGS: ClassVar = [
        Binding("b", "count('Button')", "Button"),
        Binding("t", "count('Tile')", "Tile"),
        Binding("z", "report"),
    ]
    tab = "rules"  # For its path.

    def __init__(self):
        super().__init__()
        self._presses, self._reports = Counter(), 0

    def compose(self):
        yield TopBar(self)
        yield Body(*self._targets())

    def _targets(self):
        board = Board(1, 1)
        yield Words("Ready", id="report")
        yield ButtonRow(ActionButton(self, "count('Button')", focusable=True))
        yield ButtonRow(Tile(self, "count('Tile')", "$accent", ""))
        yield Choice("Choice", {"Yes": "Yes", "Nope": "Nope"}, "Yes", "choice")
        yield Rows()
        yield Table()
        position = Position(Game.of(board), playable=True, labels={0: (SLOT_LABEL, "good")})
        yield BoardView(position, Geometry(board, 8, 4))

    def on_mount(self):
        self.query_one(Rows).show([Row(name, key=name) for name in ("Row1", "Row2")])
        self.query_one(Table).show([Column("Table")], {name: [name] for name in ("Cell1", "Cell2")})

    def action_count(self, target):
        self._presses[target] += 1

    def on_choice_changed(self, event):
        self.action_count(event.value)

    def on_picked(self, event):
        self.action_count(event.key)

    def on_board_view_chosen(self, event):
        self.action_count(SLOT_LABEL if event.slot == 0 else "another slot")

    def action_report(self):
        self._reports += 1
        counts = " ".join(str(self._presses[target]) for target in TARGETS)
        self.query_one("#report", Words).show(f"Report {self._reports}: {counts}.")
        self._presses.clear()


class Tally:
    """The page, as any terminal sees it."""

    def __init__(self, terminal):
        self.terminal, self._reports = terminal, 0

    async def open(self):
        await self.terminal.sees("Streak")
        self.terminal.type("?")
        for target in TARGETS:
            await self.terminal.sees(target)
        self.places = {target: self.terminal.place_of(target) for target in TARGETS}
        return self

    async def presses(self):
        """Since it was last asked. Input keeps its order, so the answer comes after every tap before it."""
        self._reports += 1
        self.terminal.type("z")
        pattern = re.compile(rf"Report {self._reports}: ([\d ]+)\.")
        found = await until(lambda: pattern.search(self.terminal.text), lambda: self.terminal.text)
        return Counter(dict(zip(TARGETS, map(int, found[1].split()), strict=True)))
