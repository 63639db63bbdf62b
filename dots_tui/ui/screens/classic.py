"""Classic: the notebook game."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.destination import Destination
from dots_tui.errors import Refused
from dots_tui.learn.advice import Advice, advise
from dots_tui.notation import describe_size, line_name
from dots_tui.notation.positions import describe_start
from dots_tui.solo.classic import IN_A_ROW, ClassicSeat, Suggestion
from dots_tui.solo.setup import Setup, asked_for, needs_new_game, under_way
from dots_tui.ui.board.overlay import Overlay, concerned, overlay
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Question
from dots_tui.ui.cards.setup import SetupCard
from dots_tui.ui.screens.game import UNDO
from dots_tui.ui.screens.stored_game import StoredGameScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text, rows_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.words import Words

_ROWS_AROUND_ADVICE = 14


class ClassicScreen(StoredGameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_game", "New game"),
        Binding("o", "options", "Options"),
        Binding("i", "hint", "Hint"),
        Binding("p", "play_out", "Play out"),
        Binding("e", "lesson", "Lesson"),
        Binding("c", "chains", "Chains"),
        UNDO,
        Binding("t", "harder", "Harder"),
        Binding("t", "easier", "Easier"),
    ]
    BUTTONS = ("hint", "undo", "chains", "options")
    RESULT_BUTTONS = ("new_game", "options", "undo", "review", "replay", "harder", "easier")
    CRAMPED_ACTIONS = ("options",)

    seat: ClassicSeat

    def __init__(self, destination: Destination | None = None) -> None:
        super().__init__()
        self._destination = destination or Destination()
        self._hint: Advice | None = None
        self._suggestion: Suggestion | None = None
        self._hinting = self._chains = False
        self._start_seconds = 0
        """How long the hint has waited for the engine to start, while it does."""
        self._legend = Words(id="legend", classes="below")

    async def sit(self) -> ClassicSeat:
        seat = await self.services.classic()
        self.keep(seat.close)
        if setup := asked_for(self._destination, seat.state):
            if under_way(seat.state):
                self.call_later(self._new_game, setup)
            else:
                await seat.new_game(setup)
        if seat.state.record.over:
            self._suggestion = await seat.suggestion()
        return seat

    def changed(self) -> None:
        self._hint = self._suggestion = None
        if self.state.record.over:
            self._suggest()

    @refusable
    async def _suggest(self) -> None:
        suggestion = await self.seat.suggestion()
        if suggestion and self.state.record.over:
            self._suggestion = suggestion
            self.update_view()

    def offers(self, action: str) -> bool | None:
        if action in ("harder", "easier"):
            return self._suggestion is not None and self._suggestion.harder == (action == "harder")
        if action in ("play_out", "lesson"):
            return self._hint is not None and (action == "play_out" or self._hint.trap is not None)
        return action == "new_game" or super().offers(action)

    def is_chosen(self, action: str) -> bool:
        return action == "chains" and self._chains

    # Actions.

    def action_chains(self) -> None:
        self._chains = not self._chains
        self.update_view()

    def action_new_game(self) -> None:
        self._new_game(Setup.of(self.state))

    def action_harder(self) -> None:
        if self._suggestion:
            self._new_game(replace(Setup.of(self.state), opponent=self._suggestion.level))

    action_easier = action_harder

    def action_options(self) -> None:
        self.app.push_screen(SetupCard(Setup.of(self.state), self._apply))

    @refusable
    async def _apply(self, setup: Setup) -> None:
        if needs_new_game(setup, self.state):
            self._new_game(setup)
        elif setup != Setup.of(self.state):
            await self.seat.set_level(setup.opponent)

    @refusable
    async def _new_game(self, setup: Setup) -> None:
        if not under_way(self.state):
            await self.seat.new_game(setup)
            return
        rival = "a friend" if setup.opponent == "friend" else setup.opponent.capitalize()
        text = f"The game under way will be lost. The new one is {describe_size(setup.start.board)}, against {rival}."
        self.app.push_screen(
            Question("Start a new game?", text, "Yes, new game", partial(self.seat.new_game, setup))
        )

    def action_hint(self) -> None:
        if self.state.computer_to_move:
            self.notify("Wait for your turn.")
        elif not self._hinting:
            self._hint, self._hinting = None, True
            self._advise()
            self.attempt(self._find_hint, "hint")

    def action_play_out(self) -> None:
        """On an analysis board, so the game stays as it is."""
        from dots_tui.ui.screens.learn.analysis import AnalysisScreen

        if self._hint:
            shown = len(self.state.game.lines)
            self.host.open(AnalysisScreen.of(self.state.record, shown, play_out=self._hint.hint.slot))

    def action_lesson(self) -> None:
        from dots_tui.ui.screens.learn.lessons import LessonScreen

        if self._hint and self._hint.trap:
            self.host.open(LessonScreen(self._hint.trap.lesson))

    async def _find_hint(self) -> None:
        counting = self.attempt(self._count_start, "engine start")
        try:
            self._hint = await advise(self.services, self.seat)
        except Refused as refusal:
            if refusal.code != "stale":  # The player has moved on, and no longer wants it.
                raise
        finally:
            counting.cancel()
            self._hinting, self._start_seconds = False, 0
            self._advise()

    async def _count_start(self) -> None:
        """A start that outlasts a moment is most likely the compiler's."""
        while self.services.backend.engine.starting:
            await asyncio.sleep(1)
            self._start_seconds = self._start_seconds + 1 if self.services.backend.engine.starting else 0
            self._advise()

    def _advise(self) -> None:
        self.update_view()
        if not self.beside:  # There is no panel to show it in.
            self.say(self._advice())

    # What shows.

    @property
    def _overlay(self) -> Overlay | None:
        if not self._chains or self.state.record.over:
            return None
        return overlay(self.state.game, winner=self._hint.winner if self._hint else None)

    def position(self) -> Position:
        chains = self._overlay
        return replace(
            super().position(),
            hint=self._hint.hint.slot if self._hint else None,
            marks=concerned(self._hint.trap if self._hint else None, chains.marks if chains else {}),
        )

    def title_text(self) -> Text:
        game, opponent = self.state.game, self.state.record.opponent.capitalize()
        if self.has_class("-narrow"):
            size = f"{game.board.rows}×{game.board.cols}"
            return [(size if self._hint else f"{size} {opponent}", "$bright bold")]
        return [(f"Classic · {describe_start(game.start)} {opponent}", "$bright bold")]

    def top_buttons(self) -> list[ActionButton]:
        return [
            ActionButton(self, "new_game", classes="-bare unless-advised"),
            ActionButton(self, "play_out", narrow="Play", classes="-bare"),
            ActionButton(self, "lesson", classes="-bare"),
        ]

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-advised": self._hint is not None}

    def compose_panel(self) -> ComposeResult:
        yield from super().compose_panel()
        yield self._legend

    def rows_below(self) -> int:
        return int(self._overlay is not None)

    def update_panel(self) -> None:
        super().update_panel()
        chains = self._overlay
        self._legend.show("" if chains is None else chains.legend if self.beside else chains.summary)

    def details_text(self) -> Text:
        return self._advice() or ("" if self._overlay else super().details_text())

    def result_text(self) -> Text:
        if self._suggestion is None:
            return ""
        ended, level = "won" if self._suggestion.harder else "lost", self._suggestion.level.capitalize()
        gap = "\n" if self.beside else " "
        return [f"You {ended} the last {IN_A_ROW}.{gap}", (f"Try {level}?", "$accent bold")]

    def _advice(self) -> Text:
        if self._start_seconds:
            return [
                (f"Preparing the engine... {self._start_seconds} s\n", "$accent"),
                "Slow only the first time.",
            ]
        if self._hint is None:
            return "Looking for a good line..." if self._hinting else ""
        hint, trap = self._hint.hint, self._hint.trap
        certainty: Span = ("Certain.", "$success") if hint.certain else ("A best guess.", "$accent")
        text = [
            (f"Hint: {line_name(self.state.game.board, hint.slot)}", "$success bold"),
            (f" {hint.reason}. ", "$foreground"),
            certainty,
            (f" {self._hint.outlook}", "$bright"),
        ]
        if not self.beside and self.has_class("-short"):  # A third row would cover the board.
            return [*text[:2], (self._hint.outlook, "$bright")]
        in_full = [*text, (f" {trap.warning}" if trap else "", "$muted")]
        panel, rows = self.plan.panel, _ROWS_AROUND_ADVICE + 3 * self._chains
        return text if self.beside and rows_of(in_full, panel.width) + rows > panel.height else in_full
