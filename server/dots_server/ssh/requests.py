"""asyncssh's session channel, made to keep only so much of what a client sends."""

from typing import Any

import asyncssh
from asyncssh.constants import MSG_CHANNEL_REQUEST, MSG_CHANNEL_WINDOW_ADJUST
from asyncssh.packet import SSHPacket, UInt32

INPUT_WINDOW = 64 * 1024
MAX_VARIABLES = 128
MAX_REQUEST_BYTES = 1024
_PACKET_BYTES = 32 * 1024
_SMALL_REQUESTS = (b"pty-req", b"env", b"shell", b"window-change")


class BoundedChannel(asyncssh.SSHServerChannel[bytes]):
    def __init__(self, connection: asyncssh.SSHServerConnection) -> None:
        super().__init__(
            connection,
            connection._loop,
            allow_pty=True,
            line_editor=False,
            line_echo=False,
            line_history=0,
            max_line_length=0,
            encoding=None,
            errors="strict",
            window=INPUT_WINDOW,
            max_pktsize=_PACKET_BYTES,
        )
        self._recv_paused = False
        self._consumed = 0

    def consumed(self, count: int) -> None:
        """Lets the client send as much again. asyncssh would open its whole window for any byte delivered."""
        self._consumed += count
        if self._consumed >= INPUT_WINDOW / 2:
            self.send_packet(MSG_CHANNEL_WINDOW_ADJUST, UInt32(self._consumed))
            self._recv_window += self._consumed
            self._consumed = 0

    def _deliver_data(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._session.data_received(data, datatype)

    def process_packet(self, pkttype: int, pktid: int, packet: SSHPacket) -> Any:
        """A request that is of no use here, or too large, becomes one of no known type, which fails at once."""
        if pkttype == MSG_CHANNEL_REQUEST:
            ahead = SSHPacket(packet.get_remaining_payload())
            kind, wants_reply = ahead.get_string(), ahead.get_bytes(1)
            if not self._acceptable(kind, len(ahead.get_remaining_payload())):
                packet = SSHPacket(UInt32(0) + wants_reply)
        return super().process_packet(pkttype, pktid, packet)

    def _acceptable(self, kind: bytes, size: int) -> bool:
        if kind == b"env" and len(self._env) >= MAX_VARIABLES:
            return False
        # A command that is too long is refused by its session, which can say why.
        return kind == b"exec" or (kind in _SMALL_REQUESTS and size <= MAX_REQUEST_BYTES)
