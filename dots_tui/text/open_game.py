"""The game that a text session is at: it holds the seat, and tells each state and what passes at the table once."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from dots_tui.errors import Refused
from dots_tui.games.seat import Seat
from dots_tui.games.state import SeatState, steps_between
from dots_tui.online.seats import TableSeat
from dots_tui.online.talk import Company, Remark
from dots_tui.text.reply import Reply, notice
from dots_tui.text.states import state_reply


class OpenGame:
    def __init__(self, say: Callable[[Reply], None], on_trouble: Callable[[Refused | None], None]) -> None:
        self._say, self._on_trouble = say, on_trouble
        self.held: Seat | None = None
        self.told: SeatState | None = None
        self._last_talk_at: int | None = None

    @property
    def seat(self) -> Seat:
        if self.held is None:
            raise Refused("no-game", "No game is open. Type streak or classic.")
        return self.held

    def open(self, seat: Seat, *, quietly: bool = False, from_the_start: bool = False) -> None:
        """`from_the_start` also tells the states of a new game that passed before this seat was taken."""
        self.leave()
        self.held, state = seat, seat.state
        if quietly:
            self.told = state
        if from_the_start:
            for record in steps_between(replace(state.record.rewound(0), revision=-1), state.record):
                self._tell(replace(state, record=record))
        seat.listen(self._tell, self._on_trouble)
        if isinstance(seat, TableSeat):
            self._hear_talk(seat)

    def leave(self) -> None:
        if self.held:
            self.held.close()
        self.held = self.told = None

    def picture(self) -> Reply:
        return state_reply(self.seat.state, None, time.time(), picture=True, watching=self._watching)

    @property
    def _watching(self) -> int:
        return self.held.company.watching if isinstance(self.held, TableSeat) else 0

    def _tell(self, state: SeatState) -> None:
        before, self.told = self.told, state
        if before is None or _moment(before) != _moment(state):
            self._say(state_reply(state, before, time.time(), watching=self._watching))
        before = before if before and before.record.id == state.record.id else None
        for message in (*_absences(state, before), *_takebacks(state, before)):
            self._say(message)

    def _hear_talk(self, seat: TableSeat) -> None:
        """A player also hears what their opponent said before they came, and has had no answer to."""
        told_up_to, record = seat.last_remark_id, seat.state.record

        def tell(company: Company) -> None:
            nonlocal told_up_to
            for remark in company.remarks:
                if remark.id > told_up_to and remark.player_id != seat.listener_id:
                    self._say(_said(remark))
            told_up_to = max(told_up_to, seat.last_remark_id)

        if seat.state.sides and record.id != self._last_talk_at:
            own = (remark.id for remark in seat.company.remarks if remark.player_id == seat.listener_id)
            told_up_to, self._last_talk_at = max(own, default=0), record.id
        tell(seat.company)
        seat.companies.add(tell)


def _moment(state: SeatState) -> tuple[int, int, int, bool]:
    """What differs between two states that are both worth telling. A saved score or a new name is not."""
    return state.record.id, state.revision, len(state.game.lines), state.record.over


def _absences(state: SeatState, before: SeatState | None) -> Iterator[Reply]:
    if state.record.over or not state.record.live:
        return
    for name, away, was_away in zip(state.record.names, _away(state), _away(before), strict=True):
        if away and not was_away:
            claim_at, deed = (
                state.claim_at,
                "You win by forfeit" if state.no_show else "You may claim the win",
            )
            wait = f" {deed} in {max(0, round(claim_at - time.time()))} s." if claim_at else ""
            if "ask_for_seat" in state.actions:
                wait = " If that is you, type resume and your code, or sit to ask for the seat."
            yield notice("disconnected", f"{name} is disconnected.{wait}", name=name)
        elif was_away and not away:
            same = before and before.record.player_ids == state.record.player_ids
            yield notice("reconnected", f"{name} {'is back' if same else 'has the seat'}.", name=name)


def _takebacks(state: SeatState, before: SeatState | None) -> Iterator[Reply]:
    asker, earlier = state.takeback_by, before.takeback_by if before else None
    if before and earlier and earlier == state.you != asker and not state.record.over:
        lines, had = state.game.lines, before.game.lines
        if lines[: len(had)] == had and state.you not in state.game.movers[len(had) :]:
            yield notice("offer-ended", "Your takeback was declined.")
    if asker and asker != earlier and state.takeback_to_answer:
        name = state.record.names[asker - 1]
        yield notice("takeback", f"{name} asks to take back a turn. Type accept or decline.", name=name)


def _said(remark: Remark) -> Reply:
    words = f"{remark.name}{', watching,' * remark.by_spectator} says: {remark.text}"
    return notice("said", words, name=remark.name, text=remark.text, spectator=remark.by_spectator)


def _away(state: SeatState | None) -> list[bool]:
    live = state.record.live if state else None
    return [since is not None for since in live.away_since] if live else [False, False]
