"""Games of every kind, and which one each player is at."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import Select, and_, bindparam, exists, func, or_, select

from dots_tui.errors import Refused
from dots_tui.play.records import STAND_IN, GameRecord, Kind, Run
from dots_tui.storage.game_rows import game_columns, game_record, live_columns
from dots_tui.storage.repository import Repository
from dots_tui.storage.scores import ALL_TIME
from dots_tui.storage.tables import best, current_game, game, live_game, player, presence, rating, run

_first, _second = player.alias("player1"), player.alias("player2")
_RECORDS = select(
    game,
    live_game,
    _first.c.name.label("name1"),
    _second.c.name.label("name2"),
    _first.c.resume_hash.is_not(None).label("guest1"),
    _second.c.resume_hash.is_not(None).label("guest2"),
    # Not joins, which cost PostgreSQL far more to plan.
    *(
        select(rating.c[name])
        .where(rating.c.player_id == seat)
        .scalar_subquery()
        .label(f"rating{side}_{name}")
        for side, seat in enumerate((game.c.player1_id, game.c.player2_id), 1)
        for name in ("bot", "established")
    ),
    run.c.bot.label("run_bot"),
    run.c.saved_streak,
    best.c.streak.label("personal_best"),
).select_from(
    game.outerjoin(live_game)
    .outerjoin(_first, _first.c.id == game.c.player1_id)
    .outerjoin(_second, _second.c.id == game.c.player2_id)
    .outerjoin(run, run.c.id == game.c.run_id)
    .outerjoin(
        best, and_(best.c.player_id == run.c.player_id, best.c.period == ALL_TIME, best.c.bot == run.c.bot)
    )
)
_LIVE = _RECORDS.where(game.c.kind == "online", game.c.finished_at.is_(None))

# These run for every line drawn, and building a statement costs more than running it.
_BY_ID = _RECORDS.where(game.c.id == bindparam("id"))
_CURRENT = _RECORDS.where(
    game.c.id
    == select(current_game.c.game_id)
    .where(current_game.c.player_id == bindparam("player"), current_game.c.kind == bindparam("of_kind"))
    .scalar_subquery()
)
_UPDATE = game.update().where(game.c.id == bindparam("old_id"), game.c.revision == bindparam("old_revision"))
_UPDATE_LIVE = live_game.update().where(live_game.c.game_id == bindparam("old_id"))
_NEXT_DUE = select(func.min(live_game.c.due_at))


def _of(player_id: int) -> Any:
    return or_(game.c.player1_id == player_id, game.c.player2_id == player_id)


class Games(Repository):
    def get(self, game_id: int) -> GameRecord | None:
        return next(iter(self._records(_BY_ID, id=game_id)), None)

    def current(self, player_id: int, kind: Kind) -> GameRecord | None:
        return next(iter(self._records(_CURRENT, player=player_id, of_kind=kind)), None)

    def finished(self, player_id: int, limit: int, offset: int = 0) -> list[GameRecord]:
        query = _RECORDS.where(_of(player_id), game.c.finished_at.is_not(None), game.c.reason != "void")
        return self._records(
            query.order_by(game.c.finished_at.desc(), game.c.id.desc()).limit(limit).offset(offset)
        )

    def won_in_run(self, run_id: int) -> list[GameRecord]:
        return self._records(
            _RECORDS.where(game.c.run_id == run_id, game.c.winner == 2).order_by(game.c.match)
        )

    def add_run(self, player_id: int) -> Run:
        return Run(self._insert(run, player_id=player_id))

    def add(self, record: GameRecord) -> GameRecord:
        first, second = record.player_ids
        run_id = record.run.id if record.run else None
        game_id = self._insert(
            game, player1_id=first, player2_id=second, run_id=run_id, **game_columns(record)
        )
        if record.live:
            self._execute(live_game.insert(), {"game_id": game_id, **live_columns(record, record.live)})
        self.make_current(added := replace(record, id=game_id))
        return added

    def make_current(self, record: GameRecord) -> None:
        for player_id in set(record.player_ids) - {None}:
            self._put(current_game, player_id=player_id, kind=record.kind, game_id=record.id)

    def replace(self, old: GameRecord, new: GameRecord) -> None:
        if not self._execute(
            _UPDATE, {"old_id": old.id, "old_revision": old.revision, **game_columns(new)}
        ).rowcount:
            raise Refused("stale", "The game changed meanwhile, so nothing was done.")
        if new.live:
            self._execute(_UPDATE_LIVE, {"old_id": old.id, **live_columns(new, new.live)})

    def reseat(self, record: GameRecord, side: int, player_id: int) -> None:
        seat = (game.c.player1_id, game.c.player2_id)[side - 1]
        self._execute(game.update().where(game.c.id == record.id).values({seat: player_id}))
        left = current_game.c.player_id == record.player_ids[side - 1], current_game.c.game_id == record.id
        self._execute(current_game.delete().where(*left))
        self._put(current_game, player_id=player_id, kind=record.kind, game_id=record.id)

    def delete(self, game_id: int) -> None:
        self._execute(game.delete().where(game.c.id == game_id))

    def delete_run_if_empty(self, run_id: int) -> None:
        played = exists().where(game.c.run_id == run_id)
        self._execute(run.delete().where(run.c.id == run_id, run.c.saved_streak == 0, ~played))

    def live(self, limit: int | None = None) -> list[GameRecord]:
        """Games between people that are in progress, newest first."""
        return self._records(_LIVE.order_by(game.c.id.desc()).limit(limit))

    def playing(self, player_ids: Collection[int]) -> set[int]:
        """Those of these players who are in a live game."""
        query = select(current_game.c.player_id).join(game, game.c.id == current_game.c.game_id)
        live = (current_game.c.kind == "online", game.c.winner.is_(None))
        return set(self._execute(query.where(current_game.c.player_id.in_(player_ids), *live)).scalars())

    def live_in_room(self, room: str) -> GameRecord | None:
        return next(iter(self._records(_LIVE.where(live_game.c.room == room))), None)

    def streaks_in_progress(self, limit: int) -> list[GameRecord]:
        """The current match of each connected player who is in a run, longest run first."""
        current = select(current_game.c.game_id).where(
            current_game.c.kind == "streak", current_game.c.player_id.in_(select(presence.c.player_id))
        )
        alive = or_(game.c.winner.is_(None), game.c.winner == 2)
        query = _RECORDS.where(game.c.id.in_(current), game.c.started, alive)
        return self._records(query.order_by(game.c.match.desc(), game.c.id).limit(limit))

    def next_due(self) -> float | None:
        due: float | None = self._execute(_NEXT_DUE).scalar()
        return due

    def due(self) -> list[int]:
        query = select(live_game.c.game_id).where(live_game.c.due_at <= self._tx.now)
        return list(self._execute(query.order_by(live_game.c.game_id)).scalars())

    def rated_between(self, first: int, second: int, since: float) -> int:
        counted = live_game.c.rating1_change.is_not(None)
        query = select(func.count()).select_from(game.join(live_game))
        return self._execute(
            query.where(_of(first), _of(second), counted, game.c.finished_at > since)
        ).scalar_one()

    def record_of(self, player_id: int) -> tuple[int, int, int]:
        """Wins, losses and draws against other people."""
        wins = losses = draws = 0
        two_people = game.c.player1_id.is_distinct_from(game.c.player2_id)  # Linking keys can make them one.
        for side, seat in enumerate((game.c.player1_id, game.c.player2_id), 1):
            query = (
                select(game.c.winner, func.count())
                .where(seat == player_id, game.c.kind == "online", game.c.reason != "void", two_people)
                .where(game.c.opponent != STAND_IN)
            )
            counts = dict(self._execute(query.group_by(game.c.winner)).all())
            wins, losses, draws = (
                wins + counts.get(side, 0),
                losses + counts.get(3 - side, 0),
                draws + counts.get(0, 0),
            )
        return wins, losses, draws

    def _records(self, query: Select[Any], **parameters: Any) -> list[GameRecord]:
        return [game_record(row) for row in self._execute(query, parameters)]
