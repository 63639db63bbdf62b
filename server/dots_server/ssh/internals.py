"""All use of asyncssh's private API: `process_packet`, the `SSHPacket` that it takes, and `send_packet`.

Real clients and bounds cannot do without these three. Each branch has a test that fails without it.
"""

import inspect
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, cast

import asyncssh
from asyncssh.packet import SSHPacket
from typing_extensions import override

from dots_server.session.pacing import TokenBucket
from dots_server.ssh.wire import SshWire

MAX_USER_NAME = 256
KEY_EXCHANGES_PER_MINUTE = 30
_HELD_PACKET_BYTES = 128
"""What Python needs to keep one, besides its content."""
# Message numbers, from RFC 4250.
_IGNORE, _SERVICE_REQUEST, _SERVICE_ACCEPT, _KEXINIT, _NEWKEYS, _USERAUTH_REQUEST = 2, 5, 6, 20, 21, 50


class Excess(asyncssh.DisconnectError):
    def __init__(self, what: str, limit: str) -> None:
        super().__init__(asyncssh.DISC_BY_APPLICATION, f"{what} (the limit is {limit}).")


class PacketFilter:
    """Stands in for a connection's own two methods. It sees all that is sent, and what is not a channel's."""

    def __init__(self, ssh: asyncssh.SSHServerConnection, wire: SshWire) -> None:
        self._process, self._send, self._wire = ssh.process_packet, ssh.send_packet, wire
        self._exchanges = TokenBucket(KEY_EXCHANGES_PER_MINUTE / 60, KEY_EXCHANGES_PER_MINUTE)
        self._exchanging = self._tried_login = False
        ssh.process_packet = self._receive  # type: ignore[method-assign]
        ssh.send_packet = self._transmit  # type: ignore[method-assign]

    def _receive(self, pkttype: int, pktid: int, packet: SSHPacket) -> bool | Awaitable[None]:
        if pkttype == _KEXINIT:
            return self._exchange_keys(pktid, packet)
        if pkttype == _SERVICE_REQUEST and self._tried_login:  # paramiko asks again before each attempt.
            self._transmit(_SERVICE_ACCEPT, _string(b"ssh-userauth"))
            return True
        if pkttype == _USERAUTH_REQUEST:
            self._tried_login, packet = True, _Login(packet)
        return self._process(pkttype, pktid, packet)

    async def _exchange_keys(self, pktid: int, packet: SSHPacket) -> None:
        if self._exchanges.borrow(1):
            raise Excess("Too many key exchanges", f"{KEY_EXCHANGES_PER_MINUTE} a minute")
        with self._wire.meter.running():
            await cast(Awaitable[None], self._process(_KEXINIT, pktid, packet))

    def _transmit(self, pkttype: int, *args: bytes, handler: Any = None) -> None:
        """asyncssh keeps output without limit during a key exchange, which a client need never finish."""
        if pkttype == _IGNORE:  # Filler before each packet, for the CBC ciphers that are not offered.
            return
        self._send(pkttype, *args, handler=handler)
        if pkttype in (_KEXINIT, _NEWKEYS):
            self._exchanging = pkttype == _KEXINIT
            self._wire.hold(0)
        elif self._exchanging:
            self._wire.hold(self._wire.held + _HELD_PACKET_BYTES + sum(map(len, args)))


def release(ssh: asyncssh.SSHServerConnection) -> None:
    """A closed connection keeps bound methods, its own and its filter's, and so would wait for a full collection."""
    for name in [name for name, value in vars(ssh).items() if inspect.ismethod(value)]:
        delattr(ssh, name)


class _Login(SSHPacket):
    """A login request, as asyncssh can take it. A signature still covers what was sent."""

    def __init__(self, request: SSHPacket) -> None:
        super().__init__(request.get_full_payload())
        self.get_byte()
        self._strings: list[bytes] = []

    @override
    def get_string(self) -> bytes:
        self._strings.append(text := super().get_string())
        match self._strings:
            # asyncssh refuses many real names and passwords, and takes quadratic time over some others.
            case [name] if not (
                len(name) <= MAX_USER_NAME and name.isascii() and name.decode().isprintable()
            ):
                return b"?"
            case [_, _, b"password", _, *_]:
                return b""
            case [_, _, b"publickey", b"rsa-sha2-256" | b"rsa-sha2-512"]:
                return _signed_with(self.get_remaining_payload()) or text
            case [_, _, b"publickey", _, key, signature]:
                return _padded(key, signature)
        return text


def _signed_with(key_and_signature: bytes) -> bytes | None:
    """An old agent signs with SHA-1, whatever its client has announced."""
    rest = SSHPacket(key_and_signature)
    with suppress(ValueError):  # Only an offer so far.
        _key, signature = rest.get_string(), rest.get_string()
        return SSHPacket(signature).get_string()
    return None


def _padded(key: bytes, signature: bytes) -> bytes:
    """PuTTY leaves out the zero with which one RSA signature in 256 begins. sshd(8) puts it back too."""
    numbers, parts = SSHPacket(key), SSHPacket(signature)
    with suppress(ValueError):  # It will fail as it is.
        if numbers.get_string() == b"ssh-rsa":
            _exponent, modulus = numbers.get_string(), numbers.get_string().lstrip(b"\0")
            return _string(parts.get_string()) + _string(parts.get_string().rjust(len(modulus), b"\0"))
    return signature


def _string(content: bytes) -> bytes:
    return len(content).to_bytes(4) + content
