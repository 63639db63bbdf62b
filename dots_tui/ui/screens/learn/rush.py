"""Rush: as many puzzles as can be solved in three minutes."""

import asyncio
import math
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.learn import trainer
from dots_tui.learn.rush import MISS_SECONDS, SECONDS, Rush
from dots_tui.rules import Board, Game
from dots_tui.ui.board.view import Position
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.learn.drill import score_row
from dots_tui.ui.text import Span, Text, bar
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.digits import big
from dots_tui.ui.widgets.words import Heading, Words

RIGHT_SECONDS, WRONG_SECONDS = 0.4, 1.0
"""How long an answer stays in view. It also keeps a double tap off the next puzzle."""
_HURRY_SECONDS = 30
_ROWS = 4


class RushScreen(BoardPage):
    heading = "Rush"
    STEADY = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "proceed", priority=True),
        Binding("s", "start", "Start"),
        Binding("a", "again", "Again"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.rush: Rush | None = None
        self._running_now = False
        self._answered: Position | None = None
        self._clock, self._count = Words(classes="below"), Words()
        self._message = Words(classes="below")

    async def load(self) -> None:
        self._best = (await trainer.standing_of(self.services)).best_rush

    # Play.

    @property
    def decided(self) -> bool:
        return not self._running_now

    def offers(self, action: str) -> bool:
        ended = self.rush is not None and self.decided
        return {"proceed": self.decided, "start": self.rush is None, "again": ended}.get(action, True)

    def action_start(self) -> None:
        self._best = max(self._best, self.rush.score if self.rush else 0)
        self.rush, self._running_now = Rush(self.services), True
        self.attempt(self._keep_time, "clock")
        self._set_out()

    action_again = action_proceed = action_start

    def _set_out(self) -> None:
        self._answered = None
        self.update_view()
        empty = self.position().game.empty_slots
        self.board.point_at(empty[len(empty) // 4])

    async def _keep_time(self) -> None:
        assert self.rush
        while not self.rush.over:
            self._clock.show(self._clock_row())
            await asyncio.sleep(self.rush.seconds_left % 1 or 1)
        self.workers.cancel_group(self, "answer")
        self._running_now = False
        if self.is_active:
            self.host.inputs.interrupt()  # An Enter that was meant for the board must not start another.
        self.update_view()

    async def draw(self, slot: int) -> None:
        if not self.rush or self._answered:
            return
        puzzle, right = self.rush.puzzle, self.rush.answer(slot)
        self._answered = Position(puzzle.game.play(slot), hint=None if right else puzzle.winning_slots[0])
        self._player = puzzle.game.turn
        self.update_view()
        self.attempt(self._go_on, "answer")
        if right:
            await self.rush.save()

    async def _go_on(self) -> None:
        assert self.rush
        await asyncio.sleep(RIGHT_SECONDS if self.rush.answers[-1] else WRONG_SECONDS)
        if not self.rush.over:
            self._set_out()

    # What shows.

    def position(self) -> Position:
        if self.rush is None:
            return Position(Game.of(Board(3, 3)))
        return self._answered or Position(self.rush.puzzle.game, playable=self._running_now)

    def status(self) -> Text:
        if self.rush is None:
            return ""
        game = self.position().game
        return score_row(game, self._player if self._answered else game.turn)

    def compose_panel(self) -> ComposeResult:
        yield from (Heading("Rush"), self._count, self._clock, self._message)

    def panel_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, "start"), ActionButton(self, "again")]

    def rows_below(self) -> int:
        return _ROWS

    def _clock_row(self) -> Text:
        left, score = (self.rush.seconds_left, self.rush.score) if self.rush else (SECONDS, 0)
        tone = "$error" if left <= _HURRY_SECONDS else "$accent"
        clock = "{}:{:02} ".format(*divmod(math.ceil(left), 60))
        count = "" if self.beside else f" {score:2} solved"
        width = self.plan.panel.width - len(clock) - len(count) - 2 * (not self.beside)
        return [(clock, f"{tone} bold"), *bar(left / SECONDS, width, tone), (count, "$bright bold")]

    def _verdict(self) -> tuple[Span, str]:
        rush = self.rush
        if rush is None:
            rules = f"They get harder, and a miss costs {MISS_SECONDS} seconds. Your rating is not at stake."
            return ("Solve all you can.", "$bright bold"), rules
        if not self._running_now:
            tally = f"{rush.score} solved, {len(rush.answers) - rush.score} missed."
            if rush.score > self._best:
                return ("A new best!", "$success bold"), tally
            ending = "That was the last." if rush.seconds_left else "Time!"
            return (ending, "$bright bold"), tally + f" Best: {self._best}." * bool(self._best)
        if self._answered is None:
            return ("Your move.", "$bright bold"), "Find a line that wins."
        if rush.answers[-1]:
            return ("Right!", "$success bold"), ""
        return (f"Missed: -{MISS_SECONDS} seconds.", "$error bold"), "The marked line wins."

    def update_panel(self) -> None:
        answers = self.rush.answers if self.rush else []
        digits = "\n".join(
            row.center(self.plan.panel.width) for row in big(sum(answers), self.host.ascii_only)
        )
        self._count.show(
            [
                (f"\n{digits}\n", "$accent bold"),
                (f"solved · best {self._best}".center(self.plan.panel.width) + "\n ", "$muted"),
            ]
        )
        self._clock.show(self._clock_row())
        headline, text = self._verdict()
        self._message.show(["\n", headline, "\n", text] if self.beside else [headline, " ", text])
