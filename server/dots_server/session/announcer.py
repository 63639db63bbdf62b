"""Hands each of the host's announcements to this process's sessions, once."""

from dots_tui.listeners import Listeners, Stop
from dots_tui.online.queries.presence import ANNOUNCEMENTS, Announcements
from dots_tui.storage.feeds import Feeds
from dots_tui.storage.transaction import Transaction


def _read(tx: Transaction) -> dict[int, str]:
    return Announcements(tx).latest()


class Announcer:
    def __init__(self) -> None:
        self.listeners: Listeners[str] = Listeners()
        self._last_id: int | None = None

    async def follow(self, feeds: Feeds) -> Stop:
        return await feeds.follow(ANNOUNCEMENTS, _read, self._heard)

    def _heard(self, latest: dict[int, str]) -> None:
        """What the first read finds was said before this process began."""
        for number, text in sorted(latest.items()):
            if self._last_id is not None and number > self._last_id:
                self.listeners.tell(text)
        self._last_id = max([self._last_id or 0, *latest])
