"""Each rated player's skill, as openskill models it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Row, func, select

from dots_tui.games.visibility import listed
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import game, meetings, mine, theirs
from dots_tui.storage.tables.online import rating

POINTS_PER_MU = 40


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
        query = (
            select(theirs.c.player_id)
            .select_from(meetings.join(game, game.c.id == mine.c.game_id))
            .join(player, player.c.id == theirs.c.player_id)
            .where(mine.c.player_id == player_id, theirs.c.player_id != player_id, ~player.c.banned)
            .where(mine.c.rating_change.is_not(None), spaces >= least_lines - 1)
        )
        latest = query.order_by(mine.c.finished_at.desc(), theirs.c.player_id.desc()).limit(limit)
        return [*self._execute(latest).scalars()][::-1]

    def merge(self, player_id: int, into_id: int) -> None:
        """The better founded of two ratings is kept, less whatever it won or lost against the other."""
        skills = self.of([player_id, into_id]).values()
        if not skills:
            return
        kept = max(skills, key=lambda skill: (skill.established, skill.games, -skill.mu))
        other_id = player_id + into_id - kept.player_id
        query = select(mine.c.rating_change).select_from(meetings).where(mine.c.rating_change != 0)
        pair = mine.c.player_id == kept.player_id, theirs.c.player_id == other_id
        changes = self._execute(query.where(*pair)).scalars().all()
        mu, games = kept.mu - sum(changes) / POINTS_PER_MU, max(0, kept.games - len(changes))
        self.put(replace(kept, player_id=into_id, mu=mu, games=games))

    def top(self, bot: bool, limit: int) -> list[tuple[str, Skill]]:
        """Names and skills, with provisional ratings after established ones."""
        query = select(rating, player.c.name).join(player).where(rating.c.bot == bot, listed())
        order = (rating.c.established.desc(), rating.c.mu.desc(), rating.c.player_id)
        return [(row.name, _skill(row)) for row in self._execute(query.order_by(*order).limit(limit))]
