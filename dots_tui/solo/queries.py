"""Saved runs, the rankings derived from them, the endings of a Classic game, and games at one keyboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, ScalarSelect, and_, bindparam, func, select
from sqlalchemy.dialects import postgresql, sqlite

from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import game, game_player, run
from dots_tui.storage.tables.learn import correction, reviewed_position
from dots_tui.storage.tables.solo import ALL_TIME, best, tally

DAY = 86_400
SPANS = (2**20, 2**14, 2**8)
"""Ties are tallied by about 12 days, 5 hours and 4 minutes, so a rank is a few short sums however many tie."""

_KEYBOARD_GAMES = 200
_ROWS = select(best, player.c.name).join(player)


def _tallied(span: int, *conditions: ColumnElement[bool]) -> ScalarSelect[int]:
    ranking = (tally.c.period == bindparam("period"), tally.c.bot == bindparam("bot"), tally.c.span == span)
    return select(func.coalesce(func.sum(tally.c.players), 0)).where(*ranking, *conditions).scalar_subquery()


# Longer streaks; ties in earlier buckets, from wide to narrow; and ties earlier in the narrowest bucket.
_AHEAD = select(
    _tallied(SPANS[0], tally.c.streak > bindparam("streak")),
    *(
        _tallied(
            span,
            tally.c.streak == bindparam("streak"),
            tally.c.bucket >= bindparam(f"first_{span}"),
            tally.c.bucket < bindparam(f"own_{span}"),
        )
        for span in SPANS
    ),
    select(func.count())
    .where(
        *(best.c[name] == bindparam(name) for name in ("period", "bot", "streak")),
        best.c.saved_at.between(bindparam("start"), bindparam("saved_at")),
        (best.c.saved_at < bindparam("saved_at")) | (best.c.run_id < bindparam("run_id")),
    )
    .scalar_subquery(),
)


@dataclass(frozen=True)
class HallRow:
    rank: int
    name: str
    streak: int
    saved_at: float
    bot: bool
    player_id: int
    run_id: int


def week_of(now: float) -> tuple[str, float]:
    """The name of the ISO week in UTC, and when it began."""
    today = datetime.fromtimestamp(now - now % DAY, UTC)
    year, week, weekday = today.isocalendar()
    return f"{year}-W{week:02}", (today - timedelta(days=weekday - 1)).timestamp()


def _hall_row(rank: int, row: Row[Any]) -> HallRow:
    return HallRow(rank, row.name, row.streak, row.saved_at, row.bot, row.player_id, row.run_id)


class Scores(Repository):
    def save(self, run_id: int, streak: int) -> None:
        self._change_run(run_id, saved_streak=streak, saved_at=self._tx.now)

    def unsave(self, run_id: int) -> None:
        self._change_run(run_id, saved_streak=0, saved_at=None)

    def mark_as_bot(self, run_id: int) -> None:
        self._change_run(run_id, bot=True)

    def saved_by(self, player_id: int) -> dict[int, int]:
        """Each saved run's streak, by the run's id."""
        saved = select(run.c.id, run.c.saved_streak).where(
            run.c.player_id == player_id, run.c.saved_streak > 0
        )
        return dict(self._execute(saved).all())

    def top(self, this_week: bool, bot: bool, limit: int) -> list[HallRow]:
        query = _ROWS.where(self._ranking(this_week, bot))
        rows = self._execute(
            query.order_by(best.c.streak.desc(), best.c.saved_at, best.c.run_id).limit(limit)
        )
        return [_hall_row(rank, row) for rank, row in enumerate(rows, 1)]

    def row_of(self, player_id: int, this_week: bool, bot: bool) -> HallRow | None:
        ranking = self._ranking(this_week, bot)
        row = self._execute(_ROWS.where(ranking, best.c.player_id == player_id)).first()
        if row is None:
            return None
        place = {name: getattr(row, name) for name in ("period", "bot", "streak", "saved_at", "run_id")}
        start = 0
        for span in SPANS:
            place |= {f"first_{span}": start // span, f"own_{span}": int(row.saved_at // span)}
            start = place[f"own_{span}"] * span
        return _hall_row(1 + sum(self._execute(_AHEAD, {**place, "start": start}).one()), row)

    def refresh(self, player_id: int) -> None:
        """Brings a player's places in the rankings into line with their saved runs."""
        self._tx.lock(topics.HALL)
        week, week_start = week_of(self._tx.now)
        saved = select(run).where(run.c.player_id == player_id, run.c.saved_streak > 0)
        saved = saved.order_by(run.c.saved_streak.desc(), run.c.saved_at, run.c.id).limit(1)
        wanted = [
            {"period": period, "bot": bot, "player_id": player_id, "run_id": row.id}
            | {"streak": row.saved_streak, "saved_at": row.saved_at}
            for period, start in ((ALL_TIME, 0.0), (week, week_start))
            for bot in (False, True)
            for row in self._execute(saved.where(run.c.bot == bot, run.c.saved_at >= start))
        ]
        for old in self._take(best, best.c.player_id == player_id):
            self._count(old._asdict(), -1)
        for new in wanted:
            self._execute(best.insert(), new)
            self._count(new, +1)

    def _change_run(self, run_id: int, **values: Any) -> None:
        self._execute(run.update().where(run.c.id == run_id).values(values))
        self.refresh(self._execute(select(run.c.player_id).where(run.c.id == run_id)).scalar_one())

    def _count(self, place: dict[str, Any], change: int) -> None:
        cell = {name: place[name] for name in ("period", "bot", "streak")} | {"players": change}
        insert = (postgresql.insert if self._tx.on_postgres else sqlite.insert)(tally)
        add = {"players": tally.c.players + insert.excluded.players}
        self._execute(
            insert.on_conflict_do_update(index_elements=list(tally.primary_key), set_=add),
            [{**cell, "span": span, "bucket": int(place["saved_at"] // span)} for span in SPANS],
        )
        self._tx.notify(topics.HALL)

    def _ranking(self, this_week: bool, bot: bool) -> ColumnElement[bool]:
        return and_(best.c.period == (week_of(self._tx.now)[0] if this_week else ALL_TIME), best.c.bot == bot)


class KeyboardGame(NamedTuple):
    id: int
    finished_at: float
    seats: tuple[str, ...]


class KeyboardGames(Repository):
    def finished(self, player_id: int) -> list[KeyboardGame]:
        """The latest, newest first."""
        seat = game_player.c
        query = (
            select(game.c.id, seat.finished_at, game.c.seats)
            .join(game_player)
            .where(seat.player_id == player_id, seat.side == 1, seat.finished_at.is_not(None))
            .where(game.c.opponent == "friend", ~game.c.superseded)
            .order_by(seat.finished_at.desc(), game.c.id.desc())
        )
        rows = self._execute(query.limit(_KEYBOARD_GAMES))
        return [KeyboardGame(game_id, at, tuple((seats or "").splitlines())) for game_id, at, seats in rows]


class Endings(Repository):
    def ids(self, player_id: int, first_id: int) -> Sequence[int]:
        """Of that finished Classic game, and of the others that Undo made of it."""
        ended = game_player.c.player_id == player_id, game_player.c.finished_at.is_not(None)
        same_game = game.c.kind == "classic", (game.c.id == first_id) | (game.c.match == first_id)
        return (
            self._execute(select(game.c.id).join(game_player).where(*ended, *same_game).distinct())
            .scalars()
            .all()
        )

    def set_superseded(self, game_id: int, superseded: bool) -> None:
        self._execute(game.update().where(game.c.id == game_id).values(superseded=superseded))

    def hand_on(self, game_id: int, to_id: int, lines: int) -> None:
        """Copies what was reviewed and put right in its first lines. An exact answer is never replaced."""
        position = reviewed_position.c
        known = select(position.line_count).where(position.game_id == to_id, position.exact).correlate(None)
        for table, which in (
            (reviewed_position, and_(position.line_count <= lines, position.line_count.not_in(known))),
            (correction, correction.c.line_count < lines),
        ):
            for row in self._execute(select(table).where(table.c.game_id == game_id, which)).all():
                self._put(table, **row._asdict() | {"game_id": to_id})
