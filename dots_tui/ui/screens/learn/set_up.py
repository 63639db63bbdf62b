"""Setting up a position by hand."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.learn.setting_up import box_moved, playable, toggled
from dots_tui.notation import start_name
from dots_tui.rules import Game, Start, other
from dots_tui.ui.board.view import LETTERS, BoardView, Position
from dots_tui.ui.cards.position import SizeCard
from dots_tui.ui.screens.learn.timeline import players_of
from dots_tui.ui.screens.page import Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.players import PlayersRow
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words

_HOW = "Tap a slot{} to add or remove its line."


class SetUpScreen(Page):
    TITLE = "Set up"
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

    start: var[Start] = loaded()

    def __init__(self, start: Start, done: Callable[[Game], object]) -> None:
        super().__init__()
        self.start, self._done = start, done

    @override
    def compose(self) -> ComposeResult:
        panel = Words(id="how"), CopyRow(what="position", key=COPY.key, id="word")
        buttons = [ActionButton(self, one) for one in ("give(1)", "give(2)", "turn", "clear", "size", "done")]
        self.stage = Stage(self, self._position(), *panel, buttons=buttons, above=PlayersRow())
        yield from (TopBar(self), self.stage)

    def on_mount(self) -> None:
        self.observe(self._show_start, "start")
        self.stage.observe(self._show_status, "start", "keyless")

    def _position(self) -> Position:
        return Position(Game.of(self.start), playable=True, editing=True)

    def _show_start(self) -> None:
        self.stage.position = self._position()
        self.query_one(PlayersRow).players = players_of(Game.of(self.start), COLOURS[1:], LETTERS)
        self.query_one(CopyRow).show(start_name(self.start))

    def _show_status(self) -> None:
        self.query_one("#how", Words).show(
            _HOW.format("" if self.keyless else ", or use the arrows and Enter,")
        )
        turn, how = self.start.turn, "" if self.stage.beside else " · tap to add or remove"
        self.stage.status.show([(f"{COLOURS[turn]} to draw", f"{player_style(turn)} bold"), (how, "$muted")])

    @refusable
    async def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        self.start = toggled(self.start, event.slot)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "give" and not self.start.score[parameters == (1,)]:
            return None
        return super().check_action(action, parameters)

    def action_give(self, to: int) -> None:
        self.start = box_moved(self.start, to)

    def action_turn(self) -> None:
        self.start = replace(self.start, turn=other(self.start.turn))

    def action_clear(self) -> None:
        self.start = Start(self.start.board)

    def action_size(self) -> None:
        self.app.push_screen(SizeCard(self.start, self.sets(SetUpScreen.start)))

    @refusable
    async def action_done(self) -> None:
        self._done(playable(self.start))
        self.action_back()
