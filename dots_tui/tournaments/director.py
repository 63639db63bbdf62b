"""What happens in a tournament by itself, within one transaction."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.online.referee import Referee, start_game
from dots_tui.rules import other
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments import formats, no_shows, shares
from dots_tui.tournaments.formats import History, Round
from dots_tui.tournaments.plan import COUNTDOWN_SECONDS
from dots_tui.tournaments.queries import StoredTournaments
from dots_tui.tournaments.records import Ending, Entrant, Meeting, Summary

BREAK_SECONDS = 2
"""After a game, for its players to see how it ended."""
REMATCH_SECONDS = 15
"""How long two players in an arena wait for a better match than each other."""
STALL_SECONDS = 60
"""How long a tournament waits for players who are paused or in other games, if it cannot go on without them."""
MAX_ARENA_GAMES = 5000

Chore = Callable[[], object]


def is_due(code: str, tx: Transaction) -> bool:
    """It only reads, and so can be asked every second without the lobby's lock."""
    return bool(_chores(tx, code))


def advance(code: str, tx: Transaction) -> None:
    """It decides afresh under the lock, so however many processes call it, each thing is done once."""
    tx.lock(topics.LOBBY)
    for chore in _chores(tx, code, games=True, rounds=False):
        chore()
    for chore in _chores(tx, code, games=False, rounds=True):
        chore()


def set_running(tx: Transaction, summary: Summary) -> None:
    """One that begins late still has its whole time, but the daily arena keeps to its half hour."""
    starts_at = summary.starts_at and min(summary.starts_at, tx.now)
    since = starts_at if starts_at and summary.daily else tx.now
    ends_at = since + summary.plan.length * 60 if summary.plan.format == "arena" else None
    StoredTournaments(tx).update(summary, status="running", starts_at=starts_at, ends_at=ends_at)


def _chores(tx: Transaction, code: str, games: bool = True, rounds: bool = True) -> list[Chore]:
    summary = StoredTournaments(tx).get(code)
    if summary and summary.status == "open":
        if summary.orphaned:
            return [partial(Director(tx, summary).finish, "no-organiser")]
        if summary.starts_at is not None and summary.starts_at <= tx.now:
            return [partial(set_running, tx, summary)]
    if summary is None or summary.status != "running":
        return []
    director = Director(tx, summary)
    return [*(director.game_chores() if games else ())] or [*(director.round_chores() if rounds else ())]


class Director:
    def __init__(self, tx: Transaction, summary: Summary) -> None:
        self._tx, self._summary, self._plan = tx, summary, summary.plan
        self._stored = StoredTournaments(tx)
        # Meetings first: every entrant that they name is then sure to be read.
        self._unsettled = self._stored.unsettled(summary)
        self._entrants = {entrant.id: entrant for entrant in self._stored.entrants(summary)}

    # Games.

    def game_chores(self) -> Iterator[Chore]:
        tx = self._tx
        for entrant in self._entrants.values():
            if entrant.state == "paused" and (entrant.connected_at or -math.inf) >= entrant.paused_at:
                yield partial(self._stored.update_entrant, self._summary, entrant.id, state="active")
        meetings = {one.game_id: one for one in self._unsettled if one.game_id and self._needs_a_look(one)}
        for record in Games(tx).several([*meetings]) if meetings else ():
            meeting = meetings[record.id]
            if record.over:
                yield partial(self._settle, meeting, record)
            elif self._forfeiting(meeting, record):
                yield partial(self._forfeit, meeting, record.id)
            elif meeting.turn != no_shows.turn_of(record, meeting.turn.since):
                turn = no_shows.turn_of(record, max(tx.now, meeting.turn.since))
                yield partial(self._stored.note_turn, record.id, turn)

    def _needs_a_look(self, meeting: Meeting) -> bool:
        if meeting.finished_at is not None:  # It lies ahead if the wall clock has been set back.
            return self._out_of_rounds or abs(self._tx.now - meeting.finished_at) >= BREAK_SECONDS
        players = [self._entrants[one] for one in meeting.entrant_ids]
        return bool(meeting.turn.awaited) or any(
            one.connected_at is None or not one.entered for one in players
        )

    def _forfeiting(self, meeting: Meeting, record: GameRecord) -> list[int]:
        removed = [
            side for side, one in enumerate(meeting.entrant_ids, 1) if self._entrants[one].state == "removed"
        ]
        return removed or no_shows.missing(self._tx, meeting, record)

    def _forfeit(self, meeting: Meeting, game_id: int) -> None:
        referee = Referee(self._tx, game_id)  # A line may have been drawn before this lock was taken.
        sides = [] if referee.record.over else self._forfeiting(meeting, referee.record)
        if len(sides) == 2:
            referee.end(0, "void")
        elif sides:
            referee.end(other(sides[0]), "abandoned")

    def _settle(self, meeting: Meeting, record: GameRecord) -> None:
        self._stored.settle(record.id, record.game.score)
        for side, entrant_id in enumerate(meeting.entrant_ids, 1):
            entrant = self._entrants[entrant_id]
            update = partial(self._stored.update_entrant, self._summary, entrant_id)
            if record.bots[side - 1] and not entrant.bot:
                update(bot=True)
            ended_at = min(record.finished_at or 0, self._tx.now)
            back = (entrant.connected_at or -math.inf) >= ended_at or entrant.paused_at >= ended_at
            if entrant.state == "active" and no_shows.did_not_show(record, side) and not back:
                update(state="paused", paused_at=ended_at)

    # Rounds.

    @property
    def _out_of_rounds(self) -> bool:
        if self._summary.ends_at is not None:
            return self._tx.now >= self._summary.ends_at
        return self._plan.format == "swiss" and self._summary.round >= self._plan.length

    def round_chores(self) -> Iterator[Chore]:
        chore: Chore | None
        if self._out_of_rounds:
            chore = None if self._unsettled else partial(self.finish, self._summary.ending)
        else:
            chore = self._next_in_arena() if self._plan.format == "arena" else self._next_round()
        yield from filter(None, [chore])

    def _next_in_arena(self) -> Chore | None:
        seated = {one for meeting in self._unsettled for one in meeting.entrant_ids}
        here = [one for one in self._active if one.connected_at is not None and one.id not in seated]
        if len(here) < 2:
            return None
        history = self._history()
        seats = Counter(self._entrants[one].origin for game in history.meetings for one in game.entrant_ids)
        welcome = {one.id for one in self._active if shares.has_room(seats, one.origin, 2 * MAX_ARENA_GAMES)}
        if len(welcome) < 2:
            return partial(self._stored.update, self._summary, ends_at=self._tx.now, ending="game-limit")
        here = [one for one in here if one.id in welcome]
        rested_before = self._tx.now - REMATCH_SECONDS if self._unsettled else math.inf
        pairs = formats.arena(history, self._free(here), rested_before)
        return partial(self._begin, pairs) if pairs else None

    def _next_round(self) -> Chore | None:
        tx, summary, active = self._tx, self._summary, self._active
        if self._unsettled or any(one.connected_at is None and one.excused_until > tx.now for one in active):
            return None
        history = self._history()
        if pairs := self._round_among(history, self._free(active)):
            return partial(self._begin, pairs)
        entered = [one.id for one in self._entrants.values() if one.entered]
        if not any(self._round_among(history, some) for some in (entered, [one.id for one in active])):
            return partial(self._conclude, history, self._why_no_round(len(entered)))
        if summary.stalled_since is None:
            return partial(self._stored.update, summary, stalled_since=tx.now)
        waited = tx.now >= summary.stalled_since + STALL_SECONDS
        return partial(self._conclude, history, "players-missing") if waited else None

    def _why_no_round(self, players: int) -> Ending | None:
        if self._plan.format == "robin" and self._summary.round:
            return None
        return "too-few-players" if players < 2 else "no-pairings"

    @property
    def _active(self) -> list[Entrant]:
        return [entrant for entrant in self._entrants.values() if entrant.state == "active"]

    def _free(self, entrants: Sequence[Entrant]) -> list[int]:
        busy = Games(self._tx).playing([one.player_id for one in entrants if one.player_id])
        return [one.id for one in entrants if one.player_id not in busy]

    def _history(self) -> History:
        meetings = self._stored.meetings(self._summary)
        self._entrants = {entrant.id: entrant for entrant in self._stored.entrants(self._summary)}
        return History([*self._entrants.values()], meetings)

    def _round_among(self, history: History, free: list[int]) -> Round:
        if self._plan.format == "robin":
            return formats.robin(history, free, self._plan.length)
        return formats.swiss(history, free, last=self._summary.round + 1 >= self._plan.length)

    def _begin(self, pairs: Round) -> None:
        tx, terms, number = self._tx, self._plan.terms, self._summary.round + 1
        meetings = [Meeting(number, pair) for pair in pairs if len(pair) == 1]
        for pair in (pair for pair in pairs if len(pair) == 2):
            red, blue = (self._entrants[one].player_id or 0 for one in pair)
            record = start_game(
                tx, (red, blue), terms, tournament=self._summary.code, delay=COUNTDOWN_SECONDS
            )
            turn = no_shows.turn_of(record, tx.now + COUNTDOWN_SECONDS)
            meetings.append(Meeting(number, pair, record.id, turn=turn))
        self._stored.add_meetings(self._summary, meetings)
        self._stored.update(self._summary, round=number, stalled_since=None)

    def _conclude(self, history: History, ending: Ending | None) -> None:
        """There is no round left to play."""
        owed = formats.byes_owed(history, self._free(self._active)) if self._plan.format == "robin" else {}
        sat_out = [
            Meeting(number, (one,))
            for one, count in owed.items()
            for number in sorted(self._rounds_without(history, one))[-count:]
        ]
        self._stored.add_meetings(self._summary, sat_out)
        self.finish(ending)

    def _rounds_without(self, history: History, entrant_id: int) -> set[int]:
        taken = {meeting.round for meeting in history.meetings if entrant_id in meeting.entrant_ids}
        return set(range(1, self._summary.round + 1)) - taken

    def finish(self, ending: Ending | None) -> None:
        """Games in progress become void."""
        for game_id in filter(None, (meeting.game_id for meeting in self._unsettled)):
            referee = Referee(self._tx, game_id)
            if not referee.record.over:
                referee.end(0, "void")
            self._stored.settle(game_id, referee.record.game.score)
        self._stored.update(self._summary, status="over", ending=ending)
