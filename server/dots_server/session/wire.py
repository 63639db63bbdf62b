"""A connection's TCP transport, at either door."""

import asyncio
import socket
import time
from collections.abc import Callable
from typing import cast

from typing_extensions import override

from dots_server.session.channel import HIGH_WATER
from dots_server.session.pacing import Meter

READ_SIZE = 4096
_buffer = bytearray(READ_SIZE)
"""For all connections: what is read into it is copied at once."""


class MeteredWire(asyncio.BufferedProtocol):
    """Stands between a socket and a library's protocol, whose work on the input gets a share of the event loop."""

    _protocol: asyncio.Protocol

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._transport: asyncio.Transport | None = None
        self.on_flow: Callable[[], None] = lambda: None
        """Called when the client may have stopped reading, or begun again."""
        self.lost = asyncio.Event()
        self.full = False
        self.heard_at = time.monotonic()

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size() if self._transport else 0

    async def take_over(self, sock: socket.socket) -> None:
        own = socket.socket(fileno=sock.detach())
        await asyncio.get_running_loop().connect_accepted_socket(lambda: self, own)

    def cut(self) -> None:
        if self._transport:
            self._transport.abort()

    # What follows is called by the transport.

    @override
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(HIGH_WATER)
        self._protocol.connection_made(transport)

    @override
    def get_buffer(self, sizehint: int) -> bytearray:
        return _buffer

    @override
    def buffer_updated(self, nbytes: int) -> None:
        self.heard_at = time.monotonic()
        with self.meter.running():
            self._protocol.data_received(bytes(_buffer[:nbytes]))
        if self._transport and (rest := self.meter.rest):
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._transport.resume_reading)

    @override
    def pause_writing(self) -> None:
        self.full = True
        self.on_flow()

    @override
    def resume_writing(self) -> None:
        self.full = False
        self.on_flow()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._transport, self.on_flow = None, lambda: None
        protocol, self._protocol = self._protocol, asyncio.Protocol()  # They would hold each other.
        protocol.connection_lost(exc)
        self.lost.set()
