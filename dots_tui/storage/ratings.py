"""Each rated player's skill, as openskill models it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Row, select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables import player, rating


@dataclass(frozen=True)
class Skill:
    player_id: int
    mu: float
    sigma: float
    games: int = 0
    established: bool = False
    bot: bool = False


def _skill(row: Row[Any]) -> Skill:
    return Skill(row.player_id, row.mu, row.sigma, row.games, row.established, row.bot)


class Ratings(Repository):
    def of(self, player_ids: Collection[int]) -> dict[int, Skill]:
        rows = self._execute(select(rating).where(rating.c.player_id.in_(player_ids)))
        return {row.player_id: _skill(row) for row in rows}

    def put(self, skill: Skill) -> None:
        self._put(rating, **asdict(skill))

    def top(self, bot: bool, limit: int) -> list[tuple[str, Skill]]:
        """Names and skills, with provisional ratings after established ones."""
        query = select(rating, player.c.name).join(player).where(rating.c.bot == bot, ~player.c.banned)
        order = (rating.c.established.desc(), rating.c.mu.desc(), rating.c.player_id)
        return [(row.name, _skill(row)) for row in self._execute(query.order_by(*order).limit(limit))]
