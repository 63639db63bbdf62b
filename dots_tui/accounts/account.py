"""One connection's player: their profile, kept current, and what they can do to it."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal, NamedTuple, TypeVar, get_args

from dots_tui.accounts import browsers, codes, identity, ways_back
from dots_tui.accounts.names import needs_name
from dots_tui.accounts.profile import BROWSER, CODE, FIRST_LOCAL_NAME, Key, Profile, Settings
from dots_tui.accounts.queries import Players
from dots_tui.accounts.ways_back import WayBack
from dots_tui.backend import Backend
from dots_tui.errors import Refused
from dots_tui.listeners import Listeners, Stop
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

MAX_LOCAL_PROFILES = 100
MEMBERS_ONLY = "This server is private, for members only. Use the code on your card, or ask the host for one."
SIGNED_OUT = "You are signed out."
RESTORED = "The host has restored the server from a backup. Connect again."

AccountAction = Literal[
    "rename", "delete", "switch", "resume", "keys", "link", "link_code", "resume_code", "sign_out"
]


class _Stored(NamedTuple):
    profile: Profile
    keys: list[Key]
    guest_hash: str | None
    name_locked: bool


def _read_profile(player_id: int, tx: Transaction) -> _Stored | str:
    """The profile, or why there is none."""
    players = Players(tx)
    profile = players.get(player_id)
    if profile is None and players.replaced(player_id):
        return RESTORED
    if profile is None:
        return "This profile has been deleted."
    guest_hash = players.resume_hash(player_id) if profile.guest else None
    return _Stored(profile, players.keys(player_id), guest_hash, players.name_locked(player_id))


def _as_keys(code: str | None) -> set[str]:
    return {CODE + codes.code_hash(code), codes.card_key(code)} if code else set()


class Account:
    def __init__(
        self, backend: Backend, *, local: bool, key: str | None = None, preview: Profile | None = None
    ) -> None:
        """`key` is a proven key's fingerprint. `preview` is shown until `sign_in` has read the database."""
        self._backend = backend
        self.local, self.key = local, key
        self.in_browser = bool(key and key.startswith(BROWSER))
        self.address = ""
        """Where a visitor to a server comes from."""
        self._user_name = ""
        """What they gave to `ssh`, unless it was a code."""
        self._free_name = ""
        self.profile = preview or Profile(0, FIRST_LOCAL_NAME)
        self.resume_code = None if local or key else codes.new_code(5)
        self._code_keys = _as_keys(self.resume_code)
        """The code that this connection came by, as a key: a pupil's is one, and so is a former guest's."""
        self.cookie = secrets.token_urlsafe()
        """A browser's, from which its resume code is made. For an SSH key, any secret does."""
        self._fingerprints: set[str] = set()
        self.lasting = True
        """False in a browser that is signed in only until it closes."""
        self.only_key = False
        """Whether nothing but this connection's key opens the profile."""
        self.private = False
        """Whether the server is, so that only a pupil's code gets in."""
        self.name_locked = False
        self.roster_only = False
        """Whether it was let in as a pupil, and so must stay one."""
        self.changes: Listeners[Profile] = Listeners()
        """Hears every change of name or settings, and a change of `id` when this becomes another player."""
        self.endings: Listeners[str] = Listeners()
        """Hears why this connection must end: the profile was banned or deleted."""
        self._stop: Stop | None = None
        self._switching = asyncio.Lock()
        self._ending: str | None = None

    @property
    def actions(self) -> frozenset[AccountAction]:
        return frozenset(action for action in get_args(AccountAction) if not self._refusal(action))

    def check(self, action: AccountAction) -> None:
        if refusal := self._refusal(action):
            raise refusal

    def _refusal(self, action: AccountAction) -> Refused | None:
        match action:
            case "rename" | "delete":  # Their transactions look again.
                return (
                    identity.locked_name(self.profile.name, f"{action} this profile")
                    if self.name_locked
                    else None
                )
            case "switch" if not self.local:
                return Refused("local-only", "On a server, your key or guest code says who you are.")
            case "switch":
                return None
            case _ if self.local:
                return Refused("server-only", "Keys and codes are only used on a server.")
            case "resume" if self.key:
                return Refused("not-guest", "Your key already says who you are. Codes are for guests.")
            case "link" if not self.key:
                return Refused("no-key", "You connected without a key, so there is none to link.")
            case "resume_code" if not self.in_browser or self.private or self._on_roster:
                return Refused("no-key", "Your key or your card is your way back.")
            case "sign_out" if not self.in_browser:
                return Refused("no-key", "Only a browser can sign out.")
        return None

    @property
    def _on_roster(self) -> bool:
        return any(fingerprint.startswith(codes.CARD) for fingerprint in self._fingerprints)

    async def sign_in(self) -> int:
        """The player's id. Only the first call reads the database."""

        def find(tx: Transaction) -> Profile:
            on_new = partial(self._backend.quota.add_profile, self.address)
            if self.key:
                profile = identity.sign_in_with_key(tx, self.key, on_new)
                self._store_spare(tx)
                return profile
            if self.resume_code:
                return identity.sign_in_as_guest(tx, self.resume_code, on_new)
            return identity.sign_in_locally(tx)

        def arrive(tx: Transaction) -> tuple[int, str]:
            profile = find(tx)
            return profile.id, identity.name_to_offer(tx, profile, self._user_name)

        async with self._switch():
            if self._stop is None:
                player_id, self._free_name = await self._backend.database.write(arrive)
                await self._follow(player_id)
        return self.profile.id

    @property
    def offered_name(self) -> str:
        """The SSH user name, until the player has taken a name or declined to."""
        return self._free_name if needs_name(self.profile) and not self.name_locked else ""

    def _store_spare(self, tx: Transaction) -> None:
        if self.key and self.in_browser:
            ways_back.spare_code(tx, self.key, self.cookie)

    async def arrive_as(self, user_name: str) -> None:
        """Comes before `sign_in`. A resume code as the user name says who this is, whatever the key."""
        if not codes.RESUME_CODE.fullmatch(user_name):
            self._user_name = user_name
            return
        profile = await self._backend.database.write(lambda tx: identity.sign_in_with_code(tx, user_name))
        self.key, self.resume_code, self._code_keys = None, codes.tidy_code(user_name), _as_keys(user_name)
        async with self._switch():
            await self._follow(profile.id)

    def close(self) -> None:
        self.changes.clear()
        self.endings.clear()
        if self._stop:
            self._stop()

    async def rename(self, name: str) -> None:
        await self.change(lambda tx, player_id: identity.rename(tx, player_id, name))

    async def set_settings(self, settings: Settings) -> None:
        await self.change(lambda tx, player_id: Players(tx).set_settings(player_id, settings))

    async def profiles(self) -> list[Profile]:
        self.check("switch")
        await self.sign_in()
        return await self._backend.database.read(lambda tx: Players(tx).recently_seen(MAX_LOCAL_PROFILES))

    async def switch(self, name: str) -> None:
        """Becomes this machine's profile of that name, which is made if need be."""
        self.check("switch")
        await self.become(lambda tx: identity.sign_in_locally(tx, name))

    async def resume(self, code: str) -> None:
        self.check("resume")
        player_id = await self.sign_in()
        await self.become(lambda tx: identity.resume_guest(tx, player_id, code))
        self.resume_code = codes.tidy_code(code) if self.profile.guest else None
        self._code_keys = _as_keys(code)

    async def keys(self) -> list[Key]:
        self.check("keys")
        return await self.read(lambda tx, player_id: Players(tx).keys(player_id))

    async def remove_key(self, fingerprint: str) -> None:
        def remove(tx: Transaction, player_id: int) -> None:
            tx.lock(topics.IDENTITY)
            mine = {key.fingerprint: key for key in Players(tx).keys(player_id)}
            if fingerprint not in mine:
                raise Refused("no-such-key", "Your profile has no such key.")
            if fingerprint in (self.key, *self._code_keys):
                raise Refused("key-in-use", "You are connected with that key. Remove it from another one.")
            if fingerprint.startswith(codes.CARD):
                raise Refused("key-in-use", "That is the code on your card. Only the host can change it.")
            Players(tx).remove_key(fingerprint)
            if mine[fingerprint].is_code:
                Players(tx).end_spares(player_id, only=fingerprint.removeprefix(CODE))
            here = mine.get(self.key or "")
            brief = here and not here.lasting and not self.private  # There, no code would help.
            if brief and mine[fingerprint].lasting and not ways_back.exists(tx, player_id):
                raise Refused(
                    "key-in-use",
                    "Once this browser closes, you would have no way back. Get a resume code first.",
                )

        self.check("keys")
        await self.change(remove)

    async def link_code(self) -> str:
        """A short-lived, single-use code, with which another key can join this profile."""
        self.check("link_code")
        code = codes.new_code(3)

        def store(tx: Transaction, player_id: int) -> None:
            Players(tx).set_link_code(player_id, codes.code_hash(code), tx.now + codes.LINK_CODE_SECONDS)

        await self.change(store)
        return code

    async def new_resume_code(self) -> str:
        """The same one for this browser every time, unless it is removed."""
        self.check("resume_code")
        player_id = await self.sign_in()
        return await self._backend.database.write(
            lambda tx: ways_back.give_code(tx, player_id, self.key or "", self.cookie)
        )

    async def way_back(self) -> WayBack:
        """For a player who is about to leave this profile. A code in it is good even if they then stay."""
        player_id, key = await self.sign_in(), self.key
        if self.resume_code:
            return WayBack.by_code(self.profile.name, self.resume_code)
        if key is None:
            return WayBack.by(self.profile.name, ways_back.SIGNED_IN_WITH)
        return await self._backend.database.write(
            lambda tx: ways_back.on_leaving(tx, player_id, key, self.cookie, self.private)
        )

    async def sign_out(self) -> None:
        self.check("sign_out")
        await self.change(lambda tx, player_id: browsers.sign_out(tx, player_id, self.key or ""))

    async def read(self, find: Callable[[Transaction, int], T]) -> T:
        player_id = await self.sign_in()
        return await self._backend.database.read(lambda tx: find(tx, player_id))

    async def change(self, change: Callable[[Transaction, int], object]) -> None:
        player_id = await self.sign_in()

        def work(tx: Transaction) -> None:
            identity.existing(tx, player_id)
            change(tx, player_id)
            tx.notify(topics.player(player_id))

        await self._backend.database.write(work)
        await self._backend.feeds.caught_up(topics.player(player_id))

    async def become(self, find: Callable[[Transaction], Profile]) -> None:
        await self.sign_in()

        def find_member(tx: Transaction) -> Profile:
            profile = find(tx)
            self.check_member(tx, profile.id)
            self._store_spare(tx)
            return profile

        async with self._switch():
            await self._follow((await self._backend.database.write(find_member)).id)

    def check_member(self, tx: Transaction, player_id: int) -> None:
        if self.roster_only and not codes.on_roster(Players(tx).keys(player_id)):
            raise Refused("private", MEMBERS_ONLY)

    async def _follow(self, player_id: int) -> None:
        stop = await self._backend.feeds.follow(
            topics.player(player_id), partial(_read_profile, player_id), self._heard
        )
        if self._stop:
            self._stop()
        self._stop = stop

    @asynccontextmanager
    async def _switch(self) -> AsyncIterator[None]:
        """The profile being left may well vanish, so an ending counts only if the connection stays on it."""
        try:
            async with self._switching:
                yield
        finally:
            self._tell_ending()

    def _heard(self, stored: _Stored | str) -> None:
        self._ending = stored if isinstance(stored, str) else self._why_shut_out(stored)
        if not (self._ending or isinstance(stored, str)):
            self.profile, self.name_locked = stored.profile, stored.name_locked
            self.resume_code = self.resume_code if self.profile.guest else None
            self.lasting = all(key.lasting for key in stored.keys if key.fingerprint == self.key)
            self.only_key = len(stored.keys) == 1 and not identity.is_code(stored.guest_hash)
            self.changes.tell(self.profile)
        self._tell_ending()

    def _why_shut_out(self, stored: _Stored) -> str | None:
        before, self._fingerprints = self._fingerprints, {key.fingerprint for key in stored.keys}
        if stored.profile.ban:
            return stored.profile.ban.told("You are banned from this server")
        if self.key and self.key not in self._fingerprints:
            return SIGNED_OUT if self.in_browser else "This key has been removed from its profile."
        if self.roster_only and not codes.on_roster(stored.keys):
            return MEMBERS_ONLY
        if stored.profile.id != self.profile.id:
            return None
        if self._code_keys & (before - self._fingerprints):
            return "This code has been removed from its profile."
        if self.resume_code and not self._code_keys & {*self._fingerprints, f"{CODE}{stored.guest_hash}"}:
            return "The host has given this profile a new code."
        return None

    def _tell_ending(self) -> None:
        if self._ending and not self._switching.locked():
            ending, self._ending = self._ending, None
            self.endings.tell(ending)
