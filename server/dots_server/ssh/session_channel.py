"""An SSH session as a channel."""

from collections.abc import Callable, Mapping

import asyncssh

from dots_server.session.channel import HIGH_WATER, Channel
from dots_server.settings import Settings
from dots_server.ssh.requests import BoundedChannel
from dots_server.ssh.wire import Wire


class SshChannel(Channel, asyncssh.SSHServerSession[bytes]):
    def __init__(
        self, settings: Settings, wire: Wire, channel: BoundedChannel, on_start: Callable[[Channel], None]
    ) -> None:
        super().__init__(settings, wire.meter)
        self._wire, self._channel, self._on_start = wire, channel, on_start
        self._window_full = False

    @property
    def environment(self) -> Mapping[str, str]:
        sent = self._channel.get_environment_bytes()
        return {name.decode(errors="replace"): value.decode(errors="replace") for name, value in sent.items()}

    @property
    def unsent(self) -> int:
        return self._channel.get_write_buffer_size()

    def write(self, text: str, error: bool = False) -> None:
        if not self._channel.is_closing():
            datatype = asyncssh.EXTENDED_DATA_STDERR if error else None
            self._channel.write(text.encode(errors="replace"), datatype)
            if self.behind:
                self._wire.on_flow()

    def exit(self, status: int) -> None:
        self._channel.exit(status)

    def check_flow(self) -> None:
        self._set_behind(self._window_full or self._wire.blocked)

    def _consumed(self, count: int) -> None:
        self._channel.consumed(count)

    # What follows is called by asyncssh.

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        chan.set_write_buffer_limits(HIGH_WATER)

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self.term = term_type.lower()
        self.terminal_size_changed(*term_size)
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._resize(width, height)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        self.command = command
        return True

    def session_started(self) -> None:
        self._on_start(self)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._receive(data)

    def eof_received(self) -> bool:
        self._end_input()
        return True  # Replies are still to be written.

    def pause_writing(self) -> None:
        self._window_full = True
        self.check_flow()

    def resume_writing(self) -> None:
        self._window_full = False
        self.check_flow()

    def connection_lost(self, exc: Exception | None) -> None:
        self._lose()
