"""A room is its latest game's for as long as its players go on with rematches."""

from sqlalchemy import bindparam, func, select

from dots_tui.games.queries import Games
from dots_tui.online.queries.offers import Offers
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.games import game, live_game

_LATEST = select(func.max(live_game.c.game_id).label("game_id")).where(live_game.c.room == bindparam("room"))
_FOUND = _LATEST.cte(recursive=True)
_SERIES = _FOUND.union_all(select(live_game.c.game_id).where(live_game.c.rematch_of == _FOUND.c.game_id))
_LAST_OF_SERIES = (
    select(game.c.id, game.c.finished_at)
    .where(game.c.id.in_(select(_SERIES.c.game_id)))
    .order_by(game.c.finished_at.is_not(None), game.c.id.desc())
    .limit(1)
)


class Rooms(Repository):
    def game_for(self, room: str, player_id: int) -> int | None:
        """The game that this player finds there, if any. Whoever began to wait between two games keeps the room."""
        if record := Games(self._tx).live_in_room(room):
            return record.id
        last, offers = self._execute(_LAST_OF_SERIES, {"room": room}).first(), Offers(self._tx)
        if last is None or offers.in_room(room):
            return None
        asked = offers.live_rematch_of(last.id)
        goes_on = last.finished_at is None or (asked and player_id not in (asked.player_id, asked.target_id))
        return last.id if goes_on else None
