"""Games of every kind, and which one each player is at."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Select, and_, bindparam, exists, func, or_, select

from dots_tui.errors import Refused
from dots_tui.games.clocks import DAY_MS
from dots_tui.games.records import STAND_IN, GameRecord, Kind, Run
from dots_tui.games.rows import game_columns, game_record, live_columns, player_columns
from dots_tui.games.visibility import NAMES_LISTED, PUBLIC, RUN_GOES_ON, WITH_RUN, Viewer
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import (
    current_game,
    game,
    game_player,
    live_game,
    meetings,
    mine,
    run,
    theirs,
)
from dots_tui.storage.tables.online import rating
from dots_tui.storage.tables.solo import ALL_TIME, best

_SIDES = game_player.alias("side1"), game_player.alias("side2")


def _about(side: int) -> list[Any]:
    seated = _SIDES[side - 1]

    def looked_up(value: Any, key: Any) -> Any:
        """Not a join, which costs PostgreSQL far more to plan."""
        return select(value).where(key == seated.c.player_id).scalar_subquery()

    values = {
        **{
            column.name: column
            for column in seated.c
            if column.name not in ("game_id", "side", "finished_at")
        },
        "name": looked_up(player.c.name, player.c.id),
        "guest": looked_up(player.c.resume_hash.is_not(None), player.c.id),
        "known_bot": looked_up(rating.c.bot, rating.c.player_id),
        "established": looked_up(rating.c.established, rating.c.player_id),
    }
    return [value.label(f"{name}_{side}") for name, value in values.items()]


_RECORDS = select(
    game,
    live_game,
    *_about(1),
    *_about(2),
    run.c.bot.label("run_bot"),
    run.c.saved_streak,
    PUBLIC.label("public"),
    select(best.c.streak)
    .where(best.c.player_id == run.c.player_id, best.c.period == ALL_TIME, best.c.bot == run.c.bot)
    .scalar_subquery()
    .label("personal_best"),
).select_from(
    game.join(_SIDES[0], and_(_SIDES[0].c.game_id == game.c.id, _SIDES[0].c.side == 1))
    .join(_SIDES[1], and_(_SIDES[1].c.game_id == game.c.id, _SIDES[1].c.side == 2))
    .outerjoin(live_game, live_game.c.game_id == game.c.id)
    .outerjoin(run, run.c.id == game.c.run_id)
)
_BY_DAYS = func.coalesce(live_game.c.base_ms, 0) >= DAY_MS
_UNFINISHED = _RECORDS.where(game.c.kind == "online", game.c.finished_at.is_(None))
_LIVE = _UNFINISHED.where(~_BY_DAYS).order_by(game.c.id.desc())
_LIVE_IDS = _LIVE.with_only_columns(game.c.id, _SIDES[0].c.player_id).where(NAMES_LISTED)
_RUNS = _RECORDS.where(RUN_GOES_ON, NAMES_LISTED).order_by(game.c.match.desc(), game.c.id)
_RUN_IDS = _RUNS.with_only_columns(game.c.id, _SIDES[1].c.player_id)
_CORRESPONDENCE = _RECORDS.where(
    game.c.id.in_(
        select(mine.c.game_id).where(mine.c.player_id == bindparam("player"), mine.c.finished_at.is_(None))
    ),
    _BY_DAYS,
).order_by(live_game.c.due_at, game.c.id)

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
_UPDATE_SIDE = game_player.update().where(
    game_player.c.game_id == bindparam("old_id"), game_player.c.side == bindparam("old_side")
)
_LOOKED_BACK = 500
_PLAYED_OUT = select(game.c.id).where(game.c.kind == "online", game.c.reason == "boxes")
_RECENT_IDS = (
    select(game.c.id, _SIDES[0].c.player_id)
    .join(_SIDES[0], and_(_SIDES[0].c.game_id == game.c.id, _SIDES[0].c.side == 1))
    .where(game.c.id.in_(_PLAYED_OUT.order_by(game.c.finished_at.desc()).limit(_LOOKED_BACK).correlate(None)))
    .where(NAMES_LISTED)
    .order_by(game.c.finished_at.desc(), game.c.id.desc())
)
_NEXT_DUE = select(func.min(live_game.c.due_at))

Choose = Callable[[Select[int, int]], list[int]]
"""Is given a query for games' ids, each with a player's, and returns the ids to show."""


class Games(Repository):
    def get(self, game_id: int) -> GameRecord | None:
        return next(iter(self._records(_BY_ID, id=game_id)), None)

    def current(self, player_id: int, kind: Kind) -> GameRecord | None:
        return next(iter(self._records(_CURRENT, player=player_id, of_kind=kind)), None)

    def finished(
        self, player_id: int, limit: int, offset: int = 0, viewer: Viewer | None = None
    ) -> list[GameRecord]:
        """Newest first. With a viewer, only those that they may see."""
        latest = (
            select(mine.c.finished_at, mine.c.game_id)
            .select_from(WITH_RUN.join(mine, mine.c.game_id == game.c.id))
            .where(mine.c.player_id == player_id, mine.c.finished_at.is_not(None), game.c.reason != "void")
            .where(~game.c.superseded)
            .distinct()
            .order_by(mine.c.finished_at.desc(), mine.c.game_id.desc())
        )
        if viewer:
            latest = latest.where(viewer.sees)
        return self.several([row.game_id for row in self._execute(latest.limit(limit).offset(offset))])

    def several(self, game_ids: Sequence[int]) -> list[GameRecord]:
        """In the order given."""
        found = {record.id: record for record in self._records(_RECORDS.where(game.c.id.in_(game_ids)))}
        return [found[game_id] for game_id in game_ids if game_id in found]

    def recent(self, choose: Choose) -> list[GameRecord]:
        """Of the latest games that two people, neither of them banned, played to the last box."""
        return self.several(choose(_RECENT_IDS))

    def correspondence(self, player_id: int) -> list[GameRecord]:
        """Unfinished, with the first to run out of time first."""
        return self._records(_CORRESPONDENCE, player=player_id)

    def shift_correspondence(self, seconds: float) -> None:
        """Gives every mover that much longer. There may be thousands, so it is one statement."""
        later = {name: live_game.c[name] + seconds for name in ("clocks_since", "due_at")}
        self._execute(live_game.update().where(live_game.c.due_at.is_not(None), _BY_DAYS).values(later))

    def won_in_run(self, run_id: int, viewer: Viewer) -> list[GameRecord]:
        return self._records(
            _RECORDS.where(game.c.run_id == run_id, game.c.winner == 2, viewer.sees).order_by(game.c.match)
        )

    def add_run(self, player_id: int) -> Run:
        return Run(self._insert(run, player_id=player_id))

    def add(self, record: GameRecord) -> GameRecord:
        """Stores it under a new id, and unless it is by correspondence, makes it its players' current one."""
        game_id = self._insert(game, run_id=record.run.id if record.run else None, **game_columns(record))
        sides = [
            {"game_id": game_id, "side": side, "player_id": player_id, **player_columns(record, side)}
            for side, player_id in enumerate(record.player_ids, 1)
        ]
        self._execute(game_player.insert(), sides)
        if record.live:
            self._execute(live_game.insert(), {"game_id": game_id, **live_columns(record, record.live)})
        added = replace(record, id=game_id)
        if not record.correspondence:
            self.make_current(added)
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
        for side in (1, 2):
            if (columns := player_columns(new, side)) != player_columns(old, side):
                self._execute(_UPDATE_SIDE, {"old_id": old.id, "old_side": side, **columns})

    def set_shared(self, game_id: int, shared: bool) -> None:
        self._execute(game.update().where(game.c.id == game_id).values(shared=shared))

    def reseat(self, record: GameRecord, side: int, player_id: int) -> None:
        self._execute(_UPDATE_SIDE, {"old_id": record.id, "old_side": side, "player_id": player_id})
        left = current_game.c.player_id == record.player_ids[side - 1], current_game.c.game_id == record.id
        self._execute(current_game.delete().where(*left))
        self._put(current_game, player_id=player_id, kind=record.kind, game_id=record.id)

    def merge(self, player_id: int, into_id: int) -> None:
        """Hands over runs, finished games and games with people."""
        online = exists().where(game.c.id == game_player.c.game_id, game.c.kind == "online")
        kept = game_player.c.player_id == player_id, or_(game_player.c.finished_at.is_not(None), online)
        self._execute(game_player.update().where(*kept).values(player_id=into_id))
        self._execute(run.update().where(run.c.player_id == player_id).values(player_id=into_id))

    def delete_all_of(self, player_id: int) -> None:
        """Games against other people stay, without the name: they are the other player's too."""
        own = game.c.id.in_(select(game_player.c.game_id).where(game_player.c.player_id == player_id))
        self._execute(game.delete().where(own, game.c.kind != "online"))
        self._execute(run.delete().where(run.c.player_id == player_id))

    def delete(self, game_id: int) -> None:
        self._execute(game.delete().where(game.c.id == game_id))

    def delete_run_if_empty(self, run_id: int) -> None:
        played = exists().where(game.c.run_id == run_id)
        self._execute(run.delete().where(run.c.id == run_id, run.c.saved_streak == 0, ~played))

    def live(self) -> list[GameRecord]:
        """Games between people that are in progress, but not by correspondence, newest first."""
        return self._records(_LIVE)

    def to_watch(self, choose: Choose) -> list[GameRecord]:
        """Live games, and then the current matches of connected players' runs, longest run first."""
        ids = [*choose(_LIVE_IDS), *choose(_RUN_IDS)]
        return self.several(ids) if ids else []

    def playing(self, player_ids: Collection[int]) -> set[int]:
        """Those of these players who are in a live game."""
        query = select(current_game.c.player_id).join(game, game.c.id == current_game.c.game_id)
        live = (current_game.c.kind == "online", game.c.winner.is_(None))
        return set(self._execute(query.where(current_game.c.player_id.in_(player_ids), *live)).scalars())

    def live_in_room(self, room: str) -> GameRecord | None:
        return next(iter(self._records(_UNFINISHED.where(live_game.c.room == room))), None)

    def next_due(self) -> float | None:
        due: float | None = self._execute(_NEXT_DUE).scalar()
        return due

    def due(self) -> list[int]:
        query = select(live_game.c.game_id).where(live_game.c.due_at <= self._tx.now)
        return sorted(self._execute(query).scalars())  # To order them itself, SQLite would read every game.

    def rated_between(self, first: int, second: int, since: float) -> int:
        query = select(func.count()).select_from(meetings).where(mine.c.rating_change.is_not(None))
        pair = mine.c.player_id == first, theirs.c.player_id == second
        return self._execute(query.where(*pair, mine.c.finished_at > since)).scalar_one()

    def record_of(self, player_id: int) -> tuple[int, int, int]:
        """Wins, losses and draws against other people."""
        query = (
            select(mine.c.side, game.c.winner, func.count())
            .select_from(meetings.join(game, game.c.id == mine.c.game_id))
            .where(mine.c.player_id == player_id, game.c.kind == "online", game.c.reason != "void")
            .where(theirs.c.player_id.is_distinct_from(player_id))  # Linking keys can make two players one.
            .where(game.c.opponent != STAND_IN)
        )
        counts = [0, 0, 0]
        for side, winner, count in self._execute(query.group_by(mine.c.side, game.c.winner)):
            counts[2 if winner == 0 else winner != side] += count
        return counts[0], counts[1], counts[2]

    def _records(self, query: Select[Any], **parameters: Any) -> list[GameRecord]:
        return [game_record(row) for row in self._execute(query, parameters)]
