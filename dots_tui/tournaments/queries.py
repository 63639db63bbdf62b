"""Tournaments, their entrants and their meetings. Whoever writes holds the lobby's lock."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, case, exists, func, select

from dots_tui.errors import Refused, quoted
from dots_tui.games.rows import time_control, time_control_columns
from dots_tui.games.visibility import listed
from dots_tui.notation import start_name
from dots_tui.online.limits import in_turn
from dots_tui.online.terms import Terms
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository, stored_game, stored_start
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import game
from dots_tui.storage.tables.online import presence, rating
from dots_tui.storage.tables.tournaments import entrant, meeting, tournament
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.plan import Plan
from dots_tui.tournaments.records import Entrant, Meeting, Summary, Tournament, Turn
from dots_tui.tournaments.standings import tournament_of

PLAYED_LISTED = 10
_NO_TURN = Turn()

_UNFINISHED = tournament.c.status.in_(("open", "running"))
_RUNNING = select(tournament.c.id).where(tournament.c.status == "running")
_RUNNING_OR_TIMED = select(tournament.c.id).where(
    _UNFINISHED, (tournament.c.status == "running") | tournament.c.starts_at.is_not(None)
)
_UNSETTLED = meeting.c.game_id.is_not(None) & meeting.c.red_boxes.is_(None)

_ORGANISER = player.c.id == tournament.c.organiser_id
_SUMMARIES = select(
    tournament,
    select(player.c.name).where(_ORGANISER, listed()).scalar_subquery().label("organiser"),
    select(func.count())
    .select_from(entrant.join(player))
    .where(entrant.c.tournament_id == tournament.c.id, entrant.c.state.in_(("active", "paused")))
    .where(~player.c.banned)
    .scalar_subquery()
    .label("players"),
).order_by(tournament.c.id.desc())
_ENTRANTS = (
    select(
        entrant,
        case((listed(), player.c.name), else_="(banned)").label("name"),
        player.c.banned,
        select(rating.c.bot).where(rating.c.player_id == player.c.id).scalar_subquery().label("known_bot"),
        select(func.max(presence.c.since))
        .where(presence.c.player_id == player.c.id)
        .scalar_subquery()
        .label("connected_at"),
    )
    .select_from(entrant.outerjoin(player))
    .where(entrant.c.tournament_id == bindparam("id"))
    .order_by(entrant.c.id)
)
_MEETINGS = (
    select(*meeting.c["round", "red_id", "blue_id", "game_id", "red_boxes", "blue_boxes"])
    .add_columns(*game.c["winner", "reason", "finished_at", "revision", "size"])
    .add_columns(case((_UNSETTLED & game.c.winner.is_not(None), game.c.lines)))
    .add_columns(*meeting.c["revision", "awaited", "awaited_since", "line_seconds"])
    .select_from(meeting.outerjoin(game))
    .where(meeting.c.tournament_id == bindparam("id"))
    .order_by(meeting.c.round, func.coalesce(meeting.c.game_id, 0), meeting.c.red_id)
)
_WAITING = (
    select(entrant.c.player_id)
    .select_from(entrant.join(tournament))
    .where(_UNFINISHED, entrant.c.state == "active")
)
_ORGANISED = tournament.c.daily | exists().where(_ORGANISER, listed())
_DIRECTED = (
    select(tournament.c.code)
    .where(
        _UNFINISHED,
        (tournament.c.status == "running") | ~_ORGANISED | (tournament.c.starts_at <= bindparam("now")),
    )
    .order_by(tournament.c.id)
)


def _summary(row: Row[Any]) -> Summary:
    return Summary(
        id=row.id,
        code=row.code,
        plan=Plan(row.format, row.length, Terms(stored_start(row.size), time_control(row))),
        organiser_id=row.organiser_id if row.organiser else None,
        organiser=row.organiser or ("the host" if row.daily else "(deleted)"),
        status=row.status,
        round=row.round,
        players=row.players,
        ends_at=row.ends_at,
        stalled_since=row.stalled_since,
        ending=row.ending,
        origin=row.origin,
        organiser_banned=row.organiser_id is not None and row.organiser is None,
        starts_at=row.starts_at,
        daily=row.daily,
    )


def _entrant(row: Row[Any]) -> Entrant:
    deleted = row.name is None
    return Entrant(
        id=row.id,
        player_id=row.player_id,
        name=row.name or "(deleted)",
        state="removed" if row.banned else "left" if deleted and row.state != "removed" else row.state,
        bot=bool(row.bot or row.known_bot),
        connected_at=row.connected_at,
        paused_at=row.paused_at,
        excused_until=row.excused_until,
        origin=row.origin,
    )


def _meeting(row: Sequence[Any]) -> Meeting:
    """By position, which is several times quicker than by name. An arena has thousands."""
    number, red, blue, game_id, red_boxes, blue_boxes = row[:6]
    winner, reason, finished_at, revision, size, just_ended = row[6:12]
    boxes = (red_boxes or 0, blue_boxes or 0) if just_ended is None else stored_game(size, just_ended).score
    turn = Turn(*row[12:]) if winner is None else _NO_TURN
    ids = (red, blue) if blue else (red,)
    return Meeting(number, ids, game_id, winner, reason, boxes, finished_at, turn, revision)


def _turn_columns(turn: Turn) -> dict[str, Any]:
    return {
        "revision": turn.revision,
        "awaited": turn.awaited,
        "awaited_since": turn.since,
        "line_seconds": turn.seconds,
    }


class StoredTournaments(Repository):
    def get(self, code: str) -> Summary | None:
        return next(iter(self._summaries(tournament.c.code == code)), None)

    def unfinished(self) -> list[Summary]:
        """Newest first, like the next two."""
        return self._summaries(_UNFINISHED)

    def played(self, limit: int) -> list[Summary]:
        """Half of the list is kept for addresses other than the busiest."""
        played = tournament.c.status == "over", tournament.c.round > 0, _ORGANISED
        latest = self._summaries(*played, limit=limit)
        for busiest, _ in Counter(one.origin for one in latest).most_common(1):
            others = self._summaries(*played, tournament.c.origin.is_distinct_from(busiest), limit=limit // 2)
            latest = [*others, *(one for one in latest if one not in others)][:limit]
        return sorted(latest, key=lambda one: -one.id)

    def daily_between(self, first: float, end: float) -> Summary | None:
        within = tournament.c.starts_at >= first, tournament.c.starts_at < end
        return next(iter(self._summaries(tournament.c.daily.is_(True), *within)), None)

    def unplayed_since(self, time: float) -> list[Summary]:
        due = func.coalesce(tournament.c.starts_at, tournament.c.made_at)
        return self._summaries(tournament.c.status != "running", tournament.c.round == 0, due < time)

    def neglected_since(self, time: float) -> set[int]:
        """The ids of open ones, made before then, that still lack players or whose organiser has not been back."""
        here = exists().where(presence.c.player_id == tournament.c.organiser_id)
        gone = exists().where(_ORGANISER, player.c.seen_at < time) & ~here
        old = tournament.c.status == "open", tournament.c.made_at < time
        empty = [one for one in self._summaries(*old) if one.players < 2]
        return {one.id for one in (*empty, *self._summaries(*old, gone))}

    def directed(self) -> list[str]:
        """The codes of those in which something may happen by itself."""
        return list(self._execute(_DIRECTED, {"now": self._tx.now}).scalars())

    def waiting_players(self) -> set[int]:
        """Those who have a game to come."""
        return set(self._execute(_WAITING).scalars())

    def entrants(self, summary: Summary) -> list[Entrant]:
        """In the order that they joined."""
        return [*map(_entrant, self._execute(_ENTRANTS, {"id": summary.id}))]

    def meetings(self, summary: Summary) -> list[Meeting]:
        """Oldest first, with each game's result as it is now."""
        return [*map(_meeting, self._execute(_MEETINGS, {"id": summary.id}))]

    def unsettled(self, summary: Summary) -> list[Meeting]:
        return [*map(_meeting, self._execute(_MEETINGS.where(_UNSETTLED), {"id": summary.id}))]

    def add(
        self,
        code: str,
        plan: Plan,
        organiser_id: int | None,
        origin: int | None = None,
        starts_at: float | None = None,
        daily: bool = False,
    ) -> None:
        self._insert(
            tournament,
            code=code,
            organiser_id=organiser_id,
            format=plan.format,
            length=plan.length,
            size=start_name(plan.terms.start),
            **time_control_columns(plan.terms.clock),
            status="open",
            round=0,
            made_at=self._tx.now,
            origin=origin,
            starts_at=starts_at,
            daily=daily,
        )
        self._changed(code)

    def update(self, summary: Summary, **values: Any) -> None:
        self._execute(tournament.update().where(tournament.c.id == summary.id).values(values))
        self._changed(summary.code)

    def delete(self, summary: Summary) -> None:
        self._execute(tournament.delete().where(tournament.c.id == summary.id))
        self._changed(summary.code)

    def forget_origins(self, made_before: float) -> None:
        """Of those that are over, and of their entrants."""
        old = select(tournament.c.id).where(tournament.c.status == "over", tournament.c.made_at < made_before)
        for table, which in (tournament, tournament.c.id), (entrant, entrant.c.tournament_id):
            self._execute(
                table.update().where(which.in_(old), table.c.origin.is_not(None)).values(origin=None)
            )

    def add_entrant(self, summary: Summary, player_id: int, bot: bool, origin: int | None = None) -> None:
        values = {"origin": origin, "state": "active", "bot": bot, "paused_at": 0, "excused_until": 0}
        self._insert(entrant, tournament_id=summary.id, player_id=player_id, **values)
        self._changed(summary.code)

    def update_entrant(self, summary: Summary, entrant_id: int, **values: Any) -> None:
        self._execute(entrant.update().where(entrant.c.id == entrant_id).values(values))
        self._changed(summary.code)

    def forget_leavers(self, summary: Summary) -> None:
        """Those who were never paired, and so show nowhere."""
        gone = (entrant.c.state == "left") | entrant.c.player_id.is_(None)
        theirs = meeting.c.tournament_id == summary.id
        paired = (
            select(meeting.c.red_id)
            .where(theirs)
            .union(select(meeting.c.blue_id).where(theirs, meeting.c.blue_id.is_not(None)))
        )
        self._execute(
            entrant.delete().where(entrant.c.tournament_id == summary.id, gone, entrant.c.id.not_in(paired))
        )

    def add_meetings(self, summary: Summary, meetings: Collection[Meeting]) -> None:
        rows = [
            {
                "tournament_id": summary.id,
                "round": one.round,
                "red_id": one.entrant_ids[0],
                "blue_id": None if one.bye else one.entrant_ids[1],
                "game_id": one.game_id,
                **_turn_columns(one.turn),
            }
            for one in meetings
        ]
        if rows:
            self._execute(meeting.insert(), rows)

    def note_turn(self, game_id: int, turn: Turn) -> None:
        self._execute(meeting.update().where(meeting.c.game_id == game_id).values(_turn_columns(turn)))

    def settle(self, game_id: int, boxes: tuple[int, ...]) -> None:
        red, blue = boxes
        self._execute(
            meeting.update().where(meeting.c.game_id == game_id).values(red_boxes=red, blue_boxes=blue)
        )

    def excuse(self, until: float, player_ids: Collection[int] | None = None) -> None:
        """Those players, or everyone, in each tournament that is running or will start by itself."""
        query = (
            entrant.update().where(entrant.c.tournament_id.in_(_RUNNING_OR_TIMED)).values(excused_until=until)
        )
        self._execute(query if player_ids is None else query.where(entrant.c.player_id.in_(player_ids)))

    def shift(self, seconds: float, longest_excuse: float) -> None:
        """Moves every deadline: the service was down that long, or the wall clock was set by that much."""
        later = {name: tournament.c[name] + seconds for name in ("ends_at", "stalled_since")}
        self._execute(tournament.update().where(tournament.c.status == "running").values(later))
        self._execute(
            meeting.update()
            .where(meeting.c.tournament_id.in_(_RUNNING), _UNSETTLED)
            .values(awaited_since=meeting.c.awaited_since + seconds)
        )
        until, latest = entrant.c.excused_until + seconds, self._tx.now + longest_excuse
        self._execute(
            entrant.update()
            .where(entrant.c.tournament_id.in_(_RUNNING_OR_TIMED))
            .values(
                excused_until=case((until > latest, latest), else_=until),
                paused_at=entrant.c.paused_at + min(0.0, seconds),
            )
        )

    def merge(self, player_id: int, into_id: int) -> None:
        """Two profiles become one. Where both have entered, the entry of the one that remains plays on."""
        theirs = entrant.alias()
        entered = select(theirs.c.tournament_id).where(theirs.c.player_id == into_id)
        mine = entrant.c.player_id == player_id, entrant.c.tournament_id.not_in(entered)
        self._execute(entrant.update().where(*mine).values(player_id=into_id))
        self._execute(
            tournament.update().where(tournament.c.organiser_id == player_id).values(organiser_id=into_id)
        )

    def _summaries(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Summary]:
        return [*map(_summary, self._execute(_SUMMARIES.where(*conditions).limit(limit)))]

    def _changed(self, code: str) -> None:
        self._tx.notify(topics.tournament(code))
        self._tx.notify(topics.TOURNAMENTS)


def find(tx: Transaction, code: str) -> Summary:
    summary = StoredTournaments(tx).get(code)
    if summary is None:
        raise Refused("no-such-tournament", f"There is no tournament {quoted(code, 32)}.")
    return summary


def read_tournament(code: str, tx: Transaction) -> Tournament:
    # In this order, each read holds all that the one before it speaks of, whatever is committed between them.
    summary = find(tx, code)
    meetings = StoredTournaments(tx).meetings(summary)
    return tournament_of(summary, StoredTournaments(tx).entrants(summary), meetings, tx.now)


def read_listed(tx: Transaction) -> tuple[Summary, ...]:
    # A host takes a rude code off the list by banning its maker.
    shown = [one for one in StoredTournaments(tx).unfinished() if not one.organiser_banned]
    fullest_first = sorted(shown, key=lambda one: -one.players)
    unfinished = in_turn(fullest_first, lambda one: one.origin, lambda one: one.organiser_id)
    running_first = sorted(unfinished, key=lambda one: one.status == "open")
    return (*running_first, *StoredTournaments(tx).played(PLAYED_LISTED))
