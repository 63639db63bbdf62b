"""Games that follow each other as rematches."""

from sqlalchemy import bindparam, case, func, select

from dots_tui.games.records import STAND_IN, GameRecord
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.games import game, game_player, live_game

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
