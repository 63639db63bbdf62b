"""A connection's TCP transport, with the limits that aiohttp lacks."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

from aiohttp import web
from typing_extensions import override

from dots_server.session.channel import HIGH_WATER
from dots_server.session.meter import Meter
from dots_server.session.pacing import TokenBucket
from dots_server.settings import Settings

READ_SIZE = 4096
REQUEST_BYTES = 32 * 1024
BURST_BYTES = 256 * 1024
FRAMING = 6
"""How many times larger JSON can make an input."""


class Wire(asyncio.BufferedProtocol):
    """Stands between the transport and aiohttp. A request has a size, a deadline and a share of the event loop."""

    def __init__(self, http: asyncio.Protocol, meter: Meter, settings: Settings) -> None:
        self._http, self._meter, self._settings = http, meter, settings
        self._transport: asyncio.Transport | None = None
        self._buffer = bytearray(READ_SIZE)
        self._bytes = TokenBucket(1, REQUEST_BYTES)
        self._deadline = asyncio.get_running_loop().call_later(settings.login_seconds, self.cut)
        self.upgraded = self.blocked = False
        self.on_flow: Callable[[], None] = lambda: None
        self.lost = asyncio.Event()
        self.lingering: list[asyncio.Future[Any]] = []
        """What outlasts the connection, and must finish before the server stops."""

    @staticmethod
    def of(request: web.Request) -> "Wire":
        if request.transport is None:
            raise ConnectionResetError
        return cast(Wire, request.transport.get_protocol())

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size() if self._transport else 0

    def upgrade(self, meter: Meter) -> None:
        """It is a player's now, and stays open."""
        self.upgraded, self._meter = True, meter
        self._bytes = TokenBucket(FRAMING * self._settings.input_bytes_per_second, BURST_BYTES)
        self._deadline.cancel()

    def cut(self) -> None:
        self._deadline.cancel()
        if self._transport:
            self._transport.abort()

    # What follows is called by the transport.

    @override
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(HIGH_WATER)
        self._http.connection_made(transport)

    @override
    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    @override
    def buffer_updated(self, nbytes: int) -> None:
        if self._bytes.borrow(nbytes):
            return self.cut()
        with self._meter.running():
            self._http.data_received(bytes(self._buffer[:nbytes]))
        if self._transport and (rest := self._meter.rest):
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._transport.resume_reading)
        return None

    @override
    def pause_writing(self) -> None:
        self.blocked = True
        self._http.pause_writing()
        self.on_flow()

    @override
    def resume_writing(self) -> None:
        self.blocked = False
        self._http.resume_writing()
        self.on_flow()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._transport, self.on_flow = None, lambda: None
        self._http.connection_lost(exc)
        self.lost.set()
