"""Classic: the notebook game."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Region

from dots_tui.engine import Hint
from dots_tui.errors import Refused
from dots_tui.notation import describe_size, line_name
from dots_tui.play.destination import Destination
from dots_tui.play.games.classic import ClassicSeat, Setup, under_way
from dots_tui.play.games.state import SeatState
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Span, Text
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.screens.setup import SetupCard
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Question
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.top_bar import WIDE

if TYPE_CHECKING:
    from dots_tui.ui.learn.overlay import Overlay


class ClassicScreen(GameScreen, inherit_css=False):
    heading = "Classic"
    seat: ClassicSeat

    def __init__(self, destination: Destination | None = None) -> None:
        super().__init__()
        self._destination = destination
        self._hint: Hint | None = None
        self._hinting = self._chains = False

    async def sit(self) -> ClassicSeat:
        return await self.services.classic()

    async def load(self) -> None:
        await super().load()
        if (asked := self._destination) and (asked.board or asked.opponent):
            now = Setup.of(self.state)
            setup = replace(now, board=asked.board or now.board, opponent=asked.opponent or now.opponent)
            if setup != now or self.state.record.over:
                await self._new_game(setup)

    def changed(self, before: SeatState | None) -> None:
        super().changed(before)
        self._hint = None

    def update_board(self) -> None:
        super().update_board()
        board, opponent = self.state.game.board, self.state.record.opponent.capitalize()
        self.heading = "Classic · " * (self.canvas.width >= WIDE) + f"{board.rows}×{board.cols} {opponent}"
        chains = self._overlay()
        self.board.marks = chains.marks if chains else {}

    def top_buttons(self) -> list[Button]:
        return [self._new_button()] if self.ready else []

    def cramped_buttons(self) -> list[Button]:
        return [self._options_button()]

    def playing_buttons(self) -> list[Button]:
        chains = Button("Chains", "c", self._toggle_chains, chosen=self._chains)
        return [
            Button("Hint", "i", self._ask_hint),
            Button("Undo", "u", self.seat.undo),
            chains,
            self._options_button(),
        ]

    def result_buttons(self) -> list[Button]:
        return [
            self._new_button(),
            self._options_button(),
            *self.study_buttons(),
            Button("Undo", "u", self.seat.undo),
        ]

    def _new_button(self) -> Button:
        return Button("New game", "n", lambda: self._new_game(Setup.of(self.state)))

    def _options_button(self) -> Button:
        return Button("Options", "o", lambda: self.show(SetupCard(Setup.of(self.state), self._apply)))

    def _toggle_chains(self) -> None:
        self._chains = not self._chains

    def _overlay(self) -> "Overlay | None":
        if not self._chains or self.state.record.over:
            return None
        from dots_tui.ui.learn.overlay import overlay

        return overlay(self.state.game)

    async def _apply(self, setup: Setup) -> None:
        now = Setup.of(self.state)
        same_game = replace(setup, opponent=now.opponent) == now and "friend" not in (
            setup.opponent,
            now.opponent,
        )
        if self.state.record.over or not (same_game or setup == now):
            await self._new_game(setup)
        elif setup != now:
            await self.seat.set_level(setup.opponent)

    async def _new_game(self, setup: Setup) -> None:
        if not under_way(self.state):
            await self.seat.new_game(setup)
            return
        rival = "a friend" if setup.opponent == "friend" else setup.opponent.capitalize()
        text = (
            f"The game under way will be lost. The new one is {describe_size(setup.board)}, against {rival}."
        )
        self.show(Question("Start a new game?", text, "Yes, new game", partial(self.seat.new_game, setup)))

    def _ask_hint(self) -> None:
        if self.state.computer_to_move:
            self.say("Wait for your turn.")
        elif not self._hinting:
            self._hint, self._hinting = None, True
            self._say_advice()
            self.act(self._find_hint)

    async def _find_hint(self) -> None:
        try:
            hint = await self.seat.hint()
        except Refused as refusal:
            if refusal.code != "stale":  # The player has moved on, and no longer wants it.
                raise
        else:
            self.update_board()
            self._hint, self.board.hint = hint, hint.slot
            self._say_advice()
        finally:
            self._hinting = False

    def _say_advice(self) -> None:
        """A narrow window has no panel to show it in."""
        if self.panel is None:
            self.say(self._advice())

    def _advice(self) -> Text:
        if self._hint is None:
            return [("Looking for a good line...", "muted")] if self._hinting else ""
        name = line_name(self.state.game.board, self._hint.slot)
        certainty: Span = ("Certain.", "good") if self._hint.certain else ("A best guess.", "gold")
        return [(f"Hint: {name}", "good bold"), f" {self._hint.reason}. ", certainty]

    def paint_details(self, column: Column) -> None:
        if chains := self._overlay():
            chains.paint(column)
            column.gap(self.canvas.height > 26)
        elif not self._advice():
            column.text(describe_size(self.state.game.board), "dim", "center")
        column.text(self._advice(), align="center")

    def rows_below(self, width: int) -> int:
        return int(self._chains)

    def paint_below(self, canvas: Canvas, region: Region) -> None:
        if chains := self._overlay():
            canvas.text(region.x, region.y, chains.summary, width=region.width, align="center")
