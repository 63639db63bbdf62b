"""The server processes that let anyone in, and whether there is a roster for them to show."""

from typing import Any

from sqlalchemy import select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.online import node

_KEPT_OPEN = "kept_open"
"""In a process's whereabouts while it is open: whether the host wants it so even with a roster."""


class OpenServers(Repository):
    def has_roster(self) -> bool:
        pupil = select(player.c.id).where(player.c.listed_as.is_not(None)).limit(1)
        return self._execute(pupil).first() is not None

    def add(self, process_id: str, kept_open: bool) -> None:
        self._store(process_id, self._whereabouts(process_id) | {_KEPT_OPEN: kept_open})

    def remove(self, process_id: str) -> None:
        whereabouts = self._whereabouts(process_id)
        self._store(process_id, {name: value for name, value in whereabouts.items() if name != _KEPT_OPEN})

    def is_kept_open(self, process_id: str) -> bool:
        return bool(self._whereabouts(process_id).get(_KEPT_OPEN))

    def heard_within(self, seconds: float) -> list[str]:
        """Their ids. One that was not kept open has closed by itself if there is a roster."""
        rows = self._execute(select(node).where(node.c.beat_at > self._tx.now - seconds)).all()
        still_open = (True,) if self.has_roster() else (True, False)
        return [row.id for row in rows if (row.whereabouts or {}).get(_KEPT_OPEN) in still_open]

    def _whereabouts(self, process_id: str) -> dict[str, Any]:
        return self._execute(select(node.c.whereabouts).where(node.c.id == process_id)).scalar() or {}

    def _store(self, process_id: str, whereabouts: dict[str, Any]) -> None:
        self._execute(node.update().where(node.c.id == process_id).values(whereabouts=whereabouts))
