"""asyncssh's server connection, with the limits that it lacks and room for real clients' habits.

This, `requests` and `wire` hold all use of asyncssh's private API.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import asyncssh
from asyncssh import constants
from asyncssh.packet import Boolean, Byte, PacketDecodeError, SSHPacket, String

from dots_server.session.key_rows import ALL_FLAGS
from dots_server.session.meter import Meter
from dots_server.session.pacing import TokenBucket

MAX_MESSAGE_BYTES = 32 * 1024
MAX_LOGIN_ATTEMPTS = 100
MAX_USER_NAME = 256
KEY_EXCHANGES_PER_MINUTE = 30
SMALLEST_PACKET = 256
_HELD_PACKET_BYTES = 128
"""What Python needs to keep one, besides its content."""


class Excess(asyncssh.DisconnectError):
    def __init__(self, what: str, limit: str) -> None:
        super().__init__(asyncssh.DISC_BY_APPLICATION, f"{what} (the limit is {limit}).")


class _Login(SSHPacket):
    """A login request with a harmless user name. A signature still covers the name that was sent."""

    def get_string(self) -> bytes:
        first, text = len(self.get_consumed_payload()) == 1, super().get_string()
        plain = len(text) <= MAX_USER_NAME and text.isascii() and text.decode().isprintable()
        return text if plain or not first else b"?"


class Protocol(asyncssh.SSHServerConnection):
    def __init__(
        self, options: asyncssh.SSHServerConnectionOptions, owner: asyncssh.SSHServer, meter: Meter
    ) -> None:
        super().__init__(asyncio.get_running_loop(), options)
        self._protocol_factory = lambda: owner
        self._attempts = 0
        self._exchanges = TokenBucket(KEY_EXCHANGES_PER_MINUTE / 60, KEY_EXCHANGES_PER_MINUTE)
        self.meter = meter
        self.held = 0
        """The bytes of output that wait for a key exchange, which a client need never finish."""
        self.on_held: Callable[[], None] = lambda: None
        self.key_flags = ALL_FLAGS
        """What a FIDO key vouched for in the signature being checked: a touch, a PIN."""

    def process_packet(self, pkttype: int, pktid: int, packet: SSHPacket) -> Any:
        """Every packet but a channel's own and those inside a key exchange."""
        if pkttype != constants.MSG_IGNORE and len(packet.get_full_payload()) > MAX_MESSAGE_BYTES:
            raise Excess("That SSH message is too long", f"{MAX_MESSAGE_BYTES} bytes")
        ahead = SSHPacket(packet.get_remaining_payload())
        match pkttype:
            case constants.MSG_KEXINIT:
                return self._exchange_keys(pktid, packet, ahead)
            case constants.MSG_SERVICE_REQUEST if self._auth_in_progress:
                self._next_service = b"ssh-userauth"  # paramiko asks again before each attempt.
            case constants.MSG_USERAUTH_REQUEST:
                packet = self._login_attempt(packet, ahead)
            case constants.MSG_GLOBAL_REQUEST:
                return self._answer_at_once(ahead)
            case constants.MSG_CHANNEL_OPEN:
                ahead.get_string(), ahead.get_bytes(8)
                if ahead.get_uint32() < SMALLEST_PACKET:  # Each packet of a frame costs an encryption.
                    raise Excess("This client's packets are too small", f"{SMALLEST_PACKET} bytes")
        return super().process_packet(pkttype, pktid, packet)

    async def _exchange_keys(self, pktid: int, packet: SSHPacket, ahead: SSHPacket) -> None:
        if self._exchanges.borrow(1):
            raise Excess("Too many key exchanges", f"{KEY_EXCHANGES_PER_MINUTE} a minute")
        with self.meter.running():
            await cast(Awaitable[None], super().process_packet(constants.MSG_KEXINIT, pktid, packet))
            # Dropbear sends a guess, and then starts again unless both sides put the same algorithms first
            # (RFC 4253, section 7). asyncssh would take the guess whenever it could use it.
            ahead.get_bytes(16)
            kex, host_key, *_ = [ahead.get_namelist()[:1] for _ in range(10)]
            agreed = kex == list(self._kex_algs[:1]) and host_key == list(self._server_host_keys)[:1]
            self._ignore_first_kex = ahead.get_boolean() and not agreed

    def _login_attempt(self, packet: SSHPacket, ahead: SSHPacket) -> SSHPacket:
        """Neither name nor password matters, and asyncssh refuses some and takes quadratic time over others."""
        self._attempts += 1
        if self._attempts > MAX_LOGIN_ATTEMPTS:
            raise Excess("Too many login attempts", str(MAX_LOGIN_ATTEMPTS))
        payload = packet.get_full_payload()
        _name, _service, method = (ahead.get_string() for _ in range(3))
        if method == b"password":
            payload = Byte(payload[0]) + ahead.get_consumed_payload() + Boolean(False) + String("")
        login = _Login(payload)
        login.get_byte()
        return login

    def _answer_at_once(self, request: SSHPacket) -> bool:
        """asyncssh would queue global requests without end behind one that it refuses slowly."""
        granted = request.get_string() == b"keepalive@openssh.com"
        if request.get_boolean():
            self.send_packet(constants.MSG_REQUEST_SUCCESS if granted else constants.MSG_REQUEST_FAILURE)
        return True

    async def reload_config(self) -> None:
        """There is no file to read again for each new user name."""

    async def validate_public_key(self, username: str, key_data: bytes, msg: bytes, signature: bytes) -> bool:
        self.key_flags = _fido_flags(key_data, signature)
        with self.meter.running():
            return await super().validate_public_key(username, key_data, msg, _padded(key_data, signature))

    def get_key_option(self, option: str, default: object = None) -> object:
        """Whether a FIDO key needs a touch is for its owner to say, and for the allowed keys."""
        return option == "no-touch-required" or super().get_key_option(option, default)

    def _recv_data(self) -> None:
        with self.meter.running():
            super()._recv_data()

    def send_packet(self, pkttype: int, *args: bytes, handler: Any = None) -> None:
        # asyncssh sends an empty packet before each real one. Only CBC ciphers need that, and none is offered.
        if pkttype != constants.MSG_IGNORE:
            before = len(self._deferred_packets)
            super().send_packet(pkttype, *args, handler=handler)
            if len(self._deferred_packets) > before:
                self.held += _HELD_PACKET_BYTES + sum(map(len, args))
                self.on_held()

    def _send_deferred_packets(self) -> None:
        self.held = 0
        super()._send_deferred_packets()
        self.on_held()


def _fido_flags(key_data: bytes, signature: bytes) -> int:
    with suppress(PacketDecodeError):  # Only an offer so far, or a signature that will fail.
        if SSHPacket(key_data).get_string().startswith(b"sk-"):
            parts = SSHPacket(signature)
            parts.get_string(), parts.get_string()
            return parts.get_byte()
    return ALL_FLAGS


def _padded(key_data: bytes, signature: bytes) -> bytes:
    """PuTTY leaves out the zero with which one RSA signature in 256 begins. sshd(8) puts it back too."""
    key, parts = SSHPacket(key_data), SSHPacket(signature)
    with suppress(PacketDecodeError):
        if key.get_string() == b"ssh-rsa":
            _exponent, modulus = key.get_string(), key.get_string().lstrip(b"\0")
            return String(parts.get_string()) + String(parts.get_string().rjust(len(modulus), b"\0"))
    return signature
