"""Rush: as many puzzles as can be solved in three minutes."""

import asyncio
import math
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.clocks import clock_face
from dots_tui.learn import trainer
from dots_tui.learn.rush import MISS_SECONDS, SECONDS, Rush
from dots_tui.rules import Board, Game
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.screens.learn.drill import point_away, score_row
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text, bar
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.figures import big
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Heading, Words

RIGHT_SECONDS, WRONG_SECONDS = 0.4, 1.0
"""How long an answer stays in view. It also keeps a double tap off the next puzzle."""
_HURRY_SECONDS = 30
_ROWS = 4


class RushScreen(Page):
    TITLE = "Rush"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "proceed", priority=True),
        Binding("s", "start", "Start"),
        Binding("a", "again", "Again"),
    ]

    rush: var[Rush | None] = var(None)
    under_way = var(False, bindings=True)
    answered: var[Position | None] = var(None)
    """The last answer, while it stays in view."""
    seconds_left: var[float] = var(SECONDS)

    async def load(self) -> None:
        self._best = (await trainer.puzzle_progress(self.services)).best_rush

    # Play.

    @property
    def decided(self) -> bool:
        return not self.under_way

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        only_if = {"proceed": self.decided, "start": not self.rush, "again": bool(self.rush) and self.decided}
        return only_if.get(action, True) and super().check_action(action, parameters)

    def action_start(self) -> None:
        self._best = max(self._best, self.rush.score if self.rush else 0)
        self.answered, self.rush, self.under_way = None, (rush := Rush(self.services)), True
        self.attempt(partial(self._keep_time, rush), "clock")
        point_away(self.stage)

    action_again = action_proceed = action_start

    def _follow_player(self, unseen: bool) -> None:
        """A locked phone or a lost connection stops the clock. Nobody else's score is at stake."""
        if not (self.rush and self.under_way):
            return
        if unseen:
            self.rush.pause()
            self.workers.cancel_group(self, "clock")
        else:
            self.rush.go_on()
            self.attempt(partial(self._keep_time, self.rush), "clock")

    async def _keep_time(self, rush: Rush) -> None:
        while not rush.over:
            self.seconds_left = rush.seconds_left
            await asyncio.sleep(rush.seconds_left % 1 or 1)
        self.workers.cancel_group(self, "answer")
        self.seconds_left, self.under_way = rush.seconds_left, False
        if self.is_active:
            self.host.inputs.interrupt()  # An Enter that was meant for the board must not start another.

    @refusable
    async def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        if not (rush := self.rush) or self.answered or self.host.unseen:
            return
        puzzle, right = rush.puzzle, rush.answer(event.slot)
        self.answered = Position(
            puzzle.game.play(event.slot), hint=None if right else puzzle.winning_slots[0]
        )
        self.seconds_left = rush.seconds_left
        self.attempt(partial(self._go_on, rush), "answer")
        if right:
            await rush.save()

    async def _go_on(self, rush: Rush) -> None:
        await asyncio.sleep(RIGHT_SECONDS if rush.answers[-1] else WRONG_SECONDS)
        if not rush.over:
            self.answered = None
            point_away(self.stage)

    # What shows.

    @override
    def compose(self) -> ComposeResult:
        panel = (
            Heading("Rush"),
            Words(id="count"),
            Words(id="time", classes="below"),
            Words(id="verdict", classes="below"),
        )
        buttons = ActionButton(self, "start"), ActionButton(self, "again")
        self.stage = Stage(
            self, Position(Game.of(Board(3, 3))), *panel, buttons=buttons, rows_below=_ROWS, steady=True
        )
        yield from (TopBar(self), self.stage)

    def on_mount(self) -> None:
        self.watch(self.app, "unseen", self._follow_player, init=False)
        self.observe(self._show_board, "under_way", "answered")
        self.stage.observe(self._show_words, "under_way", "answered")
        self.stage.observe(self._show_clock, "seconds_left", "answered")

    def _show_board(self) -> None:
        if self.rush:
            self.stage.position = shown = self.answered or Position(
                self.rush.puzzle.game, playable=self.under_way
            )
            self.stage.status.show(
                score_row(shown.game, shown.game.movers[-1] if self.answered else shown.game.turn)
            )

    def _show_clock(self) -> None:
        left, beside = self.seconds_left, self.stage.beside
        tone = "$error" if left <= _HURRY_SECONDS else "$accent"
        clock = f"{clock_face(math.ceil(left * 1000))} "
        count = "" if beside else f" {self.rush.score if self.rush else 0:2} solved"
        width = self.stage.plan.panel.width - len(clock) - len(count) - 2 * (not beside)
        row = [(clock, f"{tone} bold"), *bar(left / SECONDS, width, tone), (count, "$bright bold")]
        self.query_one("#time", Words).show(row)

    def _show_words(self) -> None:
        width, score = self.stage.plan.panel.width, self.rush.score if self.rush else 0
        digits = "\n".join(row.center(width) for row in big(score, self.host.ascii_only))
        best = f"solved · best {self._best}".center(width)
        self.query_one("#count", Words).show([(f"\n{digits}\n", "$accent bold"), (f"{best}\n ", "$muted")])
        headline, text = self._verdict()
        verdict: Text = ["\n", headline, "\n", text] if self.stage.beside else [headline, " ", text]
        self.query_one("#verdict", Words).show(verdict)

    def _verdict(self) -> tuple[Span, str]:
        rush = self.rush
        if rush is None:
            rules = f"They get harder, and a miss costs {MISS_SECONDS} seconds. Your rating is not at stake."
            return ("Solve all you can.", "$bright bold"), rules
        if not self.under_way:
            tally = f"{rush.score} solved, {len(rush.answers) - rush.score} missed."
            if rush.score > self._best:
                return ("A new best!", "$success bold"), tally
            ending = "That was the last." if rush.seconds_left else "Time!"
            return (ending, "$bright bold"), tally + f" Best: {self._best}." * bool(self._best)
        if self.answered is None:
            return ("Your move.", "$bright bold"), "Find a line that wins."
        if rush.answers[-1]:
            return ("Right!", "$success bold"), ""
        return (f"Missed: -{MISS_SECONDS} seconds.", "$error bold"), "The marked line wins."
