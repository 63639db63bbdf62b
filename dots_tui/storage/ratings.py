"""Each rated player's skill, as openskill models it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Row, func, select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables import game, live_game, player, rating

POINTS_PER_MU = 40

_SEATS = (
    (game.c.player1_id, game.c.player2_id, live_game.c.rating1_change),
    (game.c.player2_id, game.c.player1_id, live_game.c.rating2_change),
)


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

    def establish(self, player_id: int) -> None:
        self._execute(rating.update().where(rating.c.player_id == player_id).values(established=True))

    def count_established(self, bot: bool, limit: int) -> int:
        query = select(rating.c.player_id).join(player).where(rating.c.bot == bot, rating.c.established)
        return len(self._execute(query.where(~player.c.banned).limit(limit)).all())

    def rivals(self, player_id: int, least_lines: int, limit: int) -> list[int]:
        """The opponent in each of the latest rated games of that length, unless deleted or banned since."""
        spaces = func.length(game.c.lines) - func.length(func.replace(game.c.lines, " ", ""))
        found = []
        for mine, theirs, change in _SEATS:
            query = (
                select(game.c.finished_at, theirs)
                .select_from(game.join(live_game).join(player, player.c.id == theirs))
                .where(mine == player_id, theirs != player_id, ~player.c.banned)
                .where(change.is_not(None), spaces >= least_lines - 1)
            )
            found += [*map(tuple, self._execute(query.order_by(game.c.finished_at.desc()).limit(limit)))]
        return [rival_id for _, rival_id in sorted(found)[-limit:]]

    def merge(self, player_id: int, into_id: int) -> None:
        """The better founded of two ratings is kept, less whatever it won or lost against the other."""
        skills = self.of([player_id, into_id]).values()
        if not skills:
            return
        kept = max(skills, key=lambda skill: (skill.established, skill.games, -skill.mu))
        other_id = player_id + into_id - kept.player_id
        changes: list[int] = []
        for mine, theirs, change in _SEATS:
            query = select(change).select_from(game.join(live_game))
            changes += self._execute(
                query.where(mine == kept.player_id, theirs == other_id, change != 0)
            ).scalars()
        mu, games = kept.mu - sum(changes) / POINTS_PER_MU, max(0, kept.games - len(changes))
        self.put(replace(kept, player_id=into_id, mu=mu, games=games))

    def top(self, bot: bool, limit: int) -> list[tuple[str, Skill]]:
        """Names and skills, with provisional ratings after established ones."""
        query = select(rating, player.c.name).join(player).where(rating.c.bot == bot, ~player.c.banned)
        order = (rating.c.established.desc(), rating.c.mu.desc(), rating.c.player_id)
        return [(row.name, _skill(row)) for row in self._execute(query.order_by(*order).limit(limit))]
