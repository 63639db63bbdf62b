"""Saved runs, and the rankings derived from them."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, Table, and_, func, or_, select, tuple_

from dots_tui.play import topics
from dots_tui.play.records import HallRow
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables import best, player, run, tally

ALL_TIME = "all"
DAY = 86_400

_ROWS = select(best, player.c.name).join(player)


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
        query = _ROWS.where(self._ranking(best, this_week, bot))
        rows = self._execute(
            query.order_by(best.c.streak.desc(), best.c.saved_at, best.c.run_id).limit(limit)
        )
        return [_hall_row(rank, row) for rank, row in enumerate(rows, 1)]

    def row_of(self, player_id: int, this_week: bool, bot: bool) -> HallRow | None:
        ranking = self._ranking(best, this_week, bot)
        row = self._execute(_ROWS.where(ranking, best.c.player_id == player_id)).first()
        if row is None:
            return None
        day = int(row.saved_at // DAY)
        ahead = select(func.coalesce(func.sum(tally.c.players), 0)).where(
            self._ranking(tally, this_week, bot),
            tally.c.streak >= row.streak,
            or_(tally.c.streak > row.streak, tally.c.day < day),
        )
        earlier_that_day = select(func.count()).where(
            ranking,
            best.c.streak == row.streak,
            best.c.saved_at.between(day * DAY, row.saved_at),
            tuple_(best.c.saved_at, best.c.run_id) < (row.saved_at, row.run_id),
        )
        return _hall_row(
            1 + sum(self._execute(query).scalar_one() for query in (ahead, earlier_that_day)), row
        )

    def refresh(self, player_id: int) -> None:
        """Brings a player's places in the rankings into line with their saved runs."""
        self._tx.lock(topics.HALL)
        week, week_start = week_of(self._tx.now)
        saved = select(run).where(run.c.player_id == player_id, run.c.saved_streak > 0)
        wanted: dict[tuple[str, bool], dict[str, Any]] = {}
        for row in self._execute(saved.order_by(run.c.saved_streak.desc(), run.c.saved_at, run.c.id)):
            place = {
                "player_id": player_id,
                "run_id": row.id,
                "streak": row.saved_streak,
                "saved_at": row.saved_at,
            }
            for period in (ALL_TIME, week) if row.saved_at >= week_start else (ALL_TIME,):
                wanted.setdefault((period, row.bot), {"period": period, "bot": row.bot, **place})
        for old in self._execute(best.delete().where(best.c.player_id == player_id).returning(best)).all():
            self._count(old._asdict(), -1)
        for new in wanted.values():
            self._execute(best.insert(), new)
            self._count(new, +1)

    def _change_run(self, run_id: int, **values: Any) -> None:
        change = run.update().where(run.c.id == run_id).values(values)
        self.refresh(self._execute(change.returning(run.c.player_id)).scalar_one())

    def _count(self, place: dict[str, Any], change: int) -> None:
        key = {name: place[name] for name in ("period", "bot", "streak")} | {
            "day": int(place["saved_at"] // DAY)
        }
        cell = and_(*(tally.c[name] == value for name, value in key.items()))
        if not self._execute(tally.update().where(cell).values(players=tally.c.players + change)).rowcount:
            self._execute(tally.insert(), {**key, "players": change})
        self._tx.notify(topics.HALL)

    def _ranking(self, table: Table, this_week: bool, bot: bool) -> ColumnElement[bool]:
        return and_(
            table.c.period == (week_of(self._tx.now)[0] if this_week else ALL_TIME), table.c.bot == bot
        )
