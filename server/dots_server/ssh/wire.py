"""A connection's TCP transport, on which asyncssh sets no limits."""

import socket
from collections.abc import Callable
from typing import Any

from typing_extensions import override

from dots_server.session.channel import HIGH_WATER
from dots_server.session.pacing import Meter
from dots_server.session.wire import MeteredWire

LOGIN_BYTES = 8192
SECONDS_PER_LOGIN_BYTE = 5e-6
"""asyncssh checks logins in tasks that cannot be timed, so what exceeds a usual one is charged by its size."""


class SshWire(MeteredWire):
    """Stands between the socket and asyncssh, which takes it for a tunnel.

    Packets of any kind, in any number, get a small share of the event loop, and output that the client
    does not read is noticed even when its SSH window is huge.
    """

    def __init__(self, sock: socket.socket, meter: Meter) -> None:
        super().__init__(meter)
        self._sock = sock
        self._received = 0
        self.logged_in = False
        self.held = 0
        """The bytes of output that wait for a key exchange."""

    @property
    def blocked(self) -> bool:
        return self.full or self.held > HIGH_WATER

    @property
    def unsent(self) -> int:
        return super().unsent + self.held

    def hold(self, count: int) -> None:
        self.held = count
        self.on_flow()

    # What asyncssh asks of a tunnel.

    async def create_connection(
        self, session_factory: Callable[[], Any], remote_host: str, remote_port: int
    ) -> tuple[Any, Any]:
        ssh = self._protocol = session_factory()
        await self.take_over(self._sock)
        return self._transport, ssh

    def close(self) -> None:
        self.cut()

    async def wait_closed(self) -> None:
        await self.lost.wait()

    # What follows is called by the transport.

    @override
    def buffer_updated(self, nbytes: int) -> None:
        self._received += nbytes
        if not self.logged_in and self._received > LOGIN_BYTES:
            self.meter.charge(nbytes * SECONDS_PER_LOGIN_BYTE)
        super().buffer_updated(nbytes)
        if self.blocked:  # Its requests add to the output that waits.
            self.on_flow()

    @override
    def eof_received(self) -> None:
        self._protocol.eof_received()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        """The network's errors stop here, so that any `OSError` beyond is known for a fault of ours."""
        super().connection_lost(None if isinstance(exc, OSError) else exc)
