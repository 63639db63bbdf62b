"""A connection's TCP transport, with the limits that aiohttp lacks."""

import asyncio
from typing import Any, cast

from aiohttp import web
from typing_extensions import override

from dots_server.session.pacing import Meter, TokenBucket
from dots_server.session.wire import MeteredWire
from dots_server.settings import Settings

REQUEST_BYTES = 32 * 1024
BURST_BYTES = 512 * 1024
FRAMING = 6
"""How many times larger JSON can make an input."""


class WebWire(MeteredWire):
    """Stands between the transport and aiohttp. A request has a size, a deadline and a share of the event loop."""

    def __init__(self, http: asyncio.Protocol, meter: Meter, settings: Settings) -> None:
        super().__init__(meter)
        self._protocol, self._settings = http, settings
        self._bytes = TokenBucket(1, REQUEST_BYTES)
        self._deadline = asyncio.get_running_loop().call_later(settings.login_seconds, self.cut)
        self.upgraded = False
        self.lingering: list[asyncio.Future[Any]] = []
        """What outlasts the connection, and must finish before the server stops."""

    @staticmethod
    def of(request: web.Request) -> "WebWire":
        if request.transport is None:
            raise ConnectionResetError
        return cast(WebWire, request.transport.get_protocol())

    def upgrade(self, meter: Meter) -> None:
        """It is a player's now, and stays open."""
        self.upgraded, self.meter = True, meter
        self._bytes = TokenBucket(FRAMING * self._settings.input_bytes_per_second, BURST_BYTES)
        self._deadline.cancel()

    def prolong(self) -> None:
        """A download may take any time, and is cut only if its reader is idle."""
        self._deadline.cancel()
        self._deadline = asyncio.get_running_loop().call_later(self._settings.idle_seconds, self.cut)

    def cut(self) -> None:
        self._deadline.cancel()
        super().cut()

    # What follows is called by the transport.

    @override
    def buffer_updated(self, nbytes: int) -> None:
        if self._bytes.borrow(nbytes):
            self.cut()
        else:
            super().buffer_updated(nbytes)

    @override
    def pause_writing(self) -> None:
        self._protocol.pause_writing()
        super().pause_writing()

    @override
    def resume_writing(self) -> None:
        self._protocol.resume_writing()
        super().resume_writing()
