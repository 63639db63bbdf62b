"""What goes with a game between people: its talk, its spectators, and the rematches that led to it."""

from sqlalchemy import bindparam, case, func, literal, select

from dots_tui.games.records import STAND_IN, GameRecord
from dots_tui.games.visibility import listed
from dots_tui.online.queries.shares import ListShares
from dots_tui.online.talk import Company, Remark
from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import game, game_player, live_game
from dots_tui.storage.tables.online import presence, remark, spectator

KEPT_PER_GAME = 30
"""Of the players' remarks, and as many of the spectators', so that a crowd cannot push the players' out."""
KEPT_SECONDS = 30 * 86_400

_PLAYERS = select(game_player.c.player_id).where(
    game_player.c.game_id == bindparam("game"), game_player.c.player_id.is_not(None)
)
_REMARKS = (
    select(remark.c.id, remark.c.player_id, player.c.name, remark.c.text, remark.c.by_spectator)
    .join(player)
    .where(remark.c.game_id == bindparam("game"), remark.c.said_at > bindparam("since"), listed())
    .order_by(remark.c.id)
)
_WATCHING = (
    select(func.count(presence.c.player_id.distinct()))
    .join(spectator)
    .where(spectator.c.game_id == bindparam("game"), presence.c.player_id.not_in(_PLAYERS))
)
_LAST = select(live_game.c.game_id, live_game.c.rematch_of).where(live_game.c.game_id == bindparam("last"))
_FOUND = _LAST.cte(recursive=True)
_SERIES = _FOUND.union_all(
    select(live_game.c.game_id, live_game.c.rematch_of).where(live_game.c.game_id == _FOUND.c.rematch_of)
)
_HALF_POINTS = (
    select(
        game_player.c.player_id,
        func.sum(case((game.c.winner == game_player.c.side, 2), (game.c.winner == 0, 1), else_=0)),
    )
    .join(game)
    .where(game.c.id.in_(select(_SERIES.c.game_id)), game.c.reason != "void", game.c.opponent != STAND_IN)
    .group_by(game_player.c.player_id)
)


class Talk(Repository):
    def company(self, game_id: int) -> Company:
        given = {"game": game_id, "since": self._tx.now - KEPT_SECONDS}
        remarks = tuple(Remark(*row) for row in self._execute(_REMARKS, given))
        # The players after the remarks: whoever sat down before one was made is then known to have.
        return Company(remarks, self._execute(_WATCHING, given).scalar_one(), self.players(game_id))

    def players(self, game_id: int) -> frozenset[int]:
        return frozenset(self._execute(_PLAYERS, {"game": game_id}).scalars())

    def count_lately(self, player_id: int, seconds: float) -> int:
        lately = remark.c.said_at.between(self._tx.now - seconds, self._tx.now)
        return self._execute(select(func.count()).where(remark.c.player_id == player_id, lately)).scalar_one()

    def add(self, game_id: int, player_id: int, text: str) -> None:
        now, by_spectator = self._tx.now, player_id not in self.players(game_id)
        self._insert(
            remark, game_id=game_id, player_id=player_id, by_spectator=by_spectator, text=text, said_at=now
        )
        alike = remark.c.game_id == game_id, remark.c.by_spectator == by_spectator
        latest = select(remark.c.id, remark.c.player_id).where(*alike).order_by(remark.c.id.desc())
        kept = ListShares(self._tx).few(latest, KEPT_PER_GAME)
        self._execute(remark.delete().where(*alike, remark.c.id.not_in(kept)))
        self._tx.notify(topics.talk(game_id))

    def forget_old(self) -> None:
        self._execute(remark.delete().where(remark.c.said_at <= self._tx.now - KEPT_SECONDS))

    def watch(self, seat_id: str, game_id: int, connection_id: str) -> None:
        """Nothing is stored for a connection that has gone meanwhile."""
        self.stop_watching(seat_id)
        row = select(literal(seat_id), literal(game_id), presence.c.id).where(presence.c.id == connection_id)
        held = row.with_for_update(read=True, key_share=True)
        self._execute(spectator.insert().from_select(["id", "game_id", "presence_id"], held))
        self._tx.notify(topics.talk(game_id))

    def stop_watching(self, seat_id: str) -> None:
        for row in self._take(spectator, spectator.c.id == seat_id):
            self._tx.notify(topics.talk(row.game_id))


class Series(Repository):
    def points_before(self, record: GameRecord) -> tuple[float, float] | None:
        """What the players of this rematch scored in the games that led to it."""
        if not (record.live and record.live.rematch_of):
            return None
        halves = {row[0]: row[1] for row in self._execute(_HALF_POINTS, {"last": record.live.rematch_of})}
        first, second = (halves.get(player_id, 0) / 2 for player_id in record.player_ids)
        return first, second

    def rematch_id(self, game_id: int) -> int | None:
        query = select(func.min(live_game.c.game_id)).where(live_game.c.rematch_of == game_id)
        found: int | None = self._execute(query).scalar()
        return found
