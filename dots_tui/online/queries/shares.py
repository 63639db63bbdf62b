"""Shares of a list with a limit: addresses take turns at it, and so do the players behind each."""

from collections.abc import Collection, Sequence

from sqlalchemy import Select, select

from dots_tui.online.limits import household, in_turn
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player_address


class ListShares(Repository):
    def addresses(self, player_ids: Collection[int]) -> dict[int, str]:
        """Where each came from last, as limits count it. Empty for whoever has long been away."""
        query = select(player_address).where(player_address.c.player_id.in_(player_ids))
        rows = self._execute(query.order_by(player_address.c.seen_at))
        return dict.fromkeys(player_ids, "") | {row.player_id: household(row.address) for row in rows}

    def few(self, candidates: Select[int, int], limit: int) -> list[int]:
        """Of rows of an id and its player's, the ids that get a place, in the same order."""
        rows: Sequence[tuple[int, int]] = [(one, player_id) for one, player_id in self._execute(candidates)]
        if len(rows) > limit:
            addresses = self.addresses({player_id for _, player_id in rows})
            chosen = set(in_turn(rows, lambda row: addresses[row[1]], lambda row: row[1])[:limit])
            rows = [row for row in rows if row in chosen]
        return [one for one, _ in rows]
