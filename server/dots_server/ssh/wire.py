"""A connection's TCP transport, on which asyncssh sets no limits."""

import asyncio
from collections.abc import Callable

from dots_server.ssh.protocol import Protocol

READ_SIZE = 4096


class Wire(asyncio.BufferedProtocol):
    """Stands between the transport and asyncssh.

    Packets of any kind, in any number, get a small share of the event loop, and output that the client
    does not read is noticed even when its SSH window is huge.
    """

    def __init__(self, connection: Protocol, high_water: int) -> None:
        transport = connection._transport
        assert transport is not None
        self._connection, self._transport, self._high_water = connection, transport, high_water
        self._buffer = bytearray(READ_SIZE)
        self._full = False
        self.meter = connection.meter
        self.on_flow: Callable[[], None] = lambda: None
        """Called when `blocked` may have changed, and when more is read from a client that is blocked."""
        connection.on_held = lambda: self.on_flow()
        transport.set_protocol(self)
        transport.set_write_buffer_limits(high_water)

    @property
    def blocked(self) -> bool:
        return self._full or self._connection.held > self._high_water

    @property
    def unsent(self) -> int:
        return self._transport.get_write_buffer_size() + self._connection.held

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._connection.data_received(bytes(self._buffer[:nbytes]))
        if rest := self.meter.rest:
            self._transport.pause_reading()
            asyncio.get_running_loop().call_later(rest, self._transport.resume_reading)
        if self.blocked:
            self.on_flow()

    def pause_writing(self) -> None:
        self._full = True
        self.on_flow()

    def resume_writing(self) -> None:
        self._full = False
        self.on_flow()

    def eof_received(self) -> None:
        self._connection.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self.on_flow = lambda: None
        self._connection.connection_lost(exc)
