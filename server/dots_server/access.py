"""A roster makes a server private, because it holds children's full names. Only `--open` says otherwise."""

from contextlib import AsyncExitStack, suppress

import structlog

from dots_server.session.members import Members
from dots_server.session.places import Places
from dots_server.settings import Settings
from dots_tui.accounts.roster import ROSTER
from dots_tui.backend import Backend
from dots_tui.errors import Refused, Unavailable
from dots_tui.online.queries.open_servers import OpenServers
from dots_tui.storage.transaction import Transaction

log = structlog.get_logger(__name__)


def check_access(settings: Settings) -> None:
    if settings.open and (settings.members_only or settings.allowed_keys):
        other = "--members-only" if settings.members_only else "--allowed-keys"
        raise Refused(
            "bad-option", f"--open contradicts {other}. Leave one out, here or in the DOTS_ variables."
        )


async def guard_roster(
    settings: Settings, backend: Backend, places: Places, process_id: str, running: AsyncExitStack
) -> Settings:
    """Closes the server to strangers, now or when a roster arrives. Returns the settings that it starts with."""
    if places.members:
        return settings
    database, kept_open = backend.database, settings.open
    closed = settings.model_copy(update={"members_only": True})

    def begin(tx: Transaction) -> bool:
        if may_open := kept_open or not OpenServers(tx).has_roster():
            OpenServers(tx).add(process_id, kept_open)
        return may_open

    def read(tx: Transaction) -> tuple[bool, bool]:
        return OpenServers(tx).has_roster(), OpenServers(tx).is_kept_open(process_id)

    def follow(facts: tuple[bool, bool]) -> None:
        nonlocal kept_open
        has_roster, kept_open = facts[0], kept_open or facts[1]
        if has_roster and not kept_open and not places.members:
            places.admit_only(Members(closed, database))
            log.warning("members only", reason="roster")

    async def end() -> None:
        with suppress(Unavailable):
            await database.write(lambda tx: OpenServers(tx).remove(process_id))

    if not await database.write(begin):
        places.admit_only(Members(closed, database))
        return closed
    running.push_async_callback(end)
    running.callback(await backend.feeds.follow(ROSTER, read, follow))
    return settings


def who_gets_in(settings: Settings, has_roster: bool) -> str | None:
    """A line for the host, unless the server is open and has no roster."""
    if settings.members_only and settings.allowed_keys:
        return "members only: just the roster and the allowed keys can get in"
    if settings.members_only:
        return "members only: just the roster can get in. For anyone, run with --open"
    if settings.allowed_keys:
        advice = ". For the roster too, add --members-only" if has_roster else ""
        return f"private: just the allowed keys can get in{advice}"
    return "open: anyone can get in, and see the roster's names" if has_roster else None
