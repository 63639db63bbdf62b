"""What every handler has to hand."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from aiohttp import web

from dots_server.session.admission import Address
from dots_server.session.caller import Serve
from dots_server.session.places import Places
from dots_server.settings import Settings
from dots_tui.backend import Backend
from dots_tui.errors import Unavailable
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

QUEUE_SECONDS = 5
PRIVATE = "This server is private. To play here, get a link code from Profile over SSH, and enter it."


@dataclass(frozen=True)
class Site:
    settings: Settings
    backend: Backend
    places: Places
    serve: Serve
    _reading: asyncio.Lock = field(default_factory=asyncio.Lock)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        """Pages read one at a time, so that however many are asked for, a player's line waits for one."""
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                await self._reading.acquire()
        except TimeoutError:
            raise Unavailable("busy", "The server is busy. Try again in a moment.") from None
        try:
            yield
        finally:
            self._reading.release()

    async def read(self, work: Callable[[Transaction], T]) -> T:
        async with self.reading():
            return await self.backend.database.read(work)

    def admits(self, keys: list[str], address: Address) -> bool:
        """On a private server, a browser gets in on the strength of an SSH key of its profile."""
        members = self.places.members
        return members is None or any(members.allows(key, address) for key in keys)


SITE = web.AppKey("site", Site)
