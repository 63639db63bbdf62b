"""Classic: the notebook game."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.destination import Destination
from dots_tui.games.records import GameRecord, seat_names
from dots_tui.games.state import SeatState
from dots_tui.notation import describe_size
from dots_tui.notation.positions import describe_start
from dots_tui.notation.words import listed
from dots_tui.solo.classic import IN_A_ROW, ClassicSeat, Suggestion
from dots_tui.solo.evening import regulars
from dots_tui.solo.setup import Setup, asked_for, laid_out, needs_new_game, under_way
from dots_tui.solo.wording import counts_against
from dots_tui.ui.board.overlay import Overlay, concerned, overlay
from dots_tui.ui.board.plan import LEAST_SPAN
from dots_tui.ui.board.view import Position
from dots_tui.ui.cards.question import Question
from dots_tui.ui.cards.setup import SetupCard
from dots_tui.ui.screens.game import UNDO, GameScreen
from dots_tui.ui.screens.game_parts import Result, Scoreboard, TurnStatus, upright_plates
from dots_tui.ui.screens.hints import HINT_ROWS, Hints
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import COLOURS
from dots_tui.ui.widgets.seats import LEGEND_ROWS, legend, ranking, tally_of_two
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.words import Words


def _result_actions(record: GameRecord) -> tuple[str, str]:
    """The result card's buttons, and what has only a key."""
    if record.game.seats > 2:
        return "again replay share", "options undo review"
    return (
        f"{'again' if record.at_keyboard else 'new_game harder easier'} review share",
        "options undo replay",
    )


class ClassicScreen(GameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "new_game", "New game"),
        Binding("a", "again", "Again"),
        Binding("o", "options", "Options"),
        Binding("c", "chains", "Chains"),
        UNDO,
        Binding("t", "harder", "Harder"),
        Binding("t", "easier", "Easier"),
    ]
    CRAMPED_ACTIONS = ("options",)

    seat: ClassicSeat
    chains = var(False, init=False, bindings=True)
    suggestion: var[Suggestion | None] = var(None, init=False, bindings=True)
    tally: var[tuple[int, ...]] = var((), init=False)
    """Each seat's wins this evening, once a game at one keyboard is over."""

    def __init__(self, destination: Destination | None = None) -> None:
        super().__init__()
        self._destination = destination or Destination()

    async def load(self) -> None:
        self.take_seat(await self.services.classic())
        if setup := asked_for(self._destination, self.state):
            if under_way(self.state):
                self.call_later(self._new_game, setup)
            else:
                await self.seat.new_game(setup)
        if self.decided:
            self.set_reactive(ClassicScreen.suggestion, await self.seat.suggestion())
            self.set_reactive(ClassicScreen.tally, await self.seat.tally())

    @override
    def compose(self) -> ComposeResult:
        self._result = Result(self, *_result_actions(self.state.record))
        self.set_class(self.state.game.seats > 2, "-many")
        self._hints = Hints(self, id="details").data_bind(ClassicScreen.chains)
        self._legend = Words(id="legend", classes="below")
        self._top_bar = TopBar(
            self,
            *self.buttons("new_game", classes="-bare"),
            *self.buttons("play_out", classes="-bare", narrow="Play"),
            *self.buttons("lesson", classes="-bare"),
        )
        self.stage = Stage(
            self,
            self.position(),
            *(Scoreboard(self), self._hints, self._legend),
            buttons=self.buttons("show_result hint undo chains options"),
            plates=upright_plates(self),
            status=TurnStatus(self),
        )
        yield from (self._top_bar, self.stage, self._result)

    # What shows.

    def on_mount(self) -> None:
        self.observe(self._show_title, "state", "window")
        self.stage.observe(self._show_chains, "state", "beside", "chains")
        self.observe(self._show_ending, "suggestion", "tally", "beside", "state")
        self.watch(self._hints, "advice", self._show_title, init=False)
        self.watch(self._hints, "advice", self._show_chains, init=False)

    def watch_state(self, before: SeatState, state: SeatState) -> None:
        self.suggestion = self._hints.advice = None
        self.tally = ()
        self._result.actions, self._result.keyed = _result_actions(state.record)
        if state.game.seats != before.game.seats:
            self.set_class(state.game.seats > 2, "-many")
            self.call_next(self.refresh_bindings)
        super().watch_state(before, state)
        if self.decided:
            self._look_back()

    @refusable
    async def _look_back(self) -> None:
        ended, suggestion, tally = self.state.record.id, await self.seat.suggestion(), await self.seat.tally()
        if self.decided and self.state.record.id == ended:
            self.suggestion, self.tally = suggestion, tally

    def position(self) -> Position:
        advice, chains = self._hints.advice, self._overlay()
        marks = concerned(advice.trap if advice else None, chains.marks if chains else {})
        return replace(super().position(), hint=advice.hint.slot if advice else None, marks=marks)

    def _overlay(self) -> Overlay | None:
        record, advice = self.state.record, self._hints.advice
        if not self.chains or self.decided or record.game.seats > 2:
            return None
        return overlay(
            record.game, record.names if record.seats else COLOURS[1:], advice.winner if advice else None
        )

    def _show_chains(self) -> None:
        """Among three or four, the legend is of their initials."""
        if self.state.game.seats > 2:
            shown = not (self.beside or self.decided) and self.stage.spare_rows >= LEGEND_ROWS + self.tap_rows
            self._legend.show(legend(self.state.record) if shown else "")
            self.stage.position, self.stage.rows_below = self.position(), LEGEND_ROWS * shown
            return
        chains = self._overlay()
        self._legend.show("" if chains is None else chains.legend if self.beside else chains.summary)
        rows = (chains is not None) + HINT_ROWS * self.stage.upright
        self.stage.position, self.stage.rows_below = self.position(), rows

    def _show_title(self) -> None:
        """A hint brings buttons of its own, which need the room."""
        game, record, advised = self.state.game, self.state.record, self._hints.advice
        opponent = "Friends" if game.seats > 2 else record.opponent.capitalize()
        self._top_bar.set_class(advised is not None, "-advised")
        if self.narrow:
            self.title = f"{game.board.rows}×{game.board.cols}" + ("" if advised else f" {opponent}")
        else:
            self.title = f"Classic · {describe_start(laid_out(record))} {opponent}"

    def _show_ending(self) -> None:
        record, suggestion = self.state.record, self.suggestion
        tally = self.tally if len(self.tally) == record.game.seats else ()
        if record.game.seats > 2:
            width = self.stage.plan.panel.width - 2 if self.beside else LEAST_SPAN - 2
            self._result.text = ranking(record, width, tally)
        elif suggestion:
            ended, gap = "won" if suggestion.harder else "lost", "\n" if self.beside else " "
            advice = (f"Try {suggestion.level.capitalize()}?", "$accent bold")
            self._result.text = [f"You {ended} the last {IN_A_ROW}.{gap}", advice]
        else:
            self._result.text = tally_of_two(record, tally) if tally else counts_against(record)

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        harder = self.suggestion and self.suggestion.harder
        only_if = {
            "chains": not self.decided and self.state.game.seats == 2,
            "again": "again" in self.state.actions,
            "harder": harder is True,
            "easier": harder is False,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    def is_chosen(self, action: str) -> bool:
        return action == "chains" and self.chains

    def action_chains(self) -> None:
        self.chains = not self.chains

    def action_new_game(self) -> None:
        self._new_game(Setup.of(self.state))

    def action_again(self) -> None:
        self.attempt(self.seat.again)

    def action_harder(self) -> None:
        if self.suggestion:
            self._new_game(replace(Setup.of(self.state), opponent=self.suggestion.level))

    action_easier = action_harder

    @refusable
    async def action_options(self) -> None:
        offered = await regulars(self.services.account)
        self.app.push_screen(SetupCard(Setup.of(self.state), offered, self._apply))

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
        who = f"for {listed(seat_names(setup.seats))}" if setup.seats else f"against {rival}"
        text = f"The game under way will be lost. The new one is {describe_size(setup.start.board)}, {who}."
        self.app.push_screen(
            Question("Start a new game?", text, "Yes, new game", partial(self.seat.new_game, setup))
        )
