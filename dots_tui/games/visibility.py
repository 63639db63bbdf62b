"""Who may see a game or a name. Every command, screen, list and page asks here, for whoever a door has let in.

A game shows its players' names to whoever may see it, and a saved run to everyone. Elsewhere a name must be `listed`.
The conditions on games are on the rows of `WITH_RUN`, so that a list can leave games out before it counts them.
"""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, FromClause, and_, exists, func, or_, select, true

from dots_tui.errors import Refused
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.games import current_game, game, game_player, run
from dots_tui.storage.tables.online import presence

WITH_RUN = game.outerjoin(run, run.c.id == game.c.run_id)

PUBLIC = or_(game.c.kind == "online", game.c.shared, func.coalesce(run.c.saved_streak, 0) > 0)
"""A game between people, one that its player has shared, or a match of a saved run."""

RUN_GOES_ON = and_(
    game.c.id.in_(
        select(current_game.c.game_id).where(
            current_game.c.kind == "streak", current_game.c.player_id.in_(select(presence.c.player_id))
        )
    ),
    game.c.started,
    or_(game.c.winner.is_(None), game.c.winner == 2),
)
"""The latest match of a run that has not been lost, while its player is connected. Anyone may watch that."""


def listed(who: FromClause = player) -> ColumnElement[bool]:
    """Whether a player's name may stand in the lobby, an offer, the ratings, a tournament or a game's talk."""
    return who.c.banned.is_not(True)


NAMES_LISTED = ~exists().where(
    game_player.c.game_id == game.c.id, player.c.id == game_player.c.player_id, ~listed()
)
"""A game that the lobby may offer to watch or replay."""


@dataclass(frozen=True)
class Viewer:
    player_id: int = 0
    """0 is someone with no profile."""
    local: bool = False
    """At their own machine, where they can open every profile anyway."""

    @property
    def sees(self) -> ColumnElement[bool]:
        own = exists().where(game_player.c.game_id == game.c.id, game_player.c.player_id == self.player_id)
        return true() if self.local else or_(PUBLIC, own)


def no_such_game(game_id: int) -> Refused:
    """The same for a private game as for none, so that counting up tells nothing."""
    return Refused("no-such-game", f"There is no game {game_id}, or its player has not shared it.")


class Visibility(Repository):
    def may_see(self, viewer: Viewer, game_id: int) -> bool:
        return self._any(game.c.id == game_id, viewer.sees)

    def run_goes_on(self, run_id: int) -> bool:
        return self._any(game.c.run_id == run_id, RUN_GOES_ON)

    def listed_names(self, player_ids: Collection[int]) -> dict[int, str]:
        """By id, in the order given."""
        rows = self._execute(select(player.c.id, player.c.name).where(player.c.id.in_(player_ids), listed()))
        names = {row.id: row.name for row in rows}
        return {one: names[one] for one in player_ids if one in names}

    def _any(self, *conditions: ColumnElement[bool]) -> bool:
        return self._execute(select(game.c.id).select_from(WITH_RUN).where(*conditions)).first() is not None
