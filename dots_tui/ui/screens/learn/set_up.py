"""Setting up a position by hand."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.learn.setting_up import box_moved, playable, toggled
from dots_tui.notation import start_name
from dots_tui.rules import Game, Start, other
from dots_tui.ui.board.view import LETTERS, Position
from dots_tui.ui.cards.position import SizeCard
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.learn.timeline import players_of
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Text, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.words import Words

_HOW = "Tap a slot, or use the arrows and Enter, to add or remove its line."


class SetUpScreen(BoardPage):
    heading = "Set up"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "give(1)", "Red +1"),
        Binding("u", "give(2)", "Blue +1"),
        Binding("t", "turn", "Turn"),
        Binding("x", "clear", "Clear"),
        Binding("s", "size", "Size"),
        Binding("d", "done", "Done"),
        COPY,
    ]
    CRAMPED_ACTIONS = ("size",)

    def __init__(self, start: Start, done: Callable[[Game], object]) -> None:
        super().__init__()
        self.start, self._done = start, done
        self._word = CopyRow(what="position", key=COPY.key, id="word")

    def _become(self, start: Start) -> None:
        self.start = start
        self.update_view()

    async def draw(self, slot: int) -> None:
        self._become(toggled(self.start, slot))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "give" and not self.start.score[parameters == (1,)]:
            return None
        return super().check_action(action, parameters)

    def action_give(self, to: int) -> None:
        self._become(box_moved(self.start, to))

    def action_turn(self) -> None:
        self._become(replace(self.start, turn=other(self.start.turn)))

    def action_clear(self) -> None:
        self._become(Start(self.start.board))

    def action_size(self) -> None:
        self.app.push_screen(SizeCard(self.start, self._become))

    @refusable
    async def action_done(self) -> None:
        self._done(playable(self.start))
        self.action_back()

    def position(self) -> Position:
        return Position(Game.of(self.start), playable=True, editing=True)

    def status(self) -> Text:
        turn = self.start.turn
        how = "" if self.beside else " · tap to add or remove"
        return [(f"{COLOURS[turn]} to draw", f"{player_style(turn)} bold"), (how, "$muted")]

    def action_copy(self) -> None:
        self._word.copy()

    def rows_above(self, beside: bool) -> int:
        return 1

    def compose_panel(self) -> ComposeResult:
        yield from (Words(_HOW, id="how"), self._word)

    def panel_buttons(self) -> list[ActionButton]:
        return [
            ActionButton(self, action) for action in ("give(1)", "give(2)", "turn", "clear", "size", "done")
        ]

    def update_panel(self) -> None:
        self.players_row.players = players_of(Game.of(self.start), COLOURS[1:], LETTERS)
        self._word.show(start_name(self.start))
