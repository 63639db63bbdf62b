"""Live play for one server process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from dots_server.online.housekeeping import GUEST_DAYS, prune_guests
from dots_server.online.node import Node
from dots_server.online.participant import Participant
from dots_server.online.presence import BEAT_SECONDS
from dots_tui.errors import Refused, Unavailable
from dots_tui.play import topics
from dots_tui.play.accounts.account import Account
from dots_tui.play.backend import Backend
from dots_tui.play.listeners import background
from dots_tui.storage import Database

CHALLENGES_PER_MINUTE = 5
PRUNE_SECONDS = 3600.0
URGENT_SWEEP_SECONDS = 3.0
FULL_SWEEP_SECONDS = 30.0

log = logging.getLogger(__name__)


class LivePlay:
    def __init__(
        self,
        database: Database,
        backend: Backend,
        *,
        challenges_per_minute: int = CHALLENGES_PER_MINUTE,
        guest_days: float = GUEST_DAYS,
    ) -> None:
        self.database, self.backend = database, backend
        self.node = Node(database)
        self.participants: set[Participant] = set()
        self._challenges = RateLimitItemPerMinute(challenges_per_minute)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._guest_days = guest_days
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        await self.node.tick()
        chores = [self.node.tick, self._prune]
        if self.database.location.postgres_url:
            chores += [self._sweep_urgent, self._sweep_all]
        self._tasks = [background(_repeat(chore)) for chore in chores]

    async def stop(self) -> None:
        """Call this before ending the connections, so that their players are excused rather than away."""
        for task in self._tasks:
            task.cancel()
        await self.node.stop()

    def connect(self, account: Account, address: str, ssh_address: str) -> Participant:
        return Participant(self, account, address, ssh_address)

    @contextmanager
    def challenge_allowance(self, *who: object) -> Iterator[None]:
        """Only a challenge that is delivered counts."""
        key = [str(part) for part in who]
        if not self._limiter.test(self._challenges, *key):
            raise Refused("rate-limited", "That is too many challenges. Wait a minute.")
        yield
        self._limiter.hit(self._challenges, *key)

    async def _prune(self) -> float:
        await prune_guests(self.database, self._guest_days)
        return PRUNE_SECONDS

    # A lost notification is made up for by reading again: soon where a clock may be running, and slowly elsewhere.

    async def _sweep_urgent(self) -> float:
        offers = {topics.inbox(one.player_id) for one in self.participants if one.inbox.offer}
        await self.backend.feeds.sweep(
            URGENT_SWEEP_SECONDS, lambda topic: topics.is_live_game(topic) or topic in offers
        )
        return 0

    async def _sweep_all(self) -> float:
        await self.backend.feeds.sweep(FULL_SWEEP_SECONDS, lambda _: True)
        return 0


async def _repeat(chore: Callable[[], Awaitable[float]]) -> None:
    """A chore returns the seconds until it should run again."""
    pause, failing = BEAT_SECONDS, False
    while True:
        await asyncio.sleep(pause)
        try:
            pause, failing = await chore(), False
        except Exception as error:
            if not failing:
                log.warning("Upkeep is held up: %s", error, exc_info=not isinstance(error, Unavailable))
            pause, failing = BEAT_SECONDS, True
