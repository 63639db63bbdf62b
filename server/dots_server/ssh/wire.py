"""A connection's TCP transport, on which asyncssh sets no limits. All use of asyncssh's private API is here."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import asyncssh
from asyncssh.constants import MSG_IGNORE

from dots_server.session.pacing import TokenBucket

READ_SIZE = 4096
CPU_SHARE = 0.1
CPU_BURST_SECONDS = 0.05


class Wire(asyncio.BufferedProtocol):
    """Stands between the transport and asyncssh.

    Packets of any kind, in any number, get a small share of the event loop, and output that the client
    does not read is noticed even when its SSH window is huge.
    """

    def __init__(self, connection: asyncssh.SSHServerConnection, high_water: int) -> None:
        transport = connection._transport
        assert transport is not None
        self._connection, self._transport = connection, transport
        self._buffer = bytearray(READ_SIZE)
        self._cpu = TokenBucket(CPU_SHARE, CPU_BURST_SECONDS)
        self.blocked = False
        self.on_flow: Callable[[], None] = lambda: None
        """Called when `blocked` changes, and when more is read from a client that is blocked."""
        self._send_packet = connection.send_packet
        setattr(connection, "send_packet", self._send_unless_filler)  # noqa: B010
        transport.set_protocol(self)
        transport.set_write_buffer_limits(high_water)

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size()

    def _send_unless_filler(self, kind: int, *parts: bytes, **options: Any) -> None:
        """asyncssh sends an empty packet before each real one. Only CBC ciphers need that, and none is offered."""
        if kind != MSG_IGNORE:
            self._send_packet(kind, *parts, **options)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        began = time.thread_time()
        self._connection.data_received(bytes(self._buffer[:nbytes]))
        if rest := self._cpu.borrow(time.thread_time() - began):
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._transport.resume_reading)
        if self.blocked:
            self.on_flow()

    def pause_writing(self) -> None:
        self.blocked = True
        self.on_flow()

    def resume_writing(self) -> None:
        self.blocked = False
        self.on_flow()

    def eof_received(self) -> None:
        self._connection.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self.on_flow = lambda: None
        self._connection.connection_lost(exc)
