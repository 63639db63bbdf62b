"""The board of a lesson or a puzzle: find the line, and see a wrong one played out."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from textual.geometry import Region

from dots_tui.notation import line_name
from dots_tui.play.learn.drill import Drill
from dots_tui.rules import Game, other
from dots_tui.ui.learn.overlay import LEGEND_HEIGHT, Overlay, overlay
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Span, Text, wrapped
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.game import COLOURS, THINKING_AFTER_SECONDS
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column

_TEXT_ROWS = 4
"""In a narrow window. Always the same, so that the board stays still."""
_LEAST_SECONDS = 0.1
_PLAYOUT_SHARE = 0.7
"""Of the player's pace. A whole ending is many lines."""


class DrillPage(BoardPage, inherit_css=False):
    drill: Drill

    def __init__(self) -> None:
        super().__init__()
        self.chains = False
        self.helped = False
        self._moving: asyncio.Task[None] | None = None
        self._playing_on = False
        self._waiting = False

    # What a lesson or a puzzle overrides.

    def task_text(self) -> str:
        raise NotImplementedError

    def moral(self) -> str:
        raise NotImplementedError

    async def record_solved(self) -> None:
        raise NotImplementedError

    def onward(self) -> Button:
        """Where to go once it is solved."""
        raise NotImplementedError

    def paint_title(self, column: Column) -> None:
        raise NotImplementedError

    # Play.

    def begin(self, game: Game, best_only: bool = False) -> None:
        self._stop()
        services = self.services
        self.drill = Drill(services.backend.engine, game, services.account.profile.id, best_only)
        self.helped = self._playing_on = False
        self.board.game, self.board.hint = game, None
        self.board.point_at(game.empty_slots[len(game.empty_slots) // 4])

    async def draw(self, slot: int) -> None:
        drill, solved = self.drill, self.drill.solved
        with self._thinking():
            await drill.attempt(slot)
        if drill is not self.drill:
            return
        self.board.hint = None
        if drill.miss or self._playing_on:
            self._move()
        elif drill.solved and not solved:
            await self.record_solved()

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        """The solver answers at once, unless it is still starting or the server is busy."""

        def say_so() -> None:
            self._waiting = True
            self.dots.redraw()

        alarm = asyncio.get_running_loop().call_later(THINKING_AFTER_SECONDS, say_so)
        try:
            yield
        finally:
            alarm.cancel()
            self._waiting = False

    def _move(self) -> None:
        self._stop()
        self._moving = self.act(self._advance)

    def _stop(self) -> None:
        if self._moving:
            self._moving.cancel()

    async def _advance(self) -> None:
        drill, pace = self.drill, self.services.pace()
        # A miss is there to be watched, whatever the pace. First there is a verdict to read.
        pause = max(2 * pace, _LEAST_SECONDS) if drill.miss else pace
        while not (drill.asking or drill.game.over):
            await asyncio.sleep(pause)
            await drill.advance()
            self.dots.redraw()
            pause = max(pace * _PLAYOUT_SHARE, _LEAST_SECONDS) if drill.miss else pace

    def _retry(self) -> None:
        self._stop()
        self.drill.retry()

    def _play_on(self) -> None:
        self._playing_on = True
        self._move()

    async def _hint(self) -> None:
        game = self.drill.game
        with self._thinking():
            slot = await self.drill.hint()
        if self.drill.game is game:
            self.board.hint, self.helped = slot, True

    def _toggle_chains(self) -> None:
        self.chains = not self.chains

    def buttons(self) -> list[Button]:
        drill = self.drill
        chains = Button("Chains", "c", self._toggle_chains, chosen=self.chains)
        if drill.miss:
            return [Button("Try again", "t", self._retry), chains]
        hint = Button("Hint", "i", self._hint, enabled=drill.asking)
        if not drill.solved:
            return [hint, chains]
        stalled = not (drill.asking or drill.game.over) and (self._moving is None or self._moving.done())
        return [self.onward(), Button("Play on", "p", self._play_on) if stalled else hint, chains]

    @property
    def decided(self) -> bool:
        drill = self.drill
        return bool(drill.miss) or (drill.solved and (drill.game.over or not self._playing_on))

    def action_for(self, key: str) -> Action | None:
        if key in ("enter", " ") and self.decided:
            return self._retry if self.drill.miss else self.onward().action
        return super().action_for(key)

    # Painting.

    @property
    def _overlay(self) -> Overlay:
        return overlay(self.drill.game, ("you", "Blue") if self.drill.player == 1 else ("Red", "you"))

    def update_board(self) -> None:
        self.board.game, self.board.read_only = self.drill.game, not self.drill.asking
        self.board.marks = self._overlay.marks if self.chains else {}

    def _message(self) -> tuple[Span, str]:
        """A headline, and what follows it."""
        drill = self.drill
        if miss := drill.miss:
            return (f"Not {line_name(drill.game.board, miss.slot)}.", "bad bold"), miss.explanation
        if drill.solved and drill.game.over:
            return ("You win!", "good bold"), "Every line kept the win."
        if self._playing_on:
            return ("Still winning.", "good bold"), "Any line that keeps the win will do."
        if drill.solved:
            return ("Right!", "good bold"), self.moral()
        if drill.game is not drill.start:
            return ("Good. Again!", "good bold"), self.task_text()
        return ("Your move.", "bright bold"), self.task_text()

    def status(self) -> Text:
        drill, game = self.drill, self.drill.game
        if self._waiting:
            return [("Checking...", "muted")]
        if self.chains and not self.panel and not drill.miss:
            return self._overlay.summary
        me, them = drill.player, other(drill.player)
        return [
            (f"You ({COLOURS[me]}) {game.score[me - 1]}", f"{PLAYER_TONES[me]} bold"),
            (" · ", "dim"),
            (f"{COLOURS[them]} {game.score[them - 1]}", PLAYER_TONES[them]),
        ]

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        column = Column(canvas, region.x, region.y, region.width)
        self.paint_title(column)
        column.gap()
        headline, text = self._message()
        column.text([headline])
        column.text(text)
        if self.chains:
            column.y = max(column.y, region.bottom - LEGEND_HEIGHT)
            self._overlay.paint(column)

    def rows_below(self, width: int) -> int:
        return _TEXT_ROWS

    def paint_below(self, canvas: Canvas, region: Region) -> None:
        headline, text = self._message()
        rows = wrapped([headline, " ", text], region.width)
        if len(rows) > region.height:
            rows = wrapped(text, region.width)
        for y, row in zip(region.line_range, rows, strict=False):
            canvas.text(region.x, y, row)
