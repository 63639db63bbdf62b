"""Which rows are a player's, read a page at a time. Only the columns named here are ever given out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, Table, bindparam, select, tuple_

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables import accounts, civility, games, learn, online, solo, tournaments

PAGE, GAMES_A_PAGE = 25, 10
"""Small, because nobody's line or key can overtake a page that is being read or written out."""

Row = dict[str, Any]
Bookmark = tuple[Any, ...]
"""Where a page ended. The first page follows the empty one."""

_ME = bindparam("me", type_=Integer)


class Part(NamedTuple):
    table: Table
    query: Select[Any]


def _part(
    table: Table, columns: str, *looked_up: ColumnElement[Any], where: ColumnElement[bool] | None = None
) -> Part:
    query = select(*(table.c[name] for name in columns.split()), *looked_up)
    return Part(table, query.where(table.c.player_id == _ME if where is None else where))


def _name_of(player_id: ColumnElement[int], label: str) -> ColumnElement[str]:
    return select(accounts.player.c.name).where(accounts.player.c.id == player_id).label(label)


def _code_of(tournament_id: ColumnElement[int]) -> ColumnElement[str]:
    tournament = tournaments.tournament
    return select(tournament.c.code).where(tournament.c.id == tournament_id).label("tournament")


def _mine(table: Table, column: str = "id") -> Select[Any]:
    return select(table.c[column]).where(table.c.player_id == _ME)


_offer, _meeting, _entries = online.offer, tournaments.meeting, _mine(tournaments.entrant)

PROFILE = _part(
    accounts.player,
    "id name settings first_seen_at seen_at name_locked listed_as banned banned_until ban_reason",
    accounts.player.c.resume_hash.is_not(None).label("guest"),
    where=accounts.player.c.id == _ME,
)
LISTS = {
    "names": _part(accounts.player_name, "key taken_at"),
    "keys": _part(accounts.player_key, "fingerprint added_at lasting"),
    "addresses": _part(accounts.player_address, "address seen_at"),
    "connections": _part(online.presence, "address since"),
    "watching": _part(
        online.spectator, "game_id", where=online.spectator.c.presence_id.in_(_mine(online.presence))
    ),
    "ratings": _part(online.rating, "mu sigma games established bot"),
    "offers": _part(
        _offer,
        "kind size base_ms increment_ms room made_at rematch_of",
        _name_of(_offer.c.player_id, "by"),
        _name_of(_offer.c.target_id, "to"),
        where=(_offer.c.player_id == _ME) | (_offer.c.target_id == _ME),
    ),
    "talk": _part(online.remark, "game_id by_spectator text said_at"),
    "news": _part(
        games.game_player,
        "game_id news",
        where=(games.game_player.c.player_id == _ME) & games.game_player.c.news.is_not(None),
    ),
    "feeds": _part(online.atom, "uuid"),
    # Blocks and reports of which the player is the subject are their makers' secrets.
    "blocked": _part(civility.block, "made_at", _name_of(civility.block.c.blocked_id, "name")),
    "reports": _part(
        civility.report, "id named text made_at game_id talk", _name_of(civility.report.c.about_id, "about")
    ),
    "runs": _part(games.run, "id bot saved_streak saved_at"),
    "best_runs": _part(solo.best, "period bot run_id streak saved_at"),
    "current_games": _part(games.current_game, "kind game_id"),
    "tournaments_organised": _part(
        tournaments.tournament,
        "code format length size base_ms increment_ms status round made_at starts_at ends_at origin ending",
        where=tournaments.tournament.c.organiser_id == _ME,
    ),
    "tournaments_entered": _part(
        tournaments.entrant, "state bot origin", _code_of(tournaments.entrant.c.tournament_id)
    ),
    "pairings": _part(
        _meeting,
        "round game_id",
        _code_of(_meeting.c.tournament_id),
        where=_meeting.c.red_id.in_(_entries) | _meeting.c.blue_id.in_(_entries),
    ),
    "completed": _part(learn.completed, "item"),
    "puzzle_tries": _part(learn.first_try, "puzzle place at rating deviation"),
    "habits": _part(learn.habit, "last_day days best_rush"),
    "corrections": _part(learn.correction, "game_id line_count"),
    "studies": _part(learn.study, "id name headers size lines line_count shared saved_at text"),
    "reviews": _part(
        learn.reviewed_position,
        "game_id line_count line_values exact win line_wins",
        where=learn.reviewed_position.c.game_id.in_(_mine(games.game_player, "game_id")),
    ),
}
GAME_TABLES = (games.game, games.game_player, games.live_game)
"""These are given out as games."""

_seat = games.game_player
_ENDED = (
    select(_seat.c.finished_at, _seat.c.game_id)
    .where(_seat.c.player_id == _ME, _seat.c.finished_at.is_not(None))
    .order_by(_seat.c.finished_at.desc(), _seat.c.game_id.desc())
)
_COUNTED = _ENDED.join(games.game).where(games.game.c.reason != "void", ~games.game.c.superseded)
_UNFINISHED = _mine(_seat, "game_id").where(_seat.c.finished_at.is_(None)).order_by(_seat.c.game_id.desc())


class MyData(Repository):
    """Each page comes with the bookmark for the next. Offsets would skip or repeat rows as the player goes on."""

    def rows(self, part: Part, player_id: int, after: Bookmark) -> tuple[list[Row], Bookmark]:
        key, names = [*part.table.primary_key], part.query.selected_columns.keys()
        query = part.query.add_columns(*(column.label(None) for column in key)).order_by(*key)
        rows = self._page(query.where(tuple_(*key) > after) if after else query, player_id, PAGE)
        last = tuple(rows[-1][len(names) :]) if rows else after
        return [dict(zip(names, row, strict=False)) for row in rows], last

    def ended_games(self, player_id: int, after: Bookmark, all_: bool) -> tuple[list[GameRecord], Bookmark]:
        """Newest first. `all_` adds the void ones, and those that Undo reopened."""
        query, key = _ENDED if all_ else _COUNTED, tuple_(_seat.c.finished_at, _seat.c.game_id)
        rows = self._page(query.where(key < after) if after else query, player_id, GAMES_A_PAGE)
        return self._games([row.game_id for row in rows]), tuple(rows[-1]) if rows else after

    def unfinished_games(self, player_id: int) -> list[GameRecord]:
        return self._games(self._execute(_UNFINISHED, {"me": player_id}).scalars().all())

    def _page(self, query: Select[Any], player_id: int, size: int) -> Sequence[Any]:
        return self._execute(query.limit(size), {"me": player_id}).all()

    def _games(self, game_ids: Sequence[int]) -> list[GameRecord]:
        """At a shared keyboard, a player has several seats at one game."""
        return Games(self._tx).several([*dict.fromkeys(game_ids)])
