"""One SSH connection: who is at the other end, and the sessions that they open."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NoReturn, cast

import asyncssh

from dots_server.session.admission import Admission, Route
from dots_server.session.caller import Caller, Serve, next_number
from dots_server.session.channel import HIGH_WATER, Channel, Ending
from dots_server.session.door import GOODBYE_SECONDS
from dots_server.session.key_rows import ALL_FLAGS
from dots_server.session.members import Members
from dots_server.session.places import PRIVATE
from dots_server.settings import Settings
from dots_server.ssh.protocol import Excess, Protocol
from dots_server.ssh.requests import BoundedChannel
from dots_server.ssh.session_channel import SshChannel
from dots_server.ssh.wire import Wire
from dots_tui.errors import Refused
from dots_tui.play.accounts.account import MEMBERS_ONLY
from dots_tui.play.accounts.identity import RESUME_CODE, card_key
from dots_tui.play.listeners import background

GUEST_USER = "guest"
NO_SUCH_CARD = "This server is private, and nobody on its roster has that code. Check it, or ask the host."
CLOSING_SECONDS = 0.3
"""Time for a client to leave by itself once its sessions are over, so that it reports no error."""
STALLED_SECONDS = 5.0
"""After this long without a session, a connection gives way when the server is full."""


class SshConnection(asyncssh.SSHServer):
    def __init__(
        self,
        settings: Settings,
        admission: Admission,
        allowed: Members | None,
        serve: Serve,
        route: Route,
        on_login: Callable[["SshConnection"], None],
    ) -> None:
        self._on_login = on_login
        self._settings, self._admission, self._allowed, self._serve = settings, admission, allowed, serve
        self._route, self.address = route, route.client
        self._number = next_number()
        self._ssh: Protocol | None = None
        self._candidate: asyncssh.SSHKey | None = None
        self._key: asyncssh.SSHKey | None = None
        self._key_flags = ALL_FLAGS
        self._user_name = ""
        self._pupils: set[str] = set()
        """The offered keys and codes that are on the roster. The session sees to it that they stay so."""
        self._channels: list[SshChannel] = []
        self._sessions: set[asyncio.Task[None]] = set()
        self._logged_in = self._had_session = False
        self._ending: Ending | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._closed = asyncio.Event()
        self._expected_at = time.monotonic()

    @property
    def unwelcome(self) -> bool:
        return bool(self._allowed and self._logged_in and not (self._has_allowed_key or self._is_pupil))

    @property
    def _has_allowed_key(self) -> bool:
        key, allowed = self._key, self._allowed
        return bool(key and allowed and allowed.allows(key.get_fingerprint(), self.address, self._key_flags))

    @property
    def _is_pupil(self) -> bool:
        """A code wins over a key."""
        if RESUME_CODE.fullmatch(self._user_name):
            return card_key(self._user_name) in self._pupils
        return self._key is not None and self._key.get_fingerprint() in self._pupils

    @property
    def leaving(self) -> bool:
        return self._ending is not None

    @property
    def has_place(self) -> bool:
        return self._logged_in and not self._ending and not self._closed.is_set()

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

    async def finished(self) -> None:
        await self._closed.wait()
        if self._sessions:
            await asyncio.wait(self._sessions)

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
        if not self._ending:
            self._cancel_deadline()
        key = self._key.get_fingerprint() if self._key else None
        caller = Caller(self._number, self._route, key, self._user_name, as_pupil=self._is_pupil)
        session = background(self._serve(channel, caller))
        self._sessions.add(session)
        session.add_done_callback(self._session_done)

    def _session_done(self, session: "asyncio.Task[None]") -> None:
        self._sessions.discard(session)
        if self._sessions:
            return
        if self._ending:
            self._hang_up_in(CLOSING_SECONDS, self._ending.line)
        else:
            self._expect_session()

    def _check_output(self) -> None:
        for channel in self._channels:
            channel.check_flow()
        unsent = self._wire.unsent + sum(channel.unsent for channel in self._channels)
        if self._ssh and unsent > self._settings.output_buffer_kb * 1024:
            self._admission.note_refusal("not-reading", self.address)
            ssh, self._ssh = self._ssh, None
            ssh.abort()

    def _turn_away(self) -> NoReturn:
        self._admission.note_refusal("private", self.address)
        line = PRIVATE
        if self._settings.members_only:
            line = NO_SUCH_CARD if RESUME_CODE.fullmatch(self._user_name) else MEMBERS_ONLY
        self._hang_up_with(Ending("private", line))

    def _hang_up_with(self, ending: Ending) -> NoReturn:
        self._ending = ending
        raise asyncssh.DisconnectError(asyncssh.DISC_BY_APPLICATION, ending.line)

    async def _on_roster(self, members: Members, fingerprint: str) -> bool:
        try:
            if await members.is_pupil(fingerprint):
                self._pupils.add(fingerprint)
        except Refused as trouble:
            self._hang_up_with(Ending("refused", trouble.message))
        return fingerprint in self._pupils

    async def _needs_key_beside(self, members: Members, code: str) -> bool:
        if await self._on_roster(members, card_key(code)):
            return False
        if members.keys is None:
            self._turn_away()
        return True

    async def _validate_pupils_key(self, members: Members, key: asyncssh.SSHKey) -> bool:
        acceptable = await self._on_roster(members, key.get_fingerprint())
        self._candidate = key if acceptable else None
        return acceptable

    # What follows is called by asyncssh. Channels that forward are refused by the base class.

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._ssh = cast(Protocol, conn)
        self._wire = Wire(self._ssh, HIGH_WATER)
        self._wire.on_flow = self._check_output
        if self._ending:
            conn.abort()
        self._expect_session()

    def connection_lost(self, exc: Exception | None) -> None:
        if isinstance(exc, Excess):
            self._admission.note_refusal("excess", self.address, error=exc.reason)
        elif exc and not isinstance(exc, OSError | asyncssh.ConnectionLost) and not self._ending:
            self._admission.note_refusal("protocol", self.address, error=type(exc).__name__)
        self._ssh = None
        self._cancel_deadline()
        self._closed.set()

    def begin_auth(self, username: str) -> bool | Awaitable[bool]:
        """Asking for authentication is what makes a client offer its keys."""
        self._candidate, self._user_name = None, username
        if RESUME_CODE.fullmatch(username):  # Unless the server is private, only a session looks it up.
            return self._allowed is not None and self._needs_key_beside(self._allowed, username)
        if username.lower() == GUEST_USER and self._allowed:
            self._turn_away()
        return username.lower() != GUEST_USER

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool | Awaitable[bool]:
        """Called before any signature is checked, so this proves nothing yet."""
        self._key_flags = self._ssh.key_flags if self._ssh else 0
        acceptable = self._allowed is None or self._allowed.allows(
            key.get_fingerprint(), self.address, self._key_flags
        )
        self._candidate = key if acceptable else None
        if self._allowed and self._allowed.has_roster and not (acceptable or RESUME_CODE.fullmatch(username)):
            return self._validate_pupils_key(self._allowed, key)
        return acceptable

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Lets a client without a key in as a guest, with no question asked."""
        self._candidate = None
        if self._allowed:
            self._turn_away()
        return True

    def password_auth_supported(self) -> bool:
        return self._allowed is None

    def validate_password(self, username: str, password: str) -> bool:
        """A client that knows no other way is a guest, whatever it types."""
        self._candidate = None
        return True

    def auth_completed(self) -> None:
        self._key, self._logged_in = self._candidate, True
        self._on_login(self)

    def session_requested(self) -> tuple[BoundedChannel, SshChannel]:
        self._channels = [channel for channel in self._channels if not channel.closed]
        try:
            self._admit_session()
        except Refused as refusal:
            self._admission.note_refusal(refusal.code, self.address)
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, refusal.message) from None
        self._had_session = True
        assert self._ssh
        bounded = BoundedChannel(self._ssh)
        self._channels.append(SshChannel(self._settings, self._wire, bounded, self._start_session))
        return bounded, self._channels[-1]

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
