"""A page with a seat at a game, and the widgets that follow the seat's state."""

from typing import Any

from textual import events
from textual.binding import Binding
from textual.reactive import var
from textual.widget import Widget
from typing_extensions import override

from dots_tui.games.seat import Seat
from dots_tui.games.state import SeatState
from dots_tui.ui.board.view import BoardView, Position, letters_of
from dots_tui.ui.screens.page import Page
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.stage import Stage

UNDO, LEAVE = Binding("u", "undo", "Undo"), Binding("v", "leave", "Leave")


def _allows(state: SeatState) -> object:
    return state.actions, state.later, state.record.over, state.record.public


class GameScreen(Page):
    """Its `load` calls `take_seat`, and its `compose` makes a `stage`."""

    seat: Seat
    stage: Stage
    state: var[SeatState] = var(None, init=False)  # type: ignore[arg-type]
    beside = var(False, init=False, bindings=True)
    """Whether the panel is beside the board."""
    on_top = var(False, init=False)

    def __init__(self) -> None:
        super().__init__()
        self.part_bindings: list[tuple[Part, Binding]] = []

    def take_seat(self, seat: Seat) -> None:
        """It closes with the page."""
        self.seat = seat
        self.keep(seat.close)
        seat.listen(self.sets(GameScreen.state), self.sets(Page.trouble))

    def position(self) -> Position:
        record = self.state.record
        return Position(record.game, letters_of(record), bool(self.state.sides) and record.turn is not None)

    def owner_of(self, action: str) -> Widget:
        """The part that has a binding for it, among those made so far, or else the page."""
        return next((part for part, binding in self.part_bindings if binding.action == action), self)

    def buttons(self, actions: str, classes: str = "", **options: Any) -> list[ActionButton]:
        """For actions with spaces between them."""
        return [
            ActionButton(
                self, action, of=self.owner_of(action), classes=f"does-{action} {classes}", **options
            )
            for action in actions.split()
        ]

    @property
    def decided(self) -> bool:
        return self.state.record.over

    def on_mount(self) -> None:
        self.watch(self.stage, "plan", lambda plan: setattr(self, "beside", plan.beside))

    def on_screen_resume(self) -> None:
        self.on_top = True

    def on_screen_suspend(self) -> None:
        self.on_top = False

    def watch_state(self, before: SeatState, state: SeatState) -> None:
        waited = not (before.your_turn or (before.record.over and state.record.over))
        if state.sides and waited and (state.your_turn or state.record.over):
            self.say("")  # "It is not your turn" has stopped being true.
        if _allows(before) != _allows(state):
            self.call_next(self.refresh_bindings)  # By then the parts have the state too.
        self.stage.position = self.position()

    @refusable
    async def on_board_view_chosen(self, event: BoardView.Chosen) -> None:
        await self.seat.play(event.slot, self.state.revision)

    async def on_key(self, event: events.Key) -> None:
        """The board keeps the focus, so Textual would never try the parts' bindings."""
        for part, binding in self.part_bindings:
            if binding.key == event.key and await self.app.run_action(binding.action, part):
                event.stop()
                return

    def action_undo(self) -> None:
        self.attempt(self.seat.undo)

    def action_leave(self) -> None:
        self.action_back()


class Part(Widget, inherit_css=False):
    """A widget of a game's page, made in its `compose`. It is handed each state, and its keys work like the page's."""

    state: var[SeatState] = var(None, init=False)  # type: ignore[arg-type]
    beside = var(False, init=False)
    keyless = var(False, init=False)

    def __init__(self, page: GameScreen, **options: Any) -> None:
        super().__init__(**options)
        self.page = page
        self.set_reactive(Part.state, page.state)
        self.data_bind(GameScreen.state, GameScreen.beside, GameScreen.keyless)
        page.part_bindings += [(self, binding) for binding in Binding.make_bindings(self.BINDINGS)]

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return None if self.page.cramped else True
