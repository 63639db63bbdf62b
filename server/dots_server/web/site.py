"""What every handler has to hand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from aiohttp import web

from dots_server.session.admission import Address
from dots_server.session.caller import Serve
from dots_server.session.places import Places
from dots_server.settings import Settings
from dots_tui.backend import Backend
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

PRIVATE = (
    "This server is private. If you are a member, open it in your terminal (with SSH), go to Profile, "
    "choose Get a link code, and enter that code here. If not, ask the host."
)


@dataclass(frozen=True)
class Site:
    settings: Settings
    backend: Backend
    places: Places
    serve: Serve

    async def read(self, work: Callable[[Transaction], T]) -> T:
        return await self.backend.database.read(work)

    def admits(self, keys: list[str], address: Address) -> bool:
        """On a private server, a browser gets in on the strength of an SSH key of its profile."""
        members = self.places.members
        return members is None or any(members.allows(key, address) for key in keys)


SITE = web.AppKey("site", Site)
