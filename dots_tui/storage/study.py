"""Stored reviews, and progress through lessons and puzzles."""

from sqlalchemy import select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.games import game
from dots_tui.storage.tables.players import player
from dots_tui.storage.tables.study import completed, reviewed_position


class Study(Repository):
    def reviewed(self, game_id: int) -> dict[int, tuple[dict[int, int], bool]]:
        rows = self._execute(select(reviewed_position).where(reviewed_position.c.game_id == game_id))
        return {
            row.line_count: ({int(slot): value for slot, value in row.line_values.items()}, row.exact)
            for row in rows
        }

    def chances(self, game_id: int) -> dict[int, float]:
        column = reviewed_position.c
        rows = self._execute(
            select(column.line_count, column.win).where(column.game_id == game_id, column.win.is_not(None))
        )
        return {row.line_count: row.win for row in rows}

    def store_review(
        self, game_id: int, line_count: int, values: dict[int, int], exact: bool, win: float | None = None
    ) -> None:
        """It replaces an estimate, and never an exact answer."""
        # A game goes when its player deletes their profile, perhaps in the middle of someone's review.
        if not self._execute(
            select(game.c.id).where(game.c.id == game_id).with_for_update(read=True)
        ).first():
            return
        key = {"game_id": game_id, "line_count": line_count}
        if not self._execute(select(reviewed_position.c.exact).filter_by(**key)).scalar():
            self._put(reviewed_position, **key, line_values=values, exact=exact, win=None if exact else win)

    def completed(self, player_id: int) -> set[str]:
        return set(
            self._execute(select(completed.c.item).where(completed.c.player_id == player_id)).scalars()
        )

    def complete(self, player_id: int, item: str) -> None:
        if self._execute(select(player.c.id).where(player.c.id == player_id)).first():
            self._put(completed, player_id=player_id, item=item)
