"""Accepts TCP connections, and hands those that are admitted to asyncssh."""

import asyncio
import socket
import struct

import asyncssh

from dots_server.session.admission import Route, household_of, plain_address
from dots_server.session.caller import Serve
from dots_server.session.door import GOODBYE_SECONDS, Door
from dots_server.session.places import Places
from dots_server.settings import Settings
from dots_server.ssh.connection import SshConnection
from dots_server.ssh.proxy import read_route
from dots_server.ssh.wire import SshWire
from dots_tui.askers import ASKER
from dots_tui.errors import Refused
from dots_tui.ui.terminal.abilities import VARIABLES

SOFTWARE = "Dots"
PROXY_HEADER_SECONDS = 5
MAX_LOGIN_FAILURES = 100
"""An agent offers every key that it has."""


class SshDoor(Door):
    def __init__(self, settings: Settings, host_key: asyncssh.SSHKey, places: Places, serve: Serve) -> None:
        super().__init__(places)
        self._settings, self._admission, self._serve = settings, places.admission, serve
        self._options = asyncssh.SSHServerConnectionOptions(
            server_host_keys=[host_key],
            server_version=SOFTWARE,
            # Old clients know no other signatures, and without them their players would become guests.
            server_host_key_algs=[name.decode() for name in host_key.sig_algorithms],
            pubkey_signature_algs="+ssh-rsa,ssh-dss",
            # The large Diffie-Hellman groups cost the event loop up to a second a connection.
            kex_algs="-diffie-hellman*",
            encryption_algs="chacha20-poly1305@openssh.com,aes*-gcm@openssh.com,aes*-ctr",
            compression_algs=None,
            gss_host=None,
            agent_forwarding=False,
            line_editor=False,
            accept_env=VARIABLES,
            max_auth_tries=MAX_LOGIN_FAILURES,
            # We keep these three ourselves: by the host's settings, and telling the client why.
            login_timeout=0,
            max_startups=None,
            max_sessions=None,
            keepalive_interval=settings.keepalive_seconds,
            keepalive_count_max=3,
        )

    async def _greet(self, sock: socket.socket, peer: str) -> None:
        host, port = sock.getsockname()[:2]
        route = Route(plain_address(peer), plain_address(host), port)
        try:
            if self._admission.is_proxy(route.client):
                relayed = await asyncio.wait_for(read_route(sock), PROXY_HEADER_SECONDS)
                if relayed is None:  # The proxy's own health check, which must not use up any limit.
                    return await _refuse(sock, "This server is up.")
                route = relayed
                ASKER.set(ASKER.get()._replace(address=household_of(route.client)))
            with self._admission.place_for(route.client) as meter:
                await self._places.turn_to_log_in()
                wire = SshWire(sock, meter)
                connection = SshConnection(self._settings, self._places, self._serve, route, wire)
                with self._places.held_by(connection):
                    await connection.run(self._options)
        except Refused as refusal:
            self._admission.note_refusal(refusal.code, route.client)
            await _refuse(sock, refusal.message)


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
