"""Runs play between people in one server process: its connections, and the chores that keep it going."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

import structlog

from dots_server.quota import DailyQuota
from dots_server.settings import Settings
from dots_server.telemetry import REPORTS
from dots_tui.accounts.account import Account
from dots_tui.accounts.queries import Bans, Players
from dots_tui.backend import Backend
from dots_tui.belongings import prune_guests
from dots_tui.errors import Unavailable
from dots_tui.listeners import Listeners, Stop, background
from dots_tui.online.connection import Online
from dots_tui.online.correspondence import withdraw_stale_offers
from dots_tui.online.limits import ChallengeLimit
from dots_tui.online.outages import BEAT_SECONDS, SILENCE_SECONDS
from dots_tui.online.process import Process
from dots_tui.online.queries.presence import ANNOUNCEMENTS, Announcements, Presence
from dots_tui.online.queries.table import Talk
from dots_tui.online.reports import Filed
from dots_tui.services import Services
from dots_tui.storage import topics
from dots_tui.tournaments import daily
from dots_tui.tournaments.connection import Tournaments
from dots_tui.tournaments.requests import forget_unplayed
from dots_tui.tournaments.timekeeper import Timekeeper, allow_for

PRUNE_SECONDS = 3600.0
ARENA_SECONDS = 10.0
URGENT_SWEEP_SECONDS = 3.0
FULL_SWEEP_SECONDS = 30.0

log = structlog.get_logger(__name__)


class LivePlay:
    def __init__(self, backend: Backend, settings: Settings) -> None:
        self.database, self.backend = backend.database, backend
        self.process = Process(
            backend, ChallengeLimit(settings.challenges_per_minute), settings.chat, allow_for
        )
        self.process.reports.add(_note_report)
        self.timekeeper = Timekeeper(self.process)
        self.connections: set[Online] = set()
        backend.quota = DailyQuota(settings.connections_per_minute, self.database.clock)
        self._guest_days, self._arena_time = settings.guest_days, settings.daily_arena
        self._arena_scheduled = 0.0
        self._tasks: list[asyncio.Task[None]] = []
        self.announcements: Listeners[str] = Listeners()
        """Hears once each thing that the host says to everyone."""

    async def start(self) -> None:
        await self.database.write(lambda tx: Players(tx).refresh_name_keys())
        try:
            await self.process.tick()
        except Unavailable:  # After the clock was set back, the others must first be seen to be silent.
            await asyncio.sleep(SILENCE_SECONDS + BEAT_SECONDS / 2)
            await self.process.tick()
        await self.schedule_arena()
        await self._lift_bans()
        chores = [
            self.process.tick,
            self.timekeeper.tick,
            self.schedule_arena,
            self._lift_bans,
            self._prune,
            self._sweep_tournaments,
        ]
        if self.database.location.postgres_url:
            chores += [self._sweep_urgent, self._sweep_all]
        self._tasks = [background(_repeat(chore)) for chore in chores]

    async def stop(self) -> None:
        """Call this before ending the connections, so that their players are excused rather than away."""
        for task in self._tasks:
            task.cancel()
        await self.process.stop()

    def connect(self, account: Account, address: str, ssh_address: str) -> Services:
        account.address = address
        online = Online(self.process, account, ssh_address, self.connections)
        return Services(self.backend, account, online, Tournaments(online, self.timekeeper))

    async def follow_announcements(self) -> Stop:
        last_id: int | None = None  # What the first read finds was said before this process began.

        def heard(latest: dict[int, str]) -> None:
            nonlocal last_id
            for number, text in sorted(latest.items()):
                if last_id is not None and number > last_id:
                    self.announcements.tell(text)
            last_id = max([last_id or 0, *latest])

        return await self.backend.feeds.follow(ANNOUNCEMENTS, lambda tx: Announcements(tx).latest(), heard)

    async def schedule_arena(self) -> float:
        if self._arena_time is not None:
            starts_at = daily.next_start(self._arena_time, self.database.clock())
            if starts_at != self._arena_scheduled:
                await self.database.write(partial(daily.schedule, starts_at))
                self._arena_scheduled = starts_at
        return ARENA_SECONDS

    async def _lift_bans(self) -> float:
        if await self.database.read(lambda tx: Bans(tx).any_lapsed()):
            await self.database.write(lambda tx: Bans(tx).lift_lapsed())
        return BEAT_SECONDS

    async def _prune(self) -> float:
        await self.database.write(lambda tx: Talk(tx).forget_old())
        await self.database.write(withdraw_stale_offers)
        await self.database.write(forget_unplayed)
        await self.database.write(lambda tx: Presence(tx).forget_old_addresses())
        await prune_guests(self.database, self._guest_days)
        return PRUNE_SECONDS

    async def _sweep_tournaments(self) -> float:
        """Nothing tells a tournament that one of its players has been renamed, banned or disconnected."""
        await self.backend.feeds.sweep(URGENT_SWEEP_SECONDS, topics.is_about_tournaments)
        return 0

    # A lost notification is made up for by reading again: soon where a clock may be running, and slowly elsewhere.

    async def _sweep_urgent(self) -> float:
        offers = {topics.inbox(one.player_id) for one in self.connections if one.inbox.offer}
        await self.backend.feeds.sweep(
            URGENT_SWEEP_SECONDS, lambda topic: topics.is_live_game(topic) or topic in offers
        )
        return 0

    async def _sweep_all(self) -> float:
        await self.backend.feeds.sweep(FULL_SWEEP_SECONDS, lambda _: True)
        return 0


def _note_report(filed: Filed) -> None:
    REPORTS.inc()
    log.warning("report", id=filed.id, player=filed.player_id, about=filed.about_id)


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
