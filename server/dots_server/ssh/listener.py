"""Accepts TCP connections, and hands those that are admitted to asyncssh."""

import asyncio
import os
import socket
import struct
from contextlib import suppress

import asyncssh
import structlog

from dots_server.settings import Network, Settings
from dots_server.ssh.admission import ADDRESS_BANNED, Admission, Route, plain_address
from dots_server.ssh.allowed_keys import AllowedKeys
from dots_server.ssh.channel import Ending
from dots_server.ssh.connection import GOODBYE_SECONDS, PRIVATE, Serve, SshConnection
from dots_server.ssh.meter import Meter
from dots_server.ssh.protocol import Protocol
from dots_server.ssh.proxy import read_route
from dots_tui.errors import Refused
from dots_tui.play.listeners import background

SOFTWARE = "Dots"
ACCEPT_GAP = 0.005
PROXY_HEADER_SECONDS = 5
KEY_CHECK_SECONDS = 1
SHUTDOWN = Ending("shutdown", "The server is shutting down. Your game is saved; connect again in a moment.")
GAVE_WAY = Ending("gave-way", "The server is full, so your place went to a player. Connect again later.")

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


class Listener:
    def __init__(
        self, settings: Settings, host_key: asyncssh.SSHKey, allowed: AllowedKeys | None, serve: Serve
    ) -> None:
        self._settings, self._allowed, self._serve = settings, allowed, serve
        self._admission = Admission(settings, self._spare_places)
        self._connections: set[SshConnection] = set()
        self._arrivals: set[asyncio.Task[None]] = set()
        self._loops: list[asyncio.Task[None]] = []
        self._options = asyncssh.SSHServerConnectionOptions(
            server_host_keys=[host_key],
            server_version=SOFTWARE,
            # The large Diffie-Hellman groups cost the event loop up to a second a connection.
            kex_algs="-diffie-hellman*,rsa*",
            encryption_algs="chacha20-poly1305@openssh.com,aes*-gcm@openssh.com,aes*-ctr",
            compression_algs=None,
            gss_host=None,
            login_timeout=0,  # A connection keeps its own, which tells the client why.
            keepalive_interval=settings.keepalive_seconds,
            keepalive_count_max=3,
        )

    def start(self, sock: socket.socket) -> None:
        self._loops.append(background(self._accept(sock)))
        if self._allowed:
            self._loops.append(background(self._follow_allowed_keys(self._allowed)))

    async def stop(self) -> None:
        for task in self._loops:
            task.cancel()
        for connection in self._connections:
            connection.end(SHUTDOWN)
        if self._arrivals:
            await asyncio.wait(self._arrivals, timeout=GOODBYE_SECONDS + 1)
        for task in self._arrivals:
            task.cancel()
        await asyncio.gather(*self._loops, *self._arrivals, return_exceptions=True)

    def set_bans(self, networks: tuple[Network, ...]) -> None:
        self._admission.bans = networks
        for connection in self._connections:
            if self._admission.is_banned(connection.address):
                connection.end(Ending("banned", ADDRESS_BANNED))

    def _waiting(self) -> dict[SshConnection, float]:
        return {one: since for one in self._connections if (since := one.waiting_since) is not None}

    def _spare_places(self) -> int:
        return len(self._waiting()) + sum(one.leaving or one.stalled for one in self._connections)

    def _drop_stalled(self) -> None:
        """Anyone can open connections and say nothing, so those cannot keep a newcomer out."""
        if sum(not one.leaving for one in self._connections) >= self._settings.max_connections:
            stalled = [one for one in self._connections if one.stalled]
            if stalled:
                max(stalled, key=lambda one: self._admission.places_of(one.address)).end(GAVE_WAY)

    def _make_room(self, newcomer: SshConnection) -> None:
        """Not before its login, so that neither a port scan nor a stranger to a private server costs a place."""
        if sum(one.has_place for one in self._connections) <= self._settings.max_connections:
            return
        if waiting := self._waiting():
            min(waiting, key=lambda one: (-self._admission.places_of(one.address), waiting[one])).end(
                GAVE_WAY
            )
        else:
            full = self._admission.full()
            self._admission.note_refusal(full.code, newcomer.address)
            newcomer.end(Ending("refused", full.message))

    async def _follow_allowed_keys(self, allowed: AllowedKeys) -> None:
        while True:
            await asyncio.sleep(KEY_CHECK_SECONDS)
            # A file that is empty for a moment, as an editor saves it, must not throw everyone out.
            if await asyncio.to_thread(allowed.reload):
                await asyncio.sleep(KEY_CHECK_SECONDS)
                await asyncio.to_thread(allowed.reload)
                for connection in self._connections:
                    if connection.unwelcome:
                        connection.end(Ending("private", PRIVATE))

    async def _accept(self, listening: socket.socket) -> None:
        with listening:
            while True:
                try:
                    sock, peer = await asyncio.get_running_loop().sock_accept(listening)
                except OSError as error:  # Out of file descriptors, most likely.
                    log.warning("cannot accept", error=error.strerror)
                    await asyncio.sleep(0.1)
                    continue
                arrival = background(self._greet(sock, peer[0]))
                self._arrivals.add(arrival)
                arrival.add_done_callback(self._arrivals.discard)
                await asyncio.sleep(ACCEPT_GAP)  # A crowd waits in the kernel's queue, not in the players'.

    async def _greet(self, sock: socket.socket, peer: str) -> None:
        with sock, suppress(OSError):
            host, port = sock.getsockname()[:2]
            route = Route(plain_address(peer), plain_address(host), port)
            try:
                if any(route.client in network for network in self._settings.trusted_proxies):
                    relayed = await asyncio.wait_for(read_route(sock), PROXY_HEADER_SECONDS)
                    if relayed is None:  # The proxy's own health check, which must not use up any limit.
                        return await _refuse(sock, "This server is up.")
                    route = relayed
                with self._admission.place_for(route.client) as meter:
                    await self._speak_ssh(sock, route, meter)
            except Refused as refusal:
                self._admission.note_refusal(refusal.code, route.client)
                await _refuse(sock, refusal.message)

    async def _speak_ssh(self, sock: socket.socket, route: Route, meter: Meter) -> None:
        connection = SshConnection(
            self._settings, self._admission, self._allowed, self._serve, route, self._make_room
        )
        self._drop_stalled()
        self._connections.add(connection)
        try:
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: Protocol(self._options, connection, meter), socket.socket(fileno=sock.detach())
            )
            await connection.finished()
        finally:
            self._connections.discard(connection)


async def _refuse(sock: socket.socket, message: str) -> None:
    """Clients show the text of a disconnect message, which may come before any key exchange (RFC 4253)."""
    text = message.encode()
    payload = struct.pack(f">BII{len(text)}sI", 1, asyncssh.DISC_BY_APPLICATION, len(text), text, 0)
    padding = 4 + -(len(payload) + 9) % 8
    packet = struct.pack(">IB", 1 + len(payload) + padding, padding) + payload + bytes(padding)
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(GOODBYE_SECONDS):
        await loop.sock_sendall(sock, f"SSH-2.0-{SOFTWARE}\r\n".encode() + packet)
        # Closing with input unread would reset the connection, and the client could lose the message.
        while await loop.sock_recv(sock, 4096):
            await asyncio.sleep(0.02)
