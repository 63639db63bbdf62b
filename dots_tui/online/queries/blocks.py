"""Who has blocked whom."""

from sqlalchemy import ColumnElement, bindparam, exists, or_, select

from dots_tui.storage import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.civility import block

_EITHER_WAY = select(block).where(
    or_(block.c.player_id == bindparam("id"), block.c.blocked_id == bindparam("id"))
)


def kept_apart(first: ColumnElement[int], second: ColumnElement[int] | int) -> ColumnElement[bool]:
    """Whether either has blocked the other."""
    return or_(
        exists().where(block.c.player_id == first, block.c.blocked_id == second),
        exists().where(block.c.player_id == second, block.c.blocked_id == first),
    )


class Blocks(Repository):
    def around(self, player_id: int) -> tuple[frozenset[int], frozenset[int]]:
        """Those whom the player has blocked, and those who have blocked the player."""
        rows = self._execute(_EITHER_WAY, {"id": player_id}).all()
        return (
            frozenset(row.blocked_id for row in rows if row.player_id == player_id),
            frozenset(row.player_id for row in rows if row.blocked_id == player_id),
        )

    def names(self, player_id: int) -> list[str]:
        query = select(player.c.name).join(block, block.c.blocked_id == player.c.id)
        return sorted(self._execute(query.where(block.c.player_id == player_id)).scalars(), key=str.casefold)

    def add(self, player_id: int, blocked_id: int) -> None:
        self._put(block, player_id=player_id, blocked_id=blocked_id, made_at=self._tx.now)
        self._announce(player_id, blocked_id)

    def remove(self, player_id: int, blocked_id: int) -> None:
        self._execute(block.delete().where(block.c.player_id == player_id, block.c.blocked_id == blocked_id))
        self._announce(player_id, blocked_id)

    def _announce(self, *player_ids: int) -> None:
        for player_id in player_ids:
            self._tx.notify(topics.inbox(player_id))
