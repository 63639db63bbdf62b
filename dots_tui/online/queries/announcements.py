"""What the host has lately said to everyone."""

from sqlalchemy import select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.online import announcement

ANNOUNCEMENTS = "announcements"
"""Their topic."""
KEPT = 20


class Announcements(Repository):
    def latest(self) -> dict[int, str]:
        return {row.id: row.text for row in self._execute(select(announcement))}

    def add(self, text: str) -> None:
        self._tx.lock(ANNOUNCEMENTS)  # So that they commit in the order of their ids.
        newest = self._insert(announcement, text=text)
        self._execute(announcement.delete().where(announcement.c.id <= newest - KEPT))
        self._tx.notify(ANNOUNCEMENTS)
