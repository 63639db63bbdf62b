"""A game between two people, or a Streak run, to play or to watch."""

from typing import ClassVar
from weakref import WeakSet

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.state import SeatState
from dots_tui.online.records import Offer
from dots_tui.online.seats import LiveSeat, TableSeat
from dots_tui.online.talk import Company
from dots_tui.ui.cards.question import Question
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.game import LEAVE, GameScreen
from dots_tui.ui.screens.game_parts import (
    Scoreboard,
    ScoreRow,
    TurnStatus,
    away_from,
    how_to_move,
    upright_plates,
)
from dots_tui.ui.screens.online.alerts import Absence, Alert, EmptySeat, Takeback, TurnBell
from dots_tui.ui.screens.online.ending import LiveResult, Rematch
from dots_tui.ui.screens.online.talk import Talk, terms
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import width_of
from dots_tui.ui.widgets.line_list import LinesSoFar
from dots_tui.ui.widgets.stage import Stage
from dots_tui.ui.widgets.way_back import WayBack
from dots_tui.ui.widgets.words import Words

_COPY_WAY_BACK = Binding("o", "copy_way_back")
_URGENT = "let_in keep_out allow deny sit claim call_off"


class LiveScreen(GameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "resign", "Resign"),
        Binding("x", "abort", "Abort"),
        Binding("n", "next_game", "Next game"),
        Binding("s", "standings", "Standings"),
        LEAVE,
        _COPY_WAY_BACK,
    ]

    company = var(Company(), init=False)

    def __init__(self, game_id: int, invited: bool = False) -> None:
        super().__init__()
        self.game_id, self._invited = game_id, invited
        self._way_back = WayBack(_COPY_WAY_BACK.key)
        self._questions = WeakSet[Question]()

    async def load(self) -> None:
        online = self.services.need_online()
        inbox = online.inbox
        by_days = any(game.listed.id == self.game_id for game in inbox.correspondence)
        if by_days or (inbox.playing and inbox.game_id == self.game_id):
            self._way_back.show(await online.way_back())
            self._way_back.code.show(self.services.account.resume_code or "")
        self.take_seat(seat := await online.seat(self.game_id))
        if isinstance(seat, TableSeat):
            self.set_reactive(LiveScreen.company, seat.company)
            seat.companies.add(self.sets(LiveScreen.company))
        if seat.state.game.seats > 2:  # It is over, and this page has room for two.
            self.host.open(routes.page("replay", seat.state.record))

    @property
    def redundant(self) -> bool:
        return self.state.game.seats > 2 or any(
            isinstance(page, LiveScreen)
            and (page.game_id, page.state.sides) == (self.game_id, self.state.sides)
            for page in self.app.screen_stack
        )

    def answers(self, offer: Offer) -> bool:
        """Whether the page asks for the player's answer to it, so that it needs no card of its own."""
        if not (self.is_mounted and self.in_sight):
            return False
        return self._empty_seat.answers(offer) or bool(self.result.card and self._rematch.answers(offer))

    @override
    def compose(self) -> ComposeResult:
        self.result, self._rematch, self._status = LiveResult(self), Rematch(self), TurnStatus(self)
        self._empty_seat, self._first_line = EmptySeat(self, self._invited), Alert(self)
        self._alerts = self._empty_seat, Takeback(self), *self.more_alerts(), Absence(self), self._first_line
        self._terms, self._lines = Words(id="terms"), LinesSoFar(self.state.game)
        self._talk = Talk(self).data_bind(LiveScreen.company)
        above = [
            *self.buttons("talk table", classes="-bare way-out"),
            *self.buttons(f"{_URGENT} resign abort", classes="-bare unless-beside"),
        ]
        self._top_bar = TopBar(self, *([] if self.touch else above))  # A thumb finds them all below.
        self.stage = Stage(
            self,
            self.position(),
            *(Scoreboard(self), self._terms, *self._alerts, self._lines, self._talk, self._way_back),
            buttons=self.buttons(
                f"show_result {_URGENT} next_game takeback resign abort" + " talk table" * self.touch
            ),
            above=ScoreRow(self),
            plates=upright_plates(self),
            status=self._status,
            steady=bool(self.state.you) and self.state.record.correspondence,
        )
        self.set_class("takeback" in self.state.actions | self.state.later, "-takeback", update=False)
        yield from (self._top_bar, self.stage, self.result, self._rematch)

    def more_alerts(self) -> list[Alert]:
        return []

    # What shows.

    def on_mount(self) -> None:
        TurnBell(self)
        self.seat.listen(lambda _: self.host.update_attention())
        self.observe(self._show_title, "state", "company", "window")
        self.observe(self._show_panel, "state", "company", "beside", "keyless")
        self.watch(self._rematch, "status", lambda status: setattr(self.result, "rematch", status))
        self.watch(self._talk, "parting_words", lambda words: setattr(self.result, "parting_words", words))
        self.watch(self.stage, "plan", self._show_way_back)
        self.bindings_updated_signal.subscribe(self, self._make_room_in_top_bar, immediate=True)
        if self._way_back.text and not (self.stage.beside or self._way_back_rows):
            self.say(self._way_back.caption(self.window.width), self._way_back.spelled(self.window.width))

    def watch_state(self, before: SeatState, state: SeatState) -> None:
        super().watch_state(before, state)
        old, new = before.record, state.record
        if new.live:
            self.game_id = new.id  # A spectator's seat moves on to the rematch.
        if (old.over, old.counts) != (new.over, new.counts):
            for question in self._questions:
                if question in self.app.screen_stack:
                    question.close()  # What it promised has stopped being true.
        self._show_way_back()

    def watch_profile(self) -> None:
        if isinstance(self.seat, TableSeat):
            self.company = self.seat.company  # They may have muted it.

    def _show_title(self) -> None:
        record, watching = self.state.record, self.company.watching
        if record.live:
            self.title = f"{'Game' if self.state.sides else 'Watching'} {record.id}"
        else:
            lost = record.lost_streak
            streak = f"Streak of {lost} ended" if lost else f"Streak {record.streak}"
            kind = streak if record.kind == "streak" else record.kind.capitalize()
            self.title = f"Watching · {kind}"
        self.sub_title = f"{watching} watching" if watching and not self.narrow else ""

    def _show_panel(self) -> None:
        state = self.state
        untold = state.you and not self.decided and state.you not in state.game.movers
        room = not (self._way_back.text and self.company.remarks)
        self._first_line.tell(how_to_move(self.keyless) if untold and room else "", brief="")
        self._terms.show(terms(state))
        self._lines.game = state.game
        self.on_alert_changed()

    def on_alert_changed(self) -> None:
        first = next((alert for alert in self._alerts if width_of(alert.text)), None)
        for alert in self._alerts:
            alert.foremost = alert is first
        self._lines.set_class(first is not None, "-hidden")
        self._status.instead = first.brief if first and not self.beside else ""

    def _make_room_in_top_bar(self, _: object) -> None:
        """A narrow one has room for two buttons."""
        urgent = {action for action in _URGENT.split() if self.owner_of(action).check_action(action, ())}
        self._top_bar.update_classes({"-asked": bool(urgent & {"let_in", "allow"}), "-crowded": bool(urgent)})

    @property
    def _way_back_rows(self) -> int:
        """Under the board, if that leaves room for the board. By correspondence, Next game is there."""
        shown = self._way_back.text and not (self.decided or self.state.record.correspondence)
        rows = len(self._way_back.parts(self.window.width - 2)) if shown else 0
        return rows if rows <= self.stage.spare_rows else 0

    def _show_way_back(self) -> None:
        state, rows = self.state, self._way_back_rows
        needed = away_from(state) or "answer_takeback" in state.actions
        shown = self._way_back.text and not (self.decided or needed) if self.stage.beside else rows
        self._way_back.set_class(not shown, "-hidden")
        self.stage.rows_below = rows

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state, live = self.state, self.state.record.live
        only_if = {
            "abort": "abort" in state.actions,
            "resign": "resign" in state.actions and "abort" not in state.actions,
            "next_game": bool(state.you and state.record.correspondence and self._next_game()),
            "standings": bool(self.decided and live and live.tournament),
            "leave": self.decided,
            "copy_way_back": bool(self._way_back.text),
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    @refusable
    async def action_back(self) -> None:
        async def leave() -> None:
            self.host.close(self)

        record = self.state.record
        if self.state.sides and not (record.over or record.correspondence):
            clock = ", and so does your clock" if record.live and record.live.clocks else ""
            text = f"The game goes on{clock}. Online brings you back."
            self._ask(Question("Leave the board?", text, "Yes, leave", leave))
            return
        await self._rematch.give_up()
        await self._empty_seat.give_up()
        await leave()

    def action_resign(self) -> None:
        self._ask(Question("Resign?", "Your opponent will win this game.", "Yes, resign", self.seat.resign))

    def action_abort(self) -> None:
        assert isinstance(self.seat, LiveSeat)
        text = "One of you has drawn no line, so the game will be void."
        self._ask(Question("Abort?", text, "Yes, abort", self.seat.abort))

    def _ask(self, question: Question) -> None:
        self._questions.add(question)
        self.app.push_screen(question)

    def action_copy_way_back(self) -> None:
        self._way_back.copy()

    async def action_standings(self) -> None:
        if live := self.state.record.live:
            await self.app.run_action(f"standings({live.tournament!r})")

    def action_next_game(self) -> None:
        if game_id := self._next_game():
            self._move_to(game_id)

    def on_rematch_begun(self, event: Rematch.Begun) -> None:
        if self in self.app.screen_stack:  # It may have closed while the message was on its way.
            self._move_to(event.game_id)

    def _next_game(self) -> int | None:
        """The one after this, so that pressing again goes round them all."""
        turns = self.inbox.turns
        at = turns.index(self.game_id) if self.game_id in turns else -1
        return next((one for one in turns[at + 1 :] + turns if one != self.game_id), None)

    def _move_to(self, game_id: int) -> None:
        """In this page's place."""
        below = self.app.screen_stack[: self.app.screen_stack.index(self)]
        kept = next(page for page in reversed(below) if not (page.is_modal or isinstance(page, LiveScreen)))
        self.host.open(LiveScreen(game_id), above=type(kept))
