"""One SSH connection: who is at the other end, and the sessions that they open."""

import asyncio
import time
import traceback
from typing import NoReturn

import asyncssh
from typing_extensions import override

from dots_server.session.admission import Route
from dots_server.session.caller import Caller, Serve, next_number
from dots_server.session.channel import CRASHED, Channel, Ending
from dots_server.session.door import GOODBYE_SECONDS
from dots_server.session.places import PRIVATE, Places
from dots_server.settings import Settings
from dots_server.ssh.channel import SshChannel
from dots_server.ssh.credentials import Credentials
from dots_server.ssh.internals import Excess, PacketFilter, release
from dots_server.ssh.wire import SshWire
from dots_tui.accounts.account import MEMBERS_ONLY
from dots_tui.errors import Refused
from dots_tui.listeners import background

GUEST_USER = "guest"
NO_SUCH_CARD = "This server is private, and nobody on its roster has that code. Check it, or ask the host."
CLOSING_SECONDS = 0.3
"""Time for a client to leave by itself once its sessions are over, so that it reports no error."""
STALLED_SECONDS = 5.0
"""After this long without a session, a connection gives way when the server is full."""


class SshConnection(asyncssh.SSHServer):
    kept_since = None

    def __init__(self, settings: Settings, places: Places, serve: Serve, route: Route, wire: SshWire) -> None:
        self._settings, self._places, self._serve, self._wire = settings, places, serve, wire
        self._admission, self._members = places.admission, places.members
        self._route, self.address = route, route.client
        self._number = next_number()
        self._ssh: asyncssh.SSHServerConnection | None = None
        self._credentials = Credentials(places.members, route.client)
        self._channels: list[SshChannel] = []
        self._sessions: set[asyncio.Task[None]] = set()
        self._had_session = False
        self._ending: Ending | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._closed = asyncio.Event()
        self._expected_at = time.monotonic()
        self._being_read = False

    @property
    def unwelcome(self) -> bool:
        return self._wire.logged_in and not self._credentials.welcome

    @property
    def leaving(self) -> bool:
        return self._ending is not None

    @property
    def has_place(self) -> bool:
        return self._wire.logged_in and not self._ending and not self._closed.is_set()

    @property
    def stalled(self) -> bool:
        overdue = time.monotonic() - self._expected_at >= STALLED_SECONDS
        return overdue and not self._sessions and not self._ending

    @property
    def waiting_since(self) -> float | None:
        channels = [channel for channel in self._channels if not channel.closed]
        if self.has_place and channels and all(channel.only_waits() for channel in channels):
            return max(channel.last_input for channel in channels)
        return None

    def end(self, ending: Ending) -> None:
        """Lets each session restore its terminal and say why, and then hangs up."""
        if not self._ending:
            self._ending = ending
            for channel in self._channels:
                channel.end(ending)
            self._hang_up_in(GOODBYE_SECONDS if self._sessions else 0, ending.line)

    async def run(self, options: asyncssh.SSHServerConnectionOptions) -> None:
        try:
            # Of the ways to start a server, only this one takes a transport of ours.
            await asyncssh.connect_reverse(
                tunnel=self._wire,
                options=options,
                server_factory=lambda: self,
                authorized_client_keys=self._credentials,
            )
        except Exception:
            if not self._closed.is_set():  # Otherwise it is a failed login, which `connection_lost` has seen.
                raise
        await self._closed.wait()
        if self._sessions:
            await asyncio.wait(self._sessions)
        self._channels.clear()  # Each holds this connection.

    def _hang_up_in(self, seconds: float, line: str) -> None:
        self._cancel_deadline()
        if self._ssh:
            self._deadline = asyncio.get_running_loop().call_later(
                seconds, self._ssh.disconnect, asyncssh.DISC_BY_APPLICATION, line
            )

    def _expect_session(self) -> None:
        seconds, self._expected_at = self._settings.login_seconds, time.monotonic()
        self._hang_up_in(seconds, f"Disconnected: log in and open a session within {seconds:g} seconds.")

    def _cancel_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()

    def _start_session(self, channel: Channel) -> None:
        self._being_read = False
        if not self._ending:
            self._cancel_deadline()
        session = background(self._run_session(channel))
        self._sessions.add(session)
        session.add_done_callback(self._session_done)

    async def _run_session(self, channel: Channel) -> None:
        shown = self._credentials
        caller = Caller(self._number, self._route, shown.key, shown.user_name, as_pupil=shown.is_pupil)
        try:
            await self._serve(channel, caller)
        except Exception as error:
            self._admission.note_fault(error, self.address)
            channel.say(CRASHED.line)
            channel.exit(CRASHED.status)

    def _session_done(self, session: "asyncio.Task[None]") -> None:
        self._sessions.discard(session)
        if self._sessions:
            return
        if self._ending:
            self._hang_up_in(CLOSING_SECONDS, self._ending.line)
        else:  # A client closes its end once its output is read, and would drop the rest if it were cut off.
            self._expected_at, self._being_read = time.monotonic(), True
            self._hang_up_in(self._settings.idle_seconds, "Disconnected: the output was not read.")
            self._channel_closed()

    def _channel_closed(self) -> None:
        if self._being_read and not self._ending and all(channel.closed for channel in self._channels):
            self._being_read = False
            self._expect_session()

    def _check_output(self) -> None:
        for channel in self._channels:
            channel.check_flow()
        unsent = self._wire.unsent + sum(channel.unsent for channel in self._channels)
        if self._ssh and unsent > self._settings.output_buffer_kb * 1024:
            self._admission.note_refusal("not-reading", self.address)
            self._ssh.abort()
            self._let_go()

    def _let_go(self) -> None:
        if self._ssh:
            asyncio.get_running_loop().call_soon(release, self._ssh)
        self._ssh = None

    def _turn_away(self) -> NoReturn:
        self._admission.note_refusal("private", self.address)
        line = PRIVATE
        if self._members and self._members.admits_roster:
            line = NO_SUCH_CARD if self._credentials.has_code else MEMBERS_ONLY
        self._hang_up_with(Ending("private", line))

    def _hang_up_with(self, ending: Ending) -> NoReturn:
        self._ending = ending
        raise asyncssh.DisconnectError(asyncssh.DISC_BY_APPLICATION, ending.line)

    async def _on_roster(self, key: str | None = None) -> bool:
        try:
            return await self._credentials.look_up(key)
        except Refused as trouble:
            self._hang_up_with(Ending("refused", trouble.message))

    # What follows is called by asyncssh. Channels that forward are refused by the base class.

    @override
    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._ssh, self._wire.on_flow = conn, self._check_output
        PacketFilter(conn, self._wire)
        if self._ending:
            conn.abort()
        self._expect_session()

    @override
    def connection_lost(self, exc: Exception | None) -> None:
        self._let_go()
        self._cancel_deadline()
        self._closed.set()
        if exc is None or isinstance(exc, asyncssh.ConnectionLost):
            return
        if isinstance(exc, Excess):
            self._admission.note_refusal("excess", self.address, error=exc.reason)
        elif not _blames_client(exc):
            self._admission.note_fault(exc, self.address)
        elif getattr(exc, "code", None) != asyncssh.DISC_BY_APPLICATION:  # Which is either side's goodbye.
            self._admission.note_refusal("protocol", self.address, error=type(exc).__name__)

    @override
    async def begin_auth(self, username: str) -> bool:
        """Asking for authentication is what makes a client offer its keys."""
        self._credentials.key, self._credentials.user_name = None, username
        is_guest = username.lower() == GUEST_USER
        if self._members is None:  # Only a session looks up the code.
            return not (is_guest or self._credentials.has_code)
        if self._credentials.has_code and await self._on_roster():
            return False
        if is_guest or (self._credentials.has_code and self._members.keys is None):
            self._turn_away()
        return True

    @override
    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """For a key that is not allowed, and may be a pupil's. No signature has been checked yet."""
        if self._credentials.has_code or not await self._on_roster(key.get_fingerprint()):
            return False
        self._credentials.key = key.get_fingerprint()
        return True

    @override
    def kbdint_auth_supported(self) -> bool:
        return True

    @override
    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Lets a client without a key in as a guest, with no question asked."""
        self._credentials.key = None
        if self._members:
            self._turn_away()
        return True

    @override
    def password_auth_supported(self) -> bool:
        return self._members is None

    @override
    def validate_password(self, username: str, password: str) -> bool:
        """A client that knows no other way is a guest, whatever it types."""
        self._credentials.key = None
        return True

    @override
    def auth_completed(self) -> None:
        self._wire.logged_in = True
        self._places.make_room(self)

    @override
    def session_requested(self) -> tuple[asyncssh.SSHServerChannel[bytes], SshChannel]:
        self._channels = [channel for channel in self._channels if not channel.closed]
        try:
            self._admit_session()
        except Refused as refusal:
            self._admission.note_refusal(refusal.code, self.address)
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, refusal.message) from None
        self._had_session = True
        assert self._ssh
        self._channels.append(
            channel := SshChannel(
                self._settings, self._wire, self._ssh, self._start_session, self._channel_closed
            )
        )
        return channel.ssh_channel, channel

    def _admit_session(self) -> None:
        limit = self._settings.max_channels
        if self._ending or not self._ssh:
            raise Refused("closing", "This connection is closing.")
        if self.unwelcome:
            raise Refused("private", PRIVATE)
        if len(self._channels) >= limit:
            raise Refused("too-many-channels", f"Too many sessions on one connection (the limit is {limit}).")
        if self._had_session:  # Otherwise one connection could start apps without end.
            self._admission.count_arrival(self.address)


def _blames_client(error: Exception) -> bool:
    """asyncssh has errors of its own for that, except for a version or an algorithm's name beyond ASCII."""
    source = type(error).__module__
    if isinstance(error, UnicodeDecodeError):
        *_, (innermost, _line) = traceback.walk_tb(error.__traceback__)
        source = innermost.f_globals["__name__"]
    return source.startswith("asyncssh.")
