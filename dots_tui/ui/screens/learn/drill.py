"""The board of a lesson or a puzzle: find the line, and see it played out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.learn.drill import Drill, commentary
from dots_tui.notation import line_name
from dots_tui.rules import Game, other
from dots_tui.ui.board.overlay import Overlay, overlay
from dots_tui.ui.board.view import Position
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.game_parts import THINKING_AFTER_SECONDS
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, Text, content, player_style, spans
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.words import Heading, Words

_TEXT_ROWS = 4
"""In a narrow window. Always the same, so that the board stays still."""
_LEAST_SECONDS = 0.1
_PLAYOUT_SHARE = 0.7
"""Of the player's pace. A whole ending is many lines."""


def score_row(game: Game, me: int) -> list[Span]:
    them = other(me)
    return [
        (f"You ({COLOURS[me]}) {game.score[me - 1]}", f"{player_style(me)} bold"),
        (" · ", "$dim"),
        (f"{COLOURS[them]} {game.score[them - 1]}", player_style(them)),
    ]


class DrillPage(BoardPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "proceed", priority=True),
        Binding("n", "onward", "Next"),
        Binding("t", "retry", "Try again"),
        Binding("i", "hint", "Hint"),
        Binding("p", "play_on", "Play on"),
        Binding("c", "chains", "Chains"),
    ]
    BUTTONS: ClassVar[tuple[str, ...]] = ("onward", "retry", "hint", "play_on", "chains")
    SHOWS_THE_ENDING: ClassVar[bool] = False
    """Whether a right answer is played out too. If not, the player may play on."""

    drill: Drill

    def __init__(self) -> None:
        super().__init__()
        self.chains = False
        self._moving = self._playing_on = self._waiting = False
        self._hint: int | None = None
        self._heading, self._about = Heading(), Words(id="about")
        self._message, self._legend = Words(id="message", classes="below"), Words(id="legend")

    # What a lesson or a puzzle overrides.

    def task_text(self) -> str:
        raise NotImplementedError

    def moral(self) -> str:
        raise NotImplementedError

    def about(self) -> tuple[str, Text]:
        """A heading for the panel, and what stands under it."""
        raise NotImplementedError

    def news(self) -> Text:
        """What a narrow window must not miss of `about`."""
        return ""

    async def record(self) -> None:
        """Follows each miss and hint, and the solution."""
        raise NotImplementedError

    def action_onward(self) -> None:
        """Where to go once it is solved."""
        raise NotImplementedError

    # Play.

    def begin(self, drill: Drill) -> None:
        self._stop()
        self.drill, self._playing_on, self._hint = drill, False, None
        self.call_later(self._set_out)

    def _set_out(self) -> None:
        self.update_view()
        empty = self.drill.game.empty_slots
        self.board.point_at(empty[len(empty) // 4])

    async def draw(self, slot: int) -> None:
        drill, solved = self.drill, self.drill.solved
        with self._thinking():
            await drill.attempt(slot)
            self._hint = None
            if drill is not self.drill:
                return
            if self._playing_out or self._playing_on:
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

        def say_so() -> None:
            self._waiting = True
            self.update_view()

        alarm = self.set_timer(THINKING_AFTER_SECONDS, say_so)
        try:
            yield
        finally:
            alarm.stop()
            self._waiting = False
            self.update_view()

    def _move(self) -> None:
        self._moving = True
        self.attempt(self._advance, "moving")

    def _stop(self) -> None:
        self._moving = False
        self.workers.cancel_group(self, "moving")

    async def _advance(self) -> None:
        drill, pace, watched = self.drill, self.services.pace(), self._playing_out
        # An ending is there to be watched, whatever the pace. First there is a verdict to read.
        pause = max(2 * pace, _LEAST_SECONDS) if watched else pace
        try:
            while drill.can_advance and (watched or not drill.asking):
                await asyncio.sleep(pause)
                await drill.advance()
                self.update_view()
                pause = max(pace * _PLAYOUT_SHARE, _LEAST_SECONDS) if watched else pace
        finally:
            self._moving = False
            self.update_view()

    @property
    def decided(self) -> bool:
        drill = self.drill
        return bool(drill.miss) or (drill.solved and (drill.game.over or not self._playing_on))

    def offers(self, action: str) -> bool | None:
        drill = self.drill
        done = drill.solved and not drill.miss
        stalled = done and not (drill.asking or drill.game.over or self._moving or self._playing_out)
        return {
            "proceed": self.decided,
            "onward": done,
            "retry": bool(drill.miss),
            "hint": not (self._playing_out or stalled) and (drill.asking or None),
            "play_on": stalled,
        }.get(action, True)

    def is_chosen(self, action: str) -> bool:
        return action == "chains" and self.chains

    def action_proceed(self) -> None:
        (self.action_retry if self.drill.miss else self.action_onward)()

    def action_retry(self) -> None:
        self._stop()
        self.drill.retry()
        self.update_view()

    def action_play_on(self) -> None:
        self._playing_on = True
        self._move()
        self.update_view()

    @refusable
    async def action_hint(self) -> None:
        drill, game = self.drill, self.drill.game
        with self._thinking():
            slot = await drill.hint()
            if self.drill.game is game:
                self._hint = slot
                if not drill.solved:
                    await self.record()

    def action_chains(self) -> None:
        self.chains = not self.chains
        self.update_view()

    # What shows.

    def chain_overlay(self) -> Overlay:
        drill = self.drill
        return overlay(drill.game, ("you", "Blue") if drill.player == 1 else ("Red", "you"), drill.winner)

    def position(self) -> Position:
        marks = self.chain_overlay().marks if self.chains else {}
        playable = self.drill.asking and not self._playing_out
        return Position(self.drill.game, playable=playable, hint=self._hint, marks=marks)

    def _verdict(self) -> tuple[Span, str]:
        """A headline, and what follows it."""
        drill = self.drill
        if miss := drill.miss:
            return (f"Not {line_name(drill.game.board, miss.slot)}.", "$error bold"), miss.explanation
        if self._playing_on and drill.game.over:
            return ("You win!", "$success bold"), "Every line kept the win."
        if self._playing_on:
            return ("Still winning.", "$success bold"), "Any line that keeps the win will do."
        if drill.solved:
            return ("Right!", "$success bold"), self.moral()
        if drill.game is not drill.start:
            return ("Good. Again!", "$success bold"), self.task_text()
        return ("Your move.", "$bright bold"), self.task_text()

    def status(self) -> Text:
        drill, game = self.drill, self.drill.game
        if self._waiting:
            return [("Checking...", "$muted")]
        if self.chains and not self.beside and not self._playing_out:
            return self.chain_overlay().summary
        row = score_row(game, drill.player)
        if self._playing_out and self._moving:
            row.append((f"  {commentary(game, drill.player)}", "$accent"))
        return row

    def compose_panel(self) -> ComposeResult:
        yield from (self._heading, self._about, self._message, self._legend)

    def panel_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, action) for action in self.BUTTONS]

    def rows_below(self) -> int:
        return _TEXT_ROWS

    def update_panel(self) -> None:
        heading, about = self.about()
        self._heading.show(heading)
        self._about.show(about)
        self._legend.show(self.chain_overlay().legend if self.chains and not self._playing_out else "")
        headline, text = self._verdict()
        if self.beside:
            self._message.show([headline, "\n", text])
            return
        news = spans(self.news())
        longest_first: list[Text] = [[headline, " ", *news, text], [*news, text]]
        self._message.show(next(filter(self.fits, longest_first), text))

    def fits(self, message: Text) -> bool:
        """In the rows under the board."""
        return content(message).get_height({}, self.plan.panel.width - 2) <= _TEXT_ROWS
