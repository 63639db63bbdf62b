"""The one game screen. It holds a seat, and shows whatever the seat's state is."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual.geometry import Region

from dots_tui.play.games.seat import Seat
from dots_tui.play.games.state import SeatState
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Span, Text
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.players import PLATE_HEIGHT, Player, paint_final_score, paint_plate, paint_share

THINKING_AFTER_SECONDS = 0.7
COLOURS = ("", "Red", "Blue")


class ResultCard(Card):
    ASIDE = True

    def __init__(self, screen: "GameScreen") -> None:
        title, tone = screen.verdict()
        super().__init__(title, tone=tone)
        self._screen = screen

    def buttons(self) -> Sequence[Button]:
        return self._screen.result_buttons()

    def paint_body(self, column: Column) -> None:
        self._screen.paint_result(column, self.roomy)

    def paint_buttons(self, column: Column) -> None:
        column.button_grid(self.buttons(), spacing=self.roomy)


class GameScreen(BoardPage, inherit_css=False):
    """Give it a seat, or override `sit`. It closes the seat when it closes."""

    seat: Seat

    def __init__(self, seat: Seat | None = None, heading: str = "") -> None:
        super().__init__()
        self.heading = heading or self.heading
        if seat:
            self.seat = seat
        self._seen: SeatState | None = None
        self._result: Card | None = None
        self._thinking = False
        self._alarm: asyncio.TimerHandle | None = None

    async def sit(self) -> Seat:
        return self.seat

    async def load(self) -> None:
        self.seat = await self.sit()
        self.keep(self.seat.close)
        self.keep(partial(self.wake_in, None))
        self.seat.listen(lambda _: self.call_later(self._catch_up), self.heard(self.set_trouble))

    def _catch_up(self) -> None:
        if self.is_active and self.state is not self._seen:
            self.dots.redraw()

    @property
    def state(self) -> SeatState:
        return self.seat.state

    @property
    def decided(self) -> bool:
        return self.state.record.over

    def draw(self, slot: int) -> object:
        return self.seat.play(slot, self.state.revision)

    def wake_in(self, seconds: float | None) -> None:
        """Redraws then, in place of any earlier request."""
        if self._alarm:
            self._alarm.cancel()
        self._alarm = (
            None
            if seconds is None
            else asyncio.get_running_loop().call_later(seconds, self.call_later, self._woken)
        )

    def _woken(self) -> None:
        self._thinking = self.state.computer_to_move
        if self.is_active:
            self.dots.redraw()

    def update_board(self) -> None:
        if self.state is not self._seen:
            before, self._seen = self._seen, self.state
            self.changed(before)

    def changed(self, before: SeatState | None) -> None:
        """Runs before a new state is first painted."""
        state, board = self.state, self.board
        board.game, board.hint = state.game, None
        board.letters = ("A", "P") if state.record.kind == "streak" else ("R", "B")
        board.read_only = not state.sides or state.record.turn is None
        self._thinking = False
        self.wake_in(THINKING_AFTER_SECONDS + self.services.pace() if state.computer_to_move else None)
        if before and state.sides and not before.your_turn and (state.your_turn or state.record.over):
            self.notice = ""  # "It is not your turn" has stopped being true.
        same_end = before is not None and before.record.over and before.record.id == state.record.id
        if self._result and not (state.record.over and same_end):
            self._result.close()
        if state.record.over and not same_end:
            self.show_result()

    # The game in progress.

    def names(self) -> tuple[str, str]:
        return self.state.record.names

    def player(self, side: int) -> Player:
        record = self.state.record
        detail = (
            "you"
            if self.state.you == side
            else ""
            if record.player_ids[side - 1] or record.live
            else "computer"
        )
        letter, boxes = self.board.letters[side - 1], record.game.score[side - 1]
        return Player(side, self.names()[side - 1], letter, boxes, record.turn == side, detail)

    def turn_text(self) -> Span:
        state, turn = self.state, self.state.record.turn
        if turn is None:
            title, tone = self.verdict()
            return title, f"{tone} bold"
        ink, again = f"{PLAYER_TONES[turn]} bold", bool(state.game.boxes_just_closed)
        if state.you == turn:
            return "Your turn, again!" if again else "Your turn", ink
        who = self.short_name(turn)
        return (
            f"{who} is thinking..." if self._thinking else f"{who} again!" if again else f"{who}'s turn",
            ink,
        )

    def short_name(self, side: int) -> str:
        return "AI" if self.state.record.kind == "streak" and side == 1 else COLOURS[side]

    def status(self) -> Text:
        red, blue = self.state.game.score
        return [(f"Red {red}", "red"), (" · ", "dim"), (f"Blue {blue}", "blue"), "   ", self.turn_text()]

    def buttons(self) -> list[Button]:
        if self.state.record.over:
            return [Button("Result", "enter", self.show_result)]
        return self.playing_buttons()

    def playing_buttons(self) -> list[Button]:
        return [Button("Undo", "u", self.seat.undo)] if self.state.record.kind == "practice" else []

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        column, game = Column(canvas, region.x, region.y - 1, region.width), self.state.game
        for side in (1, 2):
            paint_plate(canvas, column.take(PLATE_HEIGHT), self.player(side))
        paint_share(canvas, column.take(1), game.score, game.board.box_count)
        self.paint_details(column)

    def paint_details(self, column: Column) -> None:
        """Under the players' plates."""

    def action_for(self, key: str) -> Action | None:
        if self.state.record.over:  # The card's keys work with the card closed, too.
            keys = {button.key: button.action for button in self.result_buttons() if button.enabled}
            return self.show_result if key == " " else keys.get(key)
        return super().action_for(key)

    # The result.

    def show_result(self) -> None:
        self._result = ResultCard(self)
        self.cards.insert(0, self._result)  # Under any question that is waiting for its answer.

    def verdict(self) -> tuple[str, str]:
        """A title, and its tone."""
        record, you = self.state.record, self.state.you
        if not record.winner:
            return "Void game" if record.reason == "void" else "A draw", "gold"
        if you:
            return ("You win!", "good") if record.winner == you else ("You lose", "bad")
        return f"{self.names()[record.winner - 1]} wins", PLAYER_TONES[record.winner]

    def paint_result(self, column: Column, roomy: bool) -> None:
        if roomy or not self.rows_above():  # What stands above the board already has the score.
            paint_final_score(column, self.player(1), self.player(2), roomy)
        if text := self.result_text():
            column.gap(roomy)
            column.text(text, align="center")

    def result_text(self) -> Text:
        return ""

    def study_buttons(self) -> list[Button]:
        return [Button("Review", "r", self._review), Button("Replay", "p", self._replay)]

    def _review(self) -> None:
        from dots_tui.ui.learn.review import ReviewScreen

        self.dots.open_page(ReviewScreen(self.state.record))

    def _replay(self) -> None:
        from dots_tui.ui.learn.replay import ReplayScreen

        self.dots.open_page(ReplayScreen(self.state.record))

    def result_buttons(self) -> list[Button]:
        undo = [Button("Undo", "u", self.seat.undo)] if self.state.record.kind == "practice" else []
        return [*undo, Button("Leave", "v", self.back)]
