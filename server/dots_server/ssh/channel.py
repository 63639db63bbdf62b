"""An SSH session as a channel."""

from collections.abc import Callable, Mapping

import asyncssh
from typing_extensions import override

from dots_server.session.channel import HIGH_WATER, Channel
from dots_server.settings import Settings
from dots_server.ssh.wire import SshWire

INPUT_WINDOW = 16 * 1024
MAX_NAME_BYTES = 1024
"""Of a terminal's type, and of a variable's value."""


class SshChannel(Channel, asyncssh.SSHServerSession[bytes]):
    def __init__(
        self,
        settings: Settings,
        wire: SshWire,
        ssh: asyncssh.SSHServerConnection,
        on_start: Callable[[Channel], None],
        on_close: Callable[[], None],
    ) -> None:
        super().__init__(settings, wire.meter)
        self._wire, self._on_start, self._on_close = wire, on_start, on_close
        self.ssh_channel: asyncssh.SSHServerChannel[bytes] = ssh.create_server_channel(
            encoding=None, window=INPUT_WINDOW, max_pktsize=INPUT_WINDOW
        )
        self._window_full = self._catching_up = False

    @property
    def environment(self) -> Mapping[str, str]:
        sent = self.ssh_channel.get_environment_bytes()
        return {
            name.decode(): value.decode(errors="replace")
            for name, value in sent.items()
            if len(value) <= MAX_NAME_BYTES
        }

    @property
    def unsent(self) -> int:
        return self.ssh_channel.get_write_buffer_size()

    def write(self, text: str, error: bool = False) -> None:
        if not self.ssh_channel.is_closing():
            datatype = asyncssh.EXTENDED_DATA_STDERR if error else None
            self.ssh_channel.write(text.encode(errors="replace"), datatype)
            if self.behind:
                self._wire.on_flow()

    def exit(self, status: int) -> None:
        self.ssh_channel.exit(status)

    def check_flow(self) -> None:
        self._set_behind(self._window_full or self._wire.blocked)

    def _consumed(self) -> None:
        """asyncssh opens its whole window for any byte that it hands over, so all that it has is taken at once."""
        if len(self._input) < INPUT_WINDOW and not self.closed:
            self._catching_up = True
            with self.meter.running():
                self.ssh_channel.resume_reading()
            self._catching_up = False
            self._pause_if_full()

    def _pause_if_full(self) -> None:
        if len(self._input) >= INPUT_WINDOW and not self._catching_up:
            self.ssh_channel.pause_reading()

    # What follows is called by asyncssh.

    @override
    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        chan.set_write_buffer_limits(HIGH_WATER)

    @override
    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        if len(term_type) > MAX_NAME_BYTES:
            return False
        self.term = term_type.lower()
        self.terminal_size_changed(*term_size)
        return True

    @override
    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._resize(width, height)

    @override
    def shell_requested(self) -> bool:
        return True

    @override
    def exec_requested(self, command: str) -> bool:
        self.command = command
        return True

    @override
    def session_started(self) -> None:
        self._on_start(self)

    @override
    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._receive(data)
        self._pause_if_full()

    @override
    def eof_received(self) -> bool:
        self._end_input()
        return True  # Replies are still to be written.

    @override
    def pause_writing(self) -> None:
        self._window_full = True
        self.check_flow()

    @override
    def resume_writing(self) -> None:
        self._window_full = False
        self.check_flow()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._judge_silence(self._wire.heard_at)
        self._lose()
        self._on_close()
