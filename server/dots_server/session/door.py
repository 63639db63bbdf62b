"""A listening socket, and the connections that arrive at it."""

import asyncio
import errno
import os
import socket
from abc import ABC, abstractmethod

import structlog

from dots_server.session.admission import household_of, plain_address
from dots_server.session.caller import next_number
from dots_server.session.places import Places
from dots_tui.askers import ASKER, Asker
from dots_tui.errors import Refused
from dots_tui.listeners import background

ACCEPT_GAP = 0.005
GOODBYE_SECONDS = 2.0

log = structlog.get_logger(__name__)


def bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(found, key=lambda entry: entry[0])
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        sock = socket.create_server(address, family=family, backlog=1024, dualstack_ipv6=both)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "No such address"
        raise Refused("cannot-listen", f"Cannot listen on {host}:{port}: {reason}.") from None
    sock.setblocking(False)
    return sock


def is_hang_up(error: BaseException) -> bool:
    """Whether it says only that the client has gone, or has gone silent."""
    gone = isinstance(error, OSError) and error.errno in (
        errno.ENOTCONN,
        errno.EHOSTUNREACH,
        errno.ENETUNREACH,
    )
    return gone or isinstance(error, ConnectionError | TimeoutError)


class Door(ABC):
    def __init__(self, places: Places) -> None:
        self._places = places
        self._arrivals: set[asyncio.Task[None]] = set()
        self._loops: list[asyncio.Task[None]] = []

    def start(self, sock: socket.socket) -> None:
        self._loops.append(background(self._accept(sock)))

    async def stop(self) -> None:
        for task in self._loops:
            task.cancel()
        self._places.close()
        if self._arrivals:
            await asyncio.wait(self._arrivals, timeout=GOODBYE_SECONDS + 1)
        for task in self._arrivals:
            task.cancel()
        await asyncio.gather(*self._loops, *self._arrivals, return_exceptions=True)

    @abstractmethod
    async def _greet(self, sock: socket.socket, peer: str) -> None:
        """Serves one connection to its end."""

    async def _arrive(self, sock: socket.socket, peer: str) -> None:
        ASKER.set(Asker(household_of(plain_address(peer)), next_number()))
        try:
            with sock:
                await self._greet(sock, peer)
        except Exception as error:
            if not is_hang_up(error):
                self._places.admission.note_fault(error, plain_address(peer))

    async def _accept(self, listening: socket.socket) -> None:
        with listening:
            while True:
                try:
                    sock, peer = await asyncio.get_running_loop().sock_accept(listening)
                except OSError as error:  # Out of file descriptors, most likely.
                    log.warning("cannot accept", error=error.strerror)
                    await asyncio.sleep(0.1)
                    continue
                arrival = background(self._arrive(sock, peer[0]))
                self._arrivals.add(arrival)
                arrival.add_done_callback(self._arrivals.discard)
                await asyncio.sleep(ACCEPT_GAP)  # A crowd waits in the kernel's queue, not in the players'.
