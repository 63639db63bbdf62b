"""The board of a lesson or a puzzle: find the line, and see it played out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.learn.drill import Drill, commentary, place_of
from dots_tui.notation import line_name
from dots_tui.rules import Game, other
from dots_tui.ui.board.overlay import Overlay, overlay
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.cards.question import Question
from dots_tui.ui.screens.page import Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, Text, content, player_style, spans
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Heading, Words

_TEXT_ROWS = 4
"""In a narrow window. Always the same, so that the board stays still."""
_LEAST_SECONDS, _SLOW_SECONDS = 0.1, 0.7
_PLAYOUT_SHARE = 0.7
"""Of the player's pace. A whole ending is many lines."""
_PLAIN_LEGEND: Text = [("A number says how many boxes would fall together.", "$muted")]


CHAINS, SKIP = Binding("c", "toggle('chains')", "Chains"), Binding("s", "skip", "Skip")


def score_row(game: Game, me: int) -> list[Span]:
    them = other(me)
    return [
        (f"You ({COLOURS[me]}) {game.score[me - 1]}", f"{player_style(me)} bold"),
        (" · ", "$dim"),
        (f"{COLOURS[them]} {game.score[them - 1]}", player_style(them)),
    ]


def point_away(stage: Stage) -> None:
    """The cursor begins on a slot that says nothing about the answer."""
    empty = stage.position.game.empty_slots
    stage.board.point_at(empty[len(empty) // 4])


@dataclass(frozen=True)
class Brief:
    """The words that go with a drill."""

    heading: str
    about: Text
    task: str
    moral: str
    rating: Text = ""
    """What a narrow window must not miss of `about`."""


class DrillPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "proceed", priority=True),
        Binding("n", "onward", "Next"),
        Binding("t", "retry", "Try again"),
        Binding("i", "hint", "Hint"),
        Binding("p", "play_on", "Play on"),
        CHAINS,
    ]
    BUTTONS: ClassVar[tuple[str, ...]] = ("onward", "retry", "hint", "play_on", CHAINS.action)
    SHOWS_THE_ENDING: ClassVar[bool] = False
    """Whether a right answer is played out too. If not, the player may play on."""

    drill: var[Drill] = loaded()
    chains = var(False, bindings=True)
    place: var[int | None] = var(None)
    """The box that a first hint points to."""
    hint: var[int | None] = var(None)
    """The slot, which a second one shows."""
    playing_on = var(False, bindings=True)
    moving = var(False, bindings=True)
    """Whether the solver is drawing lines."""
    waiting = var(False)
    """Whether it is slow to answer."""

    # What a lesson or a puzzle overrides.

    def brief(self) -> Brief:
        raise NotImplementedError

    async def record(self) -> None:
        """Follows each miss and hint, and the solution."""
        raise NotImplementedError

    def hint_price(self) -> str:
        """What the first hint costs, if anything."""
        return ""

    def knows(self, lesson_key: str) -> bool:
        """Whether that lesson's terms may be used."""
        return True

    def action_onward(self) -> None:
        """Where to go once it is solved."""
        raise NotImplementedError

    # What shows.

    @override
    def compose(self) -> ComposeResult:
        panel = Heading(), Words(id="about"), Words(id="message", classes="below"), Words(id="legend")
        buttons = [ActionButton(self, action) for action in self.BUTTONS]
        self.stage = Stage(self, self.position(), *panel, buttons=buttons, rows_below=_TEXT_ROWS)
        yield from (TopBar(self), self.stage)

    def on_mount(self) -> None:
        self.observe(self._show_board, "drill", "chains", "place", "hint")
        self.stage.observe(self._show_status, "drill", "chains", "moving", "waiting")
        self.stage.observe(self._show_words, "drill", "playing_on", "place", "hint")

    def chain_overlay(self) -> Overlay:
        drill = self.drill
        return overlay(drill.game, ("you", "Blue") if drill.player == 1 else ("Red", "you"), drill.winner)

    def position(self) -> Position:
        marks = self.chain_overlay().marks if self.chains else {}
        if self.place is not None and self.hint is None:
            marks = {**marks, self.place: ("*", "gold")}
        playable = self.drill.asking and not self._playing_out
        return Position(self.drill.game, playable=playable, hint=self.hint, marks=marks)

    def _show_board(self) -> None:
        self.stage.position = self.position()
        legend = self.chain_overlay().legend if self.knows("parity") else _PLAIN_LEGEND
        self.query_one("#legend", Words).show(legend if self.chains and not self._playing_out else "")

    def _show_status(self) -> None:
        game, player, status = self.drill.game, self.drill.player, self.stage.status
        if self.waiting:
            status.show([("Checking...", "$muted")])
        elif self._playing_out and self.moving:
            said = commentary(game, player, in_plain_words=not self.knows("double-cross"))
            status.show([*score_row(game, player), (f"  {said}", "$accent")])
        elif self.chains and self.knows("parity") and not (self.stage.beside or self._playing_out):
            status.show(self.chain_overlay().summary)
        else:
            status.show(score_row(game, player))

    def _show_words(self) -> None:
        brief, message = self.brief(), self.query_one("#message", Words)
        self.query_one(Heading).show(brief.heading)
        self.query_one("#about", Words).show(brief.about)
        (headline, text), rating = self._verdict(brief), spans(brief.rating)
        if self.stage.beside:
            message.show([headline, "\n", text])
        else:
            longest_first: list[Text] = [[headline, " ", *rating, text], [*rating, text]]
            message.show(next(filter(self.fits, longest_first), text))

    def _verdict(self, brief: Brief) -> tuple[Span, str]:
        """A headline, and what follows it."""
        drill = self.drill
        if miss := drill.miss:
            return (f"Not {line_name(drill.game.board, miss.slot)}.", "$error bold"), miss.explanation
        if self.place is not None and self.hint is None:
            return ("Hint.", "$accent bold"), "Draw a side of the box marked *. Hint again shows which."
        if self.playing_on and drill.game.over:
            return ("You win!", "$success bold"), "Every line kept the win."
        if self.playing_on:
            return ("Still winning.", "$success bold"), "Any line that keeps the win will do."
        if drill.solved:
            return ("Right!", "$success bold"), brief.moral
        if drill.game is not drill.start:
            return ("Good. Again!", "$success bold"), brief.task
        return ("Your move.", "$bright bold"), brief.task

    def fits(self, message: Text) -> bool:
        """Beside the board, or in the rows under it."""
        panel = self.stage.plan.panel
        rows = max(_TEXT_ROWS, (panel.height - self.tap_rows - 1) * self.touch)
        return self.stage.beside or content(message).get_height({}, panel.width - 2) <= rows

    # Play.

    def begin(self, drill: Drill) -> None:
        self.set_reactive(DrillPage.place, None)
        self.set_reactive(DrillPage.hint, None)
        self.set_reactive(DrillPage.playing_on, False)
        self.drill = drill
        self._stop()
        self.call_later(lambda: point_away(self.stage))

    @refusable
    async def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        drill, solved = self.drill, self.drill.solved
        with self._thinking():
            await drill.attempt(event.slot)
            self.place = self.hint = None
            if drill is not self.drill:
                return
            if self._playing_out or self.playing_on:
                self._move()
            if not solved and (drill.solved or drill.miss):
                await self.record()

    @property
    def _playing_out(self) -> bool:
        """Whether the solver has both sides."""
        return bool(self.drill.miss) or (self.SHOWS_THE_ENDING and self.drill.solved)

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        """The solver answers at once, unless it is still starting or the server is busy."""
        alarm = self.set_timer(_SLOW_SECONDS, lambda: setattr(self, "waiting", True))
        try:
            yield
        finally:
            alarm.stop()
            self.waiting = False
            self.mutate_reactive(DrillPage.drill)

    def _move(self) -> None:
        self.moving = True
        self.attempt(self._advance, "moving")

    def _stop(self) -> None:
        self.moving = False
        self.workers.cancel_group(self, "moving")

    async def _advance(self) -> None:
        drill, pace, watched = self.drill, self.services.pace(), self._playing_out
        # An ending is there to be watched, whatever the pace. First there is a verdict to read.
        pause = max(2 * pace, _LEAST_SECONDS) if watched else pace
        try:
            while drill.can_advance and (watched or not drill.asking):
                await asyncio.sleep(pause)
                await drill.advance()
                self.mutate_reactive(DrillPage.drill)
                pause = max(pace * _PLAYOUT_SHARE, _LEAST_SECONDS) if watched else pace
        finally:
            self.moving = False

    # Actions.

    @property
    def decided(self) -> bool:
        drill = self.drill
        return bool(drill.miss) or (drill.solved and (drill.game.over or not self.playing_on))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        drill = self.drill
        done = drill.solved and not drill.miss
        stalled = done and not (drill.asking or drill.game.over or self.moving or self._playing_out)
        only_if = {
            "proceed": self.decided,
            "onward": done,
            "skip": not drill.solved,
            "retry": bool(drill.miss),
            "hint": not (self._playing_out or stalled) and (drill.asking or None),
            "play_on": stalled,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    def is_chosen(self, action: str) -> bool:
        return action == CHAINS.action and self.chains

    def action_proceed(self) -> None:
        (self.action_retry if self.drill.miss else self.action_onward)()

    def action_skip(self) -> None:
        self.action_onward()

    def action_retry(self) -> None:
        self._stop()
        self.drill.retry()
        self.mutate_reactive(DrillPage.drill)

    def action_play_on(self) -> None:
        self.playing_on = True
        self._move()

    @refusable
    async def action_hint(self) -> None:
        if not (self.drill.helped or self.drill.solved) and (price := self.hint_price()):
            self.app.push_screen(Question("Take a hint?", price, "Yes, hint", self._give_hint))
        else:
            await self._give_hint()

    async def _give_hint(self) -> None:
        drill, game = self.drill, self.drill.game
        with self._thinking():
            slot = await drill.hint()
            if self.drill.game is game:
                self.hint = None if self.place is None else slot
                self.place = place_of(game, slot)
                if not drill.solved:
                    await self.record()
