"""What calls for a player at a live game: a request for a seat, a takeback, an opponent who has gone, their turn."""

import math
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import var
from typing_extensions import override

from dots_tui.games.state import SeatState
from dots_tui.online.actions import dropped_guests
from dots_tui.online.events import Event, OfferEnded
from dots_tui.online.records import Offer
from dots_tui.online.seats import LiveSeat
from dots_tui.rules import other
from dots_tui.ui.cards.seat import SeatCard
from dots_tui.ui.screens.game import GameScreen, Part
from dots_tui.ui.screens.game_parts import away_from, names_at
from dots_tui.ui.text import COLOURS, Text, spans
from dots_tui.ui.widgets.clock import LOW_TIME_MS, Alarm, now
from dots_tui.ui.widgets.words import Words

LONG_WAIT_SECONDS = 20


class Alert(Part, Words):
    """Not a card, which would take keys from the board. The page shows only the first that has something to tell."""

    foremost = var(False, init=False, bindings=True, toggle_class="-foremost")
    brief: Text = ""
    """For the status row, where there is no panel."""

    class Changed(Message):
        pass

    def tell(self, text: Text, brief: Text | None = None) -> None:
        if spans(text) != self.text:
            self.show(text)
            self.brief = text if brief is None else brief
            self.post_message(self.Changed())

    @property
    def own_seat(self) -> LiveSeat:
        assert isinstance(self.page.seat, LiveSeat)
        return self.page.seat


class Takeback(Alert):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "takeback", "Takeback"),
        Binding("y", "allow", "Allow"),
        Binding("d", "deny", "Deny"),
    ]

    def watch_state(self, state: SeatState) -> None:
        if "answer_takeback" in state.actions and state.takeback_by:
            self.tell([(f"{COLOURS[state.takeback_by]} asks for a takeback.", "$accent bold")])
        else:
            self.tell([("Takeback asked for...", "$accent")] if state.takeback_by and state.you else "")

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.state
        if action != "takeback":
            return self.foremost and "answer_takeback" in state.actions and super().check_action(action, ())
        return None if action in state.later else action in state.actions and super().check_action(action, ())

    def action_takeback(self) -> None:
        self.page.attempt(self.own_seat.ask_takeback)

    def action_allow(self) -> None:
        self.page.attempt(partial(self.own_seat.answer_takeback, True))

    def action_deny(self) -> None:
        self.page.attempt(partial(self.own_seat.answer_takeback, False))


class Absence(Alert):
    """It counts down to when the player may end the game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "claim", "Claim win"),
        Binding("c", "call_off", "Call off"),
    ]

    due = var(False, init=False, bindings=True)

    def __init__(self, page: GameScreen) -> None:
        super().__init__(page)
        self._alarm = Alarm(self, self._count)

    def _count(self) -> None:
        state, away = self.state, away_from(self.state)
        left = state.claim_at - now(self) if state.claim_at else 0
        self._alarm.count_down(left)
        self.due, wait = left <= 0, f"in {math.ceil(left)} s."
        if not away:
            self.tell("")
            return
        names = " and ".join(names_at(state)[side - 1] for side in away)
        deed = f"\nYou can {'claim the win' if state.record.counts else 'call it off'}"
        deed, verb = ("\nYou win by forfeit", "Forfeit") if state.no_show else (deed, "Claim")
        deed += "." if self.due else f"\n{wait}"
        self.tell(
            [(f"{names} disconnected.", "$error bold"), (deed if state.claim_at else "", "$foreground")],
            [(f"{COLOURS[away[0]]} disconnected.", "$error bold"), "" if self.due else f" {verb} {wait}"],
        )

    watch_state = _count

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        meant = "claim" in self.state.actions and self.state.record.counts == (action == "claim")
        meant = meant and not self.state.no_show
        return meant and (self.due or None) and super().check_action(action, parameters)

    def action_claim(self) -> None:
        self.page.attempt(self.own_seat.claim)

    action_call_off = action_claim


class EmptySeat(Alert):
    """A dropped guest's: a spectator may ask for it, and the opponent answers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "sit", "My seat"),
        Binding("y", "let_in", "Let in"),
        Binding("n", "keep_out", "No"),
    ]

    request: var[Offer | None] = var(None, init=False, bindings=True)
    """What waits for this player's answer."""
    asking = var(False, init=False, bindings=True)

    def __init__(self, page: GameScreen, invited: bool) -> None:
        """`invited` says that the player came by the room's code, as a guest who dropped would."""
        super().__init__(page)
        self._online, self._invited, self._questioned = page.services.need_online(), invited, False
        self._on_arrival = self.state.record
        self._card: SeatCard | None = None

    def on_mount(self) -> None:
        self.page.observe(self._follow, "inbox", "on_top")
        self._stop_hearing = self._online.events.add(self._hear)
        self.page.keep(self._stop_hearing)

    def answers(self, offer: Offer) -> bool:
        return offer.kind == "sit" and bool(self.state.sides) and not self.state.record.over

    def _follow(self) -> None:
        state, inbox = self.state, self.page.inbox
        self.request = next(filter(self.answers, inbox.challenges), None)
        mine = inbox.offer
        self.asking = mine is not None and mine.kind == "sit" and mine.target_id in state.record.player_ids
        if self.request and state.you:
            self.tell([(f"Let {self.request.name} play {COLOURS[other(state.you)]}?", "$accent bold")])
        else:
            self.tell([("You have asked for the seat...", "$accent bold")] if self.asking else "")
        if not state.sides:
            self._question_if_due()

    watch_state = _follow

    def watch_request(self, request: Offer | None) -> None:
        if request:
            self.app.bell()

    def _hear(self, event: Event) -> None:
        if isinstance(event, OfferEnded) and event.offer.kind == "sit":
            self.call_later(self.notify, "Not let in.", severity="warning")

    async def give_up(self) -> None:
        """On leaving."""
        if self.asking:
            self._stop_hearing()
            await self._online.withdraw()

    def _question_if_due(self) -> None:
        record, card = self.state.record, self._card
        if self._on_arrival.id != record.id:
            self._on_arrival = record
        if (
            card
            and not card.closing
            and (record.over or card.may_ask != ("ask_for_seat" in self.state.actions))
        ):
            self._card, self._questioned = None, False
            card.close()
        # Whoever has drawn a line since this spectator came is someone else.
        unseen = set(dropped_guests(record)) - set(record.game.movers[len(self._on_arrival.game.lines) :])
        if self._invited and unseen and not self._questioned and self._may_be_mine and self.page.is_active:
            self._questioned = True
            self.action_sit()

    @property
    def _takes_code(self) -> bool:
        return self.page.services.account.resume_code is not None

    @property
    def _may_be_mine(self) -> bool:
        state, live = self.state, self.state.record.live
        if state.sides or state.record.over or self.asking or self.page.inbox.playing:
            return False
        # A dead connection takes a while to be noticed, and a code need not wait for that.
        by_code = bool(live and any(live.guests)) and self._invited and self._takes_code
        return by_code or "ask_for_seat" in state.actions

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        possible = self._may_be_mine if action == "sit" else self.request is not None
        return possible and super().check_action(action, parameters)

    def action_sit(self) -> None:
        self._card = SeatCard(self.state, self._takes_code)
        self.app.push_screen(self._card)

    def action_let_in(self) -> None:
        if self.request:
            self.page.attempt(partial(self._online.accept, self.request.id))

    def action_keep_out(self) -> None:
        if self.request:
            self.page.attempt(partial(self._online.decline, self.request.id))


class TurnBell:
    """Whichever page is on top, it rings for a turn after a long wait, for a takeback, and once for low time."""

    def __init__(self, page: GameScreen) -> None:
        self._page, self._low_time = page, Alarm(page, self._warn_if_low)
        self._waiting_since: float | None = None
        self._warned = self._asked = False
        page.seat.listen(page.heard(self._follow))

    def _follow(self, state: SeatState) -> None:
        asked, moment = "answer_takeback" in state.actions, now(self._page)
        waited = moment - (self._waiting_since or moment)
        if (asked and not self._asked) or (state.your_turn and waited >= LONG_WAIT_SECONDS):
            self._page.app.bell()
        self._asked, self._waiting_since = asked, None if state.your_turn else self._waiting_since or moment
        self._warn_if_low()

    def _warn_if_low(self) -> None:
        state, moment = self._page.seat.state, now(self._page)
        clocks = state.clocks_ms(moment)
        if self._warned or not (clocks and state.your_turn) or state.record.correspondence:
            return
        left = state.held_seconds(moment) + (clocks[state.game.turn - 1] - LOW_TIME_MS) / 1000
        self._low_time.set(left)
        if left <= 0:
            self._warned = True
            self._page.app.bell()
