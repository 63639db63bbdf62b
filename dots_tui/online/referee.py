"""Everything that can happen to a game between people, from its start to its end, within one transaction."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from dots_tui.errors import Refused
from dots_tui.games.clocks import Clocks
from dots_tui.games.queries import Games
from dots_tui.games.records import STAND_IN, GameRecord, Live, Reason
from dots_tui.games.state import SeatState
from dots_tui.online import actions
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.news import StoredNews
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.ratings import Ratings
from dots_tui.online.ratings import establish, rated, rating_of
from dots_tui.online.records import Offer
from dots_tui.online.terms import Terms
from dots_tui.rules import Game, other
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

FIND_THE_BOARD_SECONDS = 2
"""What is left of an excuse once its player has connected again."""


def _with(pair: tuple[T, T], side: int, value: T) -> tuple[T, T]:
    return (value, pair[1]) if side == 1 else (pair[0], value)


class Referee:
    """Holds one game's lock, and stores each change to it."""

    def __init__(self, tx: Transaction, game_id: int, arrived_at: float | None = None) -> None:
        """`arrived_at` is when a player's request reached the server. Clocks are judged as of then."""
        tx.lock(topics.live_game(game_id))
        record = Games(tx).get(game_id)
        if record is None:
            raise Refused("no-such-game", f"There is no game {game_id}.")
        self._tx, self.record = tx, record
        self._arrived_at = tx.now if arrived_at is None else min(arrived_at, tx.now)

    @classmethod
    def of_player(cls, tx: Transaction, player_id: int) -> "Referee | None":
        """For the player's game in progress, if they have one."""
        record = Games(tx).current(player_id, "online")
        referee = cls(tx, record.id) if record and not record.over else None
        return referee if referee and not referee.record.over else None

    @property
    def _live(self) -> Live:
        assert self.record.live
        return self.record.live

    def play(self, player_id: int, slot: int, revision: int, bot: bool) -> None:
        self._state(player_id).check_line(slot, revision)
        mover, live = self.record.game.turn, self._charged_on_arrival()
        drawn = self.record.with_line(slot, self._tx.now, bot)
        if live.clocks and drawn.turn == other(mover):
            live = replace(live, clocks=live.clocks.incremented(mover))
        # Whoever draws is plainly back.
        self._store(replace(drawn, live=replace(live, excused_until=_with(live.excused_until, mover, 0.0))))

    def resign(self, player_id: int) -> None:
        self._state(player_id).check_playing()
        self.end(other(self._side(player_id)), "resign")

    def abort(self, player_id: int) -> None:
        actions.check_abort(self._state(player_id))
        self.end(0, "void")

    def ask_takeback(self, player_id: int) -> None:
        state = self._state(player_id)
        if state.takeback_by is None or state.takeback_by != state.you:  # Asking again changes nothing.
            actions.check_takeback(state)
        if not Blocks(self._tx).around(player_id)[1].isdisjoint(self.record.player_ids):
            raise Refused("no-takeback", "Your opponent declines.")
        self._note(replace(self._live, takeback_by=self._side(player_id)))

    def answer_takeback(self, player_id: int, agreed: bool) -> None:
        actions.check_answer_takeback(self._state(player_id))
        if not agreed:
            self._note(replace(self._live, takeback_by=None))
            return
        asker, live = other(self._side(player_id)), self._charged_on_arrival()
        clocks, game = live.clocks, _before_last_turn(self.record.game, asker)
        if clocks and self.record.correspondence:  # The turn begins anew.
            clocks = clocks.incremented(asker)
        elif clocks:
            undone = (*self.record.game.movers[len(game.lines) :], self.record.game.turn)
            for mover, next_mover in pairwise(undone):
                clocks = clocks if mover == next_mover else clocks.taken_back(mover)
        self._store(replace(self.record.revised(), game=game, live=replace(live, clocks=clocks)))

    def claim(self, player_id: int) -> None:
        if (wait := actions.check_claim(self._state(player_id)) - self._tx.now) > 0:
            raise Refused("too-soon", f"You may claim the win in {int(wait) + 1} s.")
        self.end(self._side(player_id), "abandoned")

    def end_if_due(
        self, line_may_wait: Callable[[Transaction, int, float], bool], acting_id: int | None = None
    ) -> bool:
        """Ends the game if a clock has run out, or if both players have left it for long."""
        mover = self.record.turn
        due_at = mover and self._live.due_at(mover)
        if not (mover and due_at and due_at <= self._arrived_at):
            return False
        if self._live.clocks is None:
            self.end(0, "void")
            return True
        mover_id = self.record.player_ids[mover - 1]
        if mover_id and mover_id != acting_id:
            heard_at = Presence(self._tx).heard_from(mover_id)
            if heard_at is not None and heard_at < due_at:
                # The mover's server may have died before the flag fell. Its next beat will tell.
                return False
            if line_may_wait(self._tx, mover_id, due_at):
                return False
        self.end(other(mover), "time")
        return True

    def note_away(self, player_id: int) -> None:
        self._note(
            replace(self._live, away_since=_with(self._live.away_since, self._side(player_id), self._tx.now))
        )

    def note_back(self, player_id: int) -> None:
        side, live = self._side(player_id), self._live
        until = min(live.excused_until[side - 1], self._tx.now + FIND_THE_BOARD_SECONDS)
        self._note(
            replace(
                live,
                away_since=_with(live.away_since, side, None),
                excused_until=_with(live.excused_until, side, until),
            )
        )

    def hand_over(self, player_id: int, stand_in_id: int) -> None:
        self.note_back(player_id)
        self._store(replace(self.record, opponent=STAND_IN))
        side = self._side(player_id)
        Games(self._tx).reseat(self.record, side, stand_in_id)
        self._tx.notify(topics.talk(self.record.id))  # The stand-in is a spectator no more.
        self.record = replace(self.record, player_ids=_with(self.record.player_ids, side, stand_in_id))

    def excuse(self, player_id: int, since: float, seconds: float) -> None:
        """The service failed this player at `since`: from then until `seconds` from now does not count."""
        side = self._side(player_id)
        live = self._charged(since) if side == self.record.turn else self._live
        until = max(live.excused_until[side - 1], self._tx.now + seconds)
        self._note(replace(live, excused_until=_with(live.excused_until, side, until)))

    def shift(self, seconds: float) -> None:
        """The wall clock has been set by that much, so every stored moment goes along."""
        live = self._live
        first, second = (since and since + seconds for since in live.away_since)
        until = [moment and moment + seconds for moment in live.excused_until]
        clocks = live.clocks and replace(live.clocks, since=live.clocks.since + seconds)
        self._note(
            replace(live, clocks=clocks, away_since=(first, second), excused_until=(until[0], until[1]))
        )

    def _side(self, player_id: int) -> int:
        return self.record.player_ids.index(player_id) + 1

    def _state(self, player_id: int) -> SeatState:
        return SeatState.seen_by(player_id, self.record)

    def _charged(self, until: float) -> Live:
        live, mover = self._live, self.record.game.turn
        return replace(
            live, clocks=live.clocks and live.clocks.charged(mover, until, live.excused_until[mover - 1])
        )

    def _charged_on_arrival(self) -> Live:
        """For a change of the position. Nobody pays for the time that it waited in the server."""
        live = self._charged(self._arrived_at)
        return replace(live, clocks=live.clocks and live.clocks.running_from(self._tx.now), takeback_by=None)

    def end(self, winner: int, reason: Reason) -> None:
        if not self.record.counts:
            winner, reason = 0, "void"
        stopped = replace(self.record.revised(), live=self._charged(self._tx.now))
        self._store(stopped.ended(winner, reason, self._tx.now))

    def _note(self, live: Live) -> None:
        """Leaves the revision alone: someone else's connection must not make a line stale."""
        if live != self._live and not self.record.over:
            self._store(replace(self.record, live=live))

    def _store(self, new: GameRecord) -> None:
        tx = self._tx
        if new.over:
            new = _store_ending(tx, self.record, new)
        else:
            Games(tx).replace(self.record, new)
        if new.correspondence and new.turn != self.record.turn:
            for player_id in filter(None, new.player_ids):
                tx.notify(topics.inbox(player_id))
        tx.notify(topics.live_game(new.id))
        self.record = new


def _store_ending(tx: Transaction, old: GameRecord, new: GameRecord) -> GameRecord:
    """With all that follows from it. The caller holds the game's lock, so the lobby's cannot be taken."""
    live, players = new.live, [*filter(None, new.player_ids)]
    assert live
    if live.rated and new.reason != "void":
        new = replace(new, live=(live := rated(tx, new, live)))
    Games(tx).replace(old, new)
    _make_news(tx, new)
    if live.rating_changes:
        for skill in Ratings(tx).of(players).values():
            establish(tx, skill)
    askers = [
        offer.player_id for one in players for offer in Offers(tx).concerning(one) if offer.kind == "sit"
    ]
    for topic in (topics.LOBBY, *map(topics.inbox, players + askers)):
        tx.notify(topic)
    if live.tournament:
        tx.notify(topics.tournament(live.tournament))
    return new


def start_game(
    tx: Transaction,
    player_ids: tuple[int, int],
    terms: Terms,
    *,
    offer: Offer | None = None,
    rated: bool = False,
    tournament: str | None = None,
    delay: float = 0.0,
) -> GameRecord:
    """The caller holds the lobby's lock, and has seen that both are free. No clock runs for `delay` seconds."""
    clock, skills = terms.clock, Ratings(tx).of(player_ids)
    first, second = (rating_of(skills[one]).points if one in skills else None for one in player_ids)
    away = [
        None if terms.correspondence or Presence(tx).heard_from(one) is not None else tx.now
        for one in player_ids
    ]
    live = Live(
        clocks=Clocks(clock, (clock.base_ms, clock.base_ms), tx.now + delay) if clock else None,
        rated=rated,
        room=offer.room if offer else None,
        away_since=(away[0], away[1]),
        ratings=(first, second),
        tournament=tournament,
        offer_id=offer.id if offer else None,
        rematch_of=offer.rematch_of if offer else None,
    )
    for player_id in player_ids:
        if not terms.correspondence:
            Offers(tx).cancel_all_of(player_id)
        tx.notify(topics.inbox(player_id))
    tx.notify(topics.LOBBY)
    if live.rematch_of:
        tx.notify(topics.live_game(live.rematch_of))
    record = Games(tx).add(GameRecord(0, "online", Game.of(terms.start), player_ids, "person", live=live))
    _make_news(tx, record)
    return record


def _make_news(tx: Transaction, record: GameRecord) -> None:
    """For whoever may not be at the board."""
    assert record.live
    sides = [side for side, since in enumerate(record.live.away_since, 1) if since or record.correspondence]
    if sides or record.over:
        StoredNews(tx).set_for(record.id, sides)


def _before_last_turn(game: Game, side: int) -> Game:
    """Without that side's last turn, with all its boxes, and without whatever the other has drawn since."""
    count = len(game.movers)
    while count and game.movers[count - 1] != side:
        count -= 1
    while count and game.movers[count - 1] == side:
        count -= 1
    return game.after(count)
