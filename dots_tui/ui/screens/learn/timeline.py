"""A finished game that can be stepped through: what replay and review share."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from dots_tui.errors import Refused
from dots_tui.games.records import GameRecord
from dots_tui.notation import line_name
from dots_tui.rules import Game
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import Player, Players

LEAST_SECONDS_A_LINE = 0.2


def players_of(game: Game, names: tuple[str, str], letters: tuple[str, str]) -> Players:
    first, second = (
        Player(i + 1, names[i], letters[i], game.score[i], game.turn == i + 1 and not game.over)
        for i in (0, 1)
    )
    return first, second


class TimelinePage(BoardPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k,home", "start", "Start", key_display="↑"),
        Binding("left,h", "previous", key_display="←"),
        Binding("right,l", "next", key_display="→"),
        Binding("down,j,end", "end", "End", key_display="↓"),
        Binding("pageup", "step(-10)"),
        Binding("pagedown", "step(10)"),
    ]

    def __init__(self, kind: str, record: GameRecord, shown: int = 0) -> None:
        super().__init__()
        self.record, self.line_count = record, len(record.game.lines)
        self.heading = f"{kind} · ID {record.id}" if record.id else kind
        self.shown, self._game = shown, record.game.after(shown)
        """How many of its lines are on the board."""

    @property
    def game(self) -> Game:
        return self._game

    async def load(self) -> None:
        if not self.record.over:
            raise Refused("game-in-progress", "That game has not ended yet.")

    def go(self, line_count: int) -> None:
        self.shown = max(0, min(self.line_count, line_count))
        self._game = self.record.game.after(self.shown)
        self.update_view()

    def offers(self, action: str) -> bool | None:
        at_end = {"start": 0, "previous": 0, "next": self.line_count, "end": self.line_count}
        return at_end.get(action) != self.shown or None

    def action_step(self, lines: int) -> None:
        self.go(self.shown + lines)

    def action_start(self) -> None:
        self.go(0)

    def action_previous(self) -> None:
        self.action_step(-1)

    def action_next(self) -> None:
        self.action_step(1)

    def action_end(self) -> None:
        self.go(self.line_count)

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)

    def line_at(self, index: int) -> str:
        return line_name(self.game.board, self.record.game.lines[index])

    def position(self) -> Position:
        return Position(self.game, letters_of(self.record))

    def rows_above(self, beside: bool) -> int:
        return 1

    def step_buttons(self) -> HorizontalGroup:
        buttons = (
            ActionButton(self, action, classes=f"-centred does-{action}")
            for action in ("start", "previous", "next", "end")
        )
        return HorizontalGroup(*buttons, id="steps", classes="below")

    def update_panel(self) -> None:
        self.players_row.players = players_of(self.game, self.record.names, letters_of(self.record))
