"""The one game screen. It holds a seat, and shows whatever the seat's state is."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer

from dots_tui.games.seat import Seat
from dots_tui.games.state import SeatState
from dots_tui.ui.board.view import Position, letters_of
from dots_tui.ui.cards.result import Result, ResultCard
from dots_tui.ui.screens.board_page import HOW_TO_MOVE, BoardPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS, Span, Text, player_style
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import Player, PlayerPlate, Players, ShareBar
from dots_tui.ui.widgets.words import Words

THINKING_AFTER_SECONDS = 0.7
UNDO, LEAVE = Binding("u", "undo", "Undo"), Binding("v", "leave", "Leave")
_MOODS = {"won": "$success", "lost": "$error", "level": "$accent", "side-1": "$red", "side-2": "$blue"}


class GameScreen(BoardPage):
    """It closes its seat when it closes."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "show_result", "Result", key_display="Enter")
    ]
    BUTTONS: ClassVar[tuple[str, ...]] = ()
    RESULT_BUTTONS: ClassVar[tuple[str, ...]] = ()
    """Actions. Those on the card alone are on offer once the game is over, and those in the panel alone until then."""

    seat: Seat
    state: SeatState
    """The latest that the screen has heard."""

    def __init__(self) -> None:
        super().__init__()
        self.card: ResultCard | None = None
        self.details = Words(id="details")
        self._plates, self._share = (PlayerPlate(), PlayerPlate()), ShareBar()
        self._result_due = self._just_ended = self._thinking = False
        self._alarm: Timer | None = None

    async def sit(self) -> Seat:
        raise NotImplementedError

    async def load(self) -> None:
        self.seat = await self.sit()
        self.keep(self.seat.close)
        self.state = self.seat.state
        self._result_due = self.state.record.over
        self.seat.listen(self.heard(self._take), self.heard(self.set_trouble))

    def _take(self, _: SeatState) -> None:
        before, self.state = self.state, self.seat.state
        state, self._thinking = self.state, False
        if state.sides and not before.your_turn and (state.your_turn or state.record.over):
            self.say("")  # "It is not your turn" has stopped being true.
        same_game = before.record.id == state.record.id
        if not (same_game and before.record.over == state.record.over):
            self._result_due, self._just_ended = state.record.over, same_game
            if self.card:
                self.card.close()
        if state is not before:
            self.changed()
        self.wake_in(THINKING_AFTER_SECONDS + self.services.pace() if state.computer_to_move else None)
        self.update_view()

    def changed(self) -> None:
        """Runs before a new state is first shown."""

    def wake_in(self, seconds: float | None) -> None:
        """Updates the view then, in place of any earlier request."""
        if self._alarm:
            self._alarm.stop()
        self._alarm = None if seconds is None else self.set_timer(seconds, self._woken)

    def _woken(self) -> None:
        self._thinking = self.state.computer_to_move
        self.update_view()

    @property
    def decided(self) -> bool:
        return self.state.record.over

    @property
    def buttons_covered(self) -> bool:
        return self.beside and self.decided and (self._result_due or not self.is_active)

    async def draw(self, slot: int) -> None:
        await self.seat.play(slot, self.state.revision)

    def offers(self, action: str) -> bool | None:
        after, during = action in (*self.RESULT_BUTTONS, "show_result"), action in self.BUTTONS
        return (after if self.state.record.over else during) or not (after or during)

    @refusable
    async def action_undo(self) -> None:
        await self.seat.undo()

    def action_leave(self) -> None:
        self.action_back()

    # The game in progress.

    def position(self) -> Position:
        state = self.state
        return Position(
            state.game, letters_of(state.record), bool(state.sides) and state.record.turn is not None
        )

    def names(self) -> tuple[str, str]:
        return self.state.record.names

    def player(self, side: int) -> Player:
        record = self.state.record
        person = record.player_ids[side - 1] or record.live
        detail = "you" if self.state.you == side else "" if person else "computer"
        letter, boxes = letters_of(record)[side - 1], record.game.score[side - 1]
        return Player(side, self.names()[side - 1], letter, boxes, record.turn == side, detail)

    def players(self) -> Players:
        return self.player(1), self.player(2)

    def turn_text(self) -> Span:
        state, turn = self.state, self.state.record.turn
        if turn is None:
            heading, mood = self.verdict()
            return heading, f"{_MOODS[mood]} bold"
        style, again = f"{player_style(turn)} bold", bool(state.game.boxes_just_closed)
        if state.you == turn:
            return "Your turn, again!" if again else "Your turn", style
        who = "AI" if state.record.kind == "streak" and turn == 1 else COLOURS[turn]
        return (
            f"{who} is thinking..." if self._thinking else f"{who} again!" if again else f"{who}'s turn",
            style,
        )

    @property
    def needs_telling(self) -> bool:
        """Whether the player has a first line to draw, and no panel to say how."""
        state = self.state
        return state.your_turn and not self.beside and not set(state.sides) & set(state.game.movers)

    def status(self) -> Text:
        if self.needs_telling:
            return [self.turn_text(), (": tap, or arrows and Enter", "$muted")]
        return [*self.score_text(), self.turn_text()]

    def score_text(self) -> list[Span]:
        red, blue = self.state.game.score
        return [(f"Red {red}", "$red"), (" · ", "$dim"), (f"Blue {blue}", "$blue"), ("   ", "")]

    def compose_panel(self) -> ComposeResult:
        yield from self._plates
        yield self._share
        yield self.details

    def panel_buttons(self) -> list[ActionButton]:
        return [
            ActionButton(self, action, classes=f"does-{action}") for action in ("show_result", *self.BUTTONS)
        ]

    def details_text(self) -> Text:
        """Under the players' plates."""
        return HOW_TO_MOVE if self.position().playable else ""

    def update_panel(self) -> None:
        players = self.players()
        for plate, player in zip(self._plates, players, strict=True):
            plate.player = player
        self._share.boxes = (*self.state.game.score, self.state.game.board.box_count)
        self.details.show(self.details_text())

    # The result.

    def update_body(self) -> None:
        if self.card and (self.card.closing or self.card not in self.app.screen_stack):
            self.card = self.stage.covered_rows = None
        super().update_body()
        if self._result_due and self.is_active and not self.cramped:
            self._open_card()
        elif self.card:
            self.card.show(self._result())

    def action_show_result(self) -> None:
        self._result_due, self._just_ended = True, False
        self.update_view()

    def _open_card(self) -> None:
        self._result_due, winner = False, self.state.record.winner
        self.card = ResultCard(self, self.RESULT_BUTTONS, self._result())
        if self._just_ended and self.host.animated and winner and self.state.you in (winner, None):
            self.board.celebrate(winner)
            if self.state.unsaved_best:
                self.card.celebrate()
        self.app.push_screen(self.card)

    def on_result_card_resized(self, event: ResultCard.Resized) -> None:
        if self.card and event.rows != self.stage.covered_rows:
            self.stage.covered_rows = event.rows
            self.update_view()

    def _result(self) -> Result:
        panel = self.plan.panel if self.beside else None
        return Result(*self.verdict(), self.players(), self.result_text(), panel, self.link())

    def link(self) -> str:
        """To the page of the finished game, if it has one."""
        return ""

    def verdict(self) -> tuple[str, str]:
        """A heading, and its mood."""
        record, you = self.state.record, self.state.you
        if not record.winner:
            return "Void game" if record.reason == "void" else "A draw", "level"
        if you:
            return ("You win!", "won") if record.winner == you else ("You lose", "lost")
        return f"{self.names()[record.winner - 1]} wins", f"side-{record.winner}"

    def result_text(self) -> Text:
        return ""
