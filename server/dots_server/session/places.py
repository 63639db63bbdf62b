"""Everyone who is connected to this process, by any door, and who must leave."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from dots_server.session.admission import Address, Admission, household_of
from dots_server.session.channel import Ending
from dots_server.session.members import AllowedKeys, Members
from dots_server.settings import Network, Settings
from dots_tui.accounts.bans import Ban
from dots_tui.listeners import background
from dots_tui.storage import Database

PRIVATE = "This server is private. Ask its host to allow your SSH key."
KEY_CHECK_SECONDS = 1
SHUTDOWN = Ending("shutdown", "The server is shutting down. Your game is saved; connect again in a moment.")
GAVE_WAY = Ending("gave-way", "The server is full, so your place went to a player. Connect again later.")
NOW_PRIVATE = Ending("private", "This server is now for members only. If you are one, connect again.")
LOGIN_SECONDS = 0.012
"""What a key exchange and a login cost, in tasks of asyncssh's that cannot be timed."""


class Occupant(Protocol):
    address: Address

    @property
    def unwelcome(self) -> bool:
        """Whether the server is private, and no key of theirs is allowed."""

    @property
    def leaving(self) -> bool: ...
    @property
    def has_place(self) -> bool: ...

    @property
    def stalled(self) -> bool:
        """Whether they have been without a session for a while."""

    @property
    def waiting_since(self) -> float | None:
        """The time of their last input, if they have a place and do nothing but wait or watch."""

    @property
    def kept_since(self) -> float | None:
        """When their connection dropped, if their session is being kept for them."""

    def end(self, ending: Ending) -> None: ...


class Places:
    def __init__(self, settings: Settings, database: Database | None = None) -> None:
        """`database` has the roster, and the shares."""
        self._settings, self._database = settings, database
        self.admission = Admission(settings, self._spare_places, self._kept_places)
        self.members = Members(settings, database) if settings.allowed_keys or settings.members_only else None
        self._occupants: set[Occupant] = set()
        self._following: asyncio.Task[None] | None = None
        self._closed = False

    def __iter__(self) -> Iterator[Occupant]:
        return iter(self._occupants)

    async def turn_to_log_in(self) -> None:
        """A crowd that logged in all at once would make each step of everyone's lines wait for a step of each."""
        if self._database:
            await self._database.turn(LOGIN_SECONDS)

    def open(self) -> None:
        if self.members and self.members.keys:
            self._following = background(self._follow_allowed_keys(self.members.keys))

    def close(self) -> None:
        self._closed = True
        if self._following:
            self._following.cancel()
        for occupant in self._occupants:
            occupant.end(SHUTDOWN)

    @contextmanager
    def held_by(self, occupant: Occupant) -> Iterator[None]:
        self._drop_stalled()
        self._occupants.add(occupant)
        if self._closed:
            occupant.end(SHUTDOWN)
        try:
            yield
        finally:
            self._occupants.discard(occupant)

    def set_bans(self, bans: dict[Network, Ban]) -> None:
        self.admission.bans = bans
        for occupant in self._occupants:
            if why := self.admission.why_banned(occupant.address):
                occupant.end(Ending("banned", why))

    def admit_only(self, members: Members) -> None:
        """Those who came while it was open were never asked who they are."""
        self.members = members
        for occupant in self._occupants:
            occupant.end(NOW_PRIVATE)

    def _waiting(self) -> dict[Occupant, float]:
        return {one: since for one in self._occupants if (since := one.waiting_since) is not None}

    def _spare_places(self) -> int:
        return sum(
            bool(one.leaving or one.stalled or one.kept_since or one.waiting_since) for one in self._occupants
        )

    def _neighbours(self, address: Address) -> list[Occupant]:
        own = household_of(address)
        return [one for one in self._occupants if household_of(one.address) == own]

    def _kept_places(self, address: Address) -> int:
        return sum(one.kept_since is not None for one in self._neighbours(address))

    def _end_a_kept_session(self, among: Iterable[Occupant]) -> bool:
        kept = {one: since for one in among if (since := one.kept_since) and not one.leaving}
        if kept:
            self._first_to_go(kept).end(GAVE_WAY)
        return bool(kept)

    def _first_to_go(self, since: dict[Occupant, float]) -> Occupant:
        return min(since, key=lambda one: (-self.admission.places_of(one.address), since[one]))

    def _drop_stalled(self) -> None:
        """Anyone can open connections and say nothing, so those cannot keep a newcomer out."""
        if sum(not one.leaving for one in self._occupants) >= self._settings.max_connections:
            stalled = [one for one in self._occupants if one.stalled]
            if stalled:
                max(stalled, key=lambda one: self.admission.places_of(one.address)).end(GAVE_WAY)

    def make_room(self, newcomer: Occupant) -> None:
        """Not before its login, so that neither a port scan nor a stranger to a private server costs a place."""
        settings, places = self._settings, self.admission.places_of(newcomer.address)
        if places > settings.max_per_address:
            neighbours = self._neighbours(newcomer.address)
            if places - sum(one.leaving for one in neighbours) > settings.max_per_address:
                self._end_a_kept_session(neighbours)
        if sum(one.has_place for one in self._occupants) <= settings.max_connections:
            return
        if self._end_a_kept_session(self._occupants):
            return
        if waiting := self._waiting():
            self._first_to_go(waiting).end(GAVE_WAY)
        else:
            full = self.admission.full()
            self.admission.note_refusal(full.code, newcomer.address)
            newcomer.end(Ending("refused", full.message))

    async def _follow_allowed_keys(self, allowed: AllowedKeys) -> None:
        while True:
            await asyncio.sleep(KEY_CHECK_SECONDS)
            # A file that is empty for a moment, as an editor saves it, must not throw everyone out.
            if await asyncio.to_thread(allowed.reload):
                await asyncio.sleep(KEY_CHECK_SECONDS)
                await asyncio.to_thread(allowed.reload)
                for occupant in self._occupants:
                    if occupant.unwelcome:
                        occupant.end(Ending("private", PRIVATE))
