"""A game between two people, or a Streak run, to play or to watch."""

import math
import time
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.games.seat import Seat
from dots_tui.online.actions import allows_takeback
from dots_tui.online.seats import LiveSeat
from dots_tui.online.wording import marked_names, rating_text
from dots_tui.ui.board.plan import least_stacked
from dots_tui.ui.cards.question import Question
from dots_tui.ui.screens.board_page import HOW_TO_MOVE
from dots_tui.ui.screens.game import LEAVE
from dots_tui.ui.screens.online import clock_faces, live_words
from dots_tui.ui.screens.online.empty_seat import EmptySeat
from dots_tui.ui.screens.online.onward_page import OnwardPage
from dots_tui.ui.screens.online.turn_bell import TurnBell
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Span, Text, spans
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.players import Player
from dots_tui.ui.widgets.way_back import WayBack

_ANSWERS = ("let_in", "keep_out", "allow", "deny")
_COPY_WAY_BACK = Binding("o", "copy_way_back")
_IN_TOP_BAR = (*_ANSWERS, "sit", "claim", "call_off", "resign", "abort")


class LiveScreen(OnwardPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "resign", "Resign"),
        Binding("x", "abort", "Abort"),
        Binding("c", "claim", "Claim win"),
        Binding("c", "call_off", "Call off"),
        Binding("u", "takeback", "Takeback"),
        Binding("y", "allow", "Allow"),
        Binding("d", "deny", "Deny"),
        Binding("n", "next_game", "Next game"),
        Binding("m", "rematch", "Rematch"),
        Binding("m", "accept", "Accept"),
        Binding("x", "decline", "Decline"),
        Binding("w", "withdraw", "Withdraw"),
        Binding("s", "standings", "Standings"),
        Binding("s", "sit", "My seat"),
        Binding("y", "let_in", "Let in"),
        Binding("n", "keep_out", "No"),
        LEAVE,
        _COPY_WAY_BACK,
    ]
    BUTTONS = (*_ANSWERS, "sit", "claim", "call_off", "next_game", "takeback", "resign", "abort")

    def __init__(self, game_id: int, invited: bool = False) -> None:
        super().__init__(game_id)
        self.empty_seat, self._way_back = EmptySeat(self, invited), WayBack(_COPY_WAY_BACK.key)
        self._bell = TurnBell(self)
        self._now = time.time()
        self._question: Question | None = None
        self._phase: tuple[bool, bool] | None = None

    async def sit(self) -> Seat:
        online = self.services.need_online()
        inbox = online.inbox
        by_days = any(game.listed.id == self.game_id for game in inbox.correspondence)
        if by_days or (inbox.playing and inbox.game_id == self.game_id):
            self._way_back.show(await online.way_back())
            self._way_back.code.show(self.services.account.resume_code or "")
        return await online.seat(self.game_id)

    def on_mount(self) -> None:
        self.changed()
        if self._way_back.text and not (self.beside or self._way_back_rows()):
            self.say(self._way_back.caption(self.window.width), self._way_back.spelled(self.window.width))

    @property
    def redundant(self) -> bool:
        return any(
            isinstance(page, LiveScreen)
            and (page.game_id, page.state.sides) == (self.game_id, self.state.sides)
            for page in self.app.screen_stack
        )

    def changed(self) -> None:
        record, before = self.state.record, self._phase
        self._phase = record.over, record.counts
        if record.live:
            self.game_id = record.id  # A spectator's seat moves on to the rematch.
        if self._question and self._question in self.app.screen_stack and before != self._phase:
            self._question.close()  # What it promised has stopped being true.
        if before and record.over and not before[0]:
            self.close_talk()
        self._bell.follow(self.state, time.time())

    def update_view(self) -> None:
        self._now = time.time()
        super().update_view()

    def update_body(self) -> None:
        super().update_body()
        self.empty_seat.update()
        self.wake_in(clock_faces.next_change(self.state, self._now))

    # Actions.

    def offers(self, action: str) -> bool | None:
        if not (offered := super().offers(action)):
            return offered
        state, record = self.state, self.state.record
        if not self.beside and self._crowded_out(action):
            return False
        match action:
            case "resign" | "abort":
                return isinstance(self.seat, LiveSeat) and record.counts == (action == "resign")
            case "claim" | "call_off":
                if not state.claim_at or record.counts != (action == "claim"):
                    return False
                return state.claim_at <= self._now or None
            case "takeback":
                possible = state.you in state.game.movers and state.takeback_by is None
                return bool(state.you) and allows_takeback(record) and (possible or None)
            case "allow" | "deny":
                return state.takeback_to_answer and self.empty_seat.request is None
            case "let_in" | "keep_out":
                return self.empty_seat.request is not None
            case "copy_way_back":
                return bool(self._way_back.text)
            case "sit":
                return self.empty_seat.may_be_mine
        return True

    def _crowded_out(self, action: str) -> bool:
        """A narrow top bar has room for two buttons."""
        if action in ("talk", "table"):
            return any(map(self.offers, ("let_in", "allow", "sit", "claim", "call_off")))
        return action in ("resign", "abort", "claim", "call_off") and any(
            map(self.offers, ("let_in", "allow"))
        )

    @property
    def _own_seat(self) -> LiveSeat:
        assert isinstance(self.seat, LiveSeat)
        return self.seat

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
        if (self._rematch.mine and not record.correspondence) or self.empty_seat.asking:
            await self.services.need_online().withdraw()
        await leave()

    def action_resign(self) -> None:
        self._ask(Question("Resign?", "Your opponent will win this game.", "Yes, resign", self.seat.resign))

    def action_abort(self) -> None:
        text = "One of you has drawn no line, so the game will be void."
        self._ask(Question("Abort?", text, "Yes, abort", self._own_seat.abort))

    def _ask(self, question: Question) -> None:
        self._question = question
        self.app.push_screen(question)

    @refusable
    async def action_claim(self) -> None:
        await self._own_seat.claim()

    action_call_off = action_claim

    @refusable
    async def action_takeback(self) -> None:
        await self._own_seat.ask_takeback()

    @refusable
    async def action_allow(self) -> None:
        await self._own_seat.answer_takeback(True)

    @refusable
    async def action_deny(self) -> None:
        await self._own_seat.answer_takeback(False)

    def action_copy_way_back(self) -> None:
        self._way_back.copy()

    def action_sit(self) -> None:
        self.empty_seat.question()

    @refusable
    async def action_let_in(self) -> None:
        if request := self.empty_seat.request:
            await self.services.need_online().accept(request.id)

    @refusable
    async def action_keep_out(self) -> None:
        if request := self.empty_seat.request:
            await self.services.need_online().decline(request.id)

    # The game in progress.

    def compose_panel(self) -> ComposeResult:
        self.set_class(allows_takeback(self.state.record), "-takeback", update=False)
        self.STEADY = bool(self.state.you) and self.state.record.correspondence
        yield from super().compose_panel()
        yield self._way_back

    def _way_back_rows(self) -> int:
        """Under the board, if that leaves room for the board. By correspondence, Next game is there."""
        shown = self._way_back.text and not self.state.record.correspondence
        rows = len(self._way_back.parts(self.app.size.width - 2)) if shown else 0
        return rows * (least_stacked(self.state.game.board, 1, rows).height < self.app.size.height)

    def title_text(self) -> Text:
        record, watching = self.state.record, self.company.watching
        if record.live:
            heading = f"{'Game' if self.state.sides else 'Watching'} {record.id}"
        else:
            heading = "Watching · " + (
                f"Streak {record.streak}" if record.kind == "streak" else record.kind.capitalize()
            )
        shown = watching and not self.has_class("-narrow")
        return [(heading, "$bright bold"), (f"  {watching} watching" if shown else "", "$muted")]

    def top_buttons(self) -> list[ActionButton]:
        """A narrow window needs its rows for the board."""
        own = (ActionButton(self, action, classes="-bare unless-beside") for action in _IN_TOP_BAR)
        return [*super().top_buttons(), *own]

    def rows_below(self) -> int:
        return 0 if self.state.record.over else self._way_back_rows()

    def rows_above(self, beside: bool) -> int:
        return int(not beside)

    def player(self, side: int) -> Player:
        return replace(
            super().player(side),
            clock=clock_faces.face(self.state, side, self._now),
            away=side in live_words.away(self.state),
            rating=rating_text(self.state.record, side),
        )

    def names(self) -> tuple[str, str]:
        return marked_names(self.state.record) if self.state.record.live else super().names()

    def update_panel(self) -> None:
        super().update_panel()
        state = self.state
        needed = (
            (live_words.away(state) or state.takeback_to_answer)
            if self.beside
            else state.record.correspondence
        )
        self.set_class(bool(self._way_back.text) and not (state.record.over or needed), "-way-back")
        # Names are cut short here, and two can look the same.
        first, second = (
            replace(one, name="You") if one.side == self.state.you else one for one in self.players()
        )
        self.players_row.players = None if self.beside else (first, second)

    def details_text(self) -> Text:
        terms, news = live_words.terms(self.state), spans(self.news())
        return [*terms, "\n\n" * bool(terms), *news] if self.news() else terms

    def news(self) -> Text:
        if request := self._request():
            return [request]
        untold = self.position().playable and self.state.you not in self.state.game.movers
        room = not (self._way_back.text and self.company.remarks)
        return live_words.absence(self.state, self.names(), self._now) or (
            HOW_TO_MOVE if untold and room else ""
        )

    def _request(self) -> Span | None:
        return self.empty_seat.news() or live_words.takeback(self.state)

    def status(self) -> Text:
        state, live = self.state, self.state.record.live
        if state.record.over and state.you is None:
            return [self.turn_text()]  # It holds a name, which may be long.
        if not self.beside and (request := self._request()):
            return [request]
        if not self.beside and (absence := live_words.brief_absence(state, self._now)):
            return absence
        if (
            live
            and live.tournament
            and live.clocks
            and not state.record.over
            and live.clocks.since > self._now
        ):
            wait = math.ceil(live.clocks.since - self._now)
            return [self.turn_text(), (f" · Clocks start in {wait}", "$accent bold")]
        return super().status()
