"""The game that a text session is at: it holds the seat, and tells each state once."""

import time
from collections.abc import Callable
from dataclasses import replace

from dots_tui.errors import Refused
from dots_tui.play.games.seat import Seat
from dots_tui.play.games.state import SeatState, steps_between
from dots_tui.play.online.seats import askable_seat
from dots_tui.text.reply import Reply, notice
from dots_tui.text.states import state_reply


class OpenGame:
    def __init__(self, say: Callable[[Reply], None], on_trouble: Callable[[Refused | None], None]) -> None:
        self._say, self._on_trouble = say, on_trouble
        self.held: Seat | None = None
        self.told: SeatState | None = None

    @property
    def seat(self) -> Seat:
        if self.held is None:
            raise Refused("no-game", "No game is open. Type streak or classic.")
        return self.held

    def sit(self, seat: Seat, *, quietly: bool = False, from_the_start: bool = False) -> None:
        """`from_the_start` also tells the states of a new game that passed before this seat was taken."""
        self.leave()
        self.held, state = seat, seat.state
        if quietly:
            self.told = state
        if from_the_start:
            for record in steps_between(replace(state.record.rewound(0), revision=-1), state.record):
                self._tell(replace(state, record=record))
        seat.listen(self._tell, self._on_trouble)

    def leave(self) -> None:
        if self.held:
            self.held.close()
        self.held = self.told = None

    def picture(self) -> Reply:
        return state_reply(self.seat.state, None, time.time(), picture=True)

    def _tell(self, state: SeatState) -> None:
        before, self.told = self.told, state
        if before is None or _moment(before) != _moment(state):
            self._say(state_reply(state, before, time.time()))
        self._tell_absences(state, before if before and before.record.id == state.record.id else None)

    def _tell_absences(self, state: SeatState, before: SeatState | None) -> None:
        if state.record.over:
            return
        for name, away, was_away in zip(state.record.names, _away(state), _away(before), strict=True):
            if away and not was_away:
                claim_at = state.claim_at
                wait = (
                    f" You may claim the win in {max(0, round(claim_at - time.time()))} s."
                    if claim_at
                    else ""
                )
                if not state.sides and askable_seat(state.record):
                    wait = " If that is you, type resume and your code, or sit to ask for the seat."
                self._say(notice("disconnected", f"{name} is disconnected.{wait}", name=name))
            elif was_away and not away:
                same = before and before.record.player_ids == state.record.player_ids
                self._say(
                    notice("reconnected", f"{name} {'is back' if same else 'has the seat'}.", name=name)
                )


def _moment(state: SeatState) -> tuple[int, int, int, bool]:
    """What differs between two states that are both worth telling. A saved score or a new name is not."""
    return state.record.id, state.revision, len(state.game.lines), state.record.over


def _away(state: SeatState | None) -> list[bool]:
    live = state.record.live if state else None
    return [since is not None for since in live.away_since] if live else [False, False]
