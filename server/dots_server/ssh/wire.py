"""A connection's TCP transport, on which asyncssh sets no limits."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any, cast

from typing_extensions import override

from dots_server.session.channel import HIGH_WATER
from dots_server.session.meter import Meter

READ_SIZE = 4096
LOGIN_BYTES = 8192
SECONDS_PER_LOGIN_BYTE = 5e-6
"""asyncssh checks logins in tasks that cannot be timed, so what exceeds a usual one is charged by its size."""


class Wire(asyncio.BufferedProtocol):
    """Stands between the socket and asyncssh, which takes it for a tunnel.

    Packets of any kind, in any number, get a small share of the event loop, and output that the client
    does not read is noticed even when its SSH window is huge.
    """

    _ssh: asyncio.Protocol
    _transport: asyncio.Transport

    def __init__(self, sock: socket.socket, meter: Meter) -> None:
        self._sock, self.meter = sock, meter
        self._buffer = bytearray(READ_SIZE)
        self._received = 0
        self._full = self.logged_in = False
        self._lost = asyncio.Event()
        self.held = 0
        """The bytes of output that wait for a key exchange."""
        self.on_flow: Callable[[], None] = lambda: None
        """Called when `blocked` may have changed, and when more is read from a client that is blocked."""

    @property
    def blocked(self) -> bool:
        return self._full or self.held > HIGH_WATER

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size() + self.held

    def hold(self, count: int) -> None:
        self.held = count
        self.on_flow()

    # What asyncssh asks of a tunnel.

    async def create_connection(
        self, session_factory: Callable[[], Any], remote_host: str, remote_port: int
    ) -> tuple[Any, Any]:
        self._ssh = session_factory()
        sock = socket.socket(fileno=self._sock.detach())
        await asyncio.get_running_loop().connect_accepted_socket(lambda: self, sock)
        return self._transport, self._ssh

    def close(self) -> None:
        self._transport.abort()

    async def wait_closed(self) -> None:
        await self._lost.wait()

    # What follows is called by the transport.

    @override
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(HIGH_WATER)
        self._ssh.connection_made(transport)

    @override
    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    @override
    def buffer_updated(self, nbytes: int) -> None:
        self._received += nbytes
        if not self.logged_in and self._received > LOGIN_BYTES:
            self.meter.charge(nbytes * SECONDS_PER_LOGIN_BYTE)
        with self.meter.running():
            self._ssh.data_received(bytes(self._buffer[:nbytes]))
        if rest := self.meter.rest:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._transport.resume_reading)
        if self.blocked:
            self.on_flow()

    @override
    def pause_writing(self) -> None:
        self._full = True
        self.on_flow()

    @override
    def resume_writing(self) -> None:
        self._full = False
        self.on_flow()

    @override
    def eof_received(self) -> None:
        self._ssh.eof_received()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        """The network's errors stop here, so that any `OSError` beyond is known for a fault of ours."""
        self.on_flow = lambda: None
        self._ssh.connection_lost(None if isinstance(exc, OSError) else exc)
        self._lost.set()
