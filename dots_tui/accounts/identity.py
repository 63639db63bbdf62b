"""Who a connection is: a key's owner, a guest with a code, or one of this machine's profiles."""

import re
import secrets
from collections.abc import Callable

from dots_tui.accounts.codes import code_hash
from dots_tui.accounts.names import clean_name, name_keys, needs_name, suggested_name, tidy_name
from dots_tui.accounts.profile import BROWSER, CODE, FIRST_LOCAL_NAME, Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused, quoted
from dots_tui.games.queries import Games
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

MAX_KEYS = 20

_NO_CODE = "none:"
"""How the resume hash begins of a guest who came by browser, and was given no code."""
_GUEST_NAME = re.compile(r"guest-\d+")


def existing(tx: Transaction, player_id: int) -> Profile:
    profile = Players(tx).get(player_id)
    if profile is None:
        raise Refused("no-profile", "This profile has been deleted.")
    return profile


def named(tx: Transaction, name: str) -> Profile | None:
    """Two players may have names from before those counted as alike, so the closest spelling wins."""
    name = tidy_name(name)
    owners = filter(None, map(Players(tx).get, Players(tx).name_owners(name_keys(name))))
    return min(
        owners, key=lambda one: (one.name != name, one.name.lower() != name.lower(), one.id), default=None
    )


def find_player(tx: Transaction, name: str) -> Profile:
    profile = named(tx, name)
    if profile is None:
        raise Refused("no-such-player", f"Nobody is called {quoted(name)}.")
    return profile


def check_not_banned(profile: Profile) -> None:
    if profile.ban:
        raise Refused("banned", profile.ban.told("This profile is banned from this server"))


def admit(tx: Transaction, profile: Profile) -> Profile:
    check_not_banned(profile)
    Players(tx).mark_seen(profile.id)
    return profile


def sign_in_with_key(tx: Transaction, fingerprint: str, on_new: Callable[[], None] = lambda: None) -> Profile:
    """`on_new` may refuse a new profile."""
    tx.lock(topics.IDENTITY)
    profile = Players(tx).with_key(fingerprint)
    if profile is None:
        on_new()
        if fingerprint.startswith(BROWSER):
            profile = _add_numbered(tx, "guest", _NO_CODE + secrets.token_hex(16))
        else:
            profile = _add_numbered(tx, "player")
        Players(tx).give_key(profile.id, fingerprint)
    return admit(tx, profile)


def sign_in_as_guest(tx: Transaction, resume_code: str, on_new: Callable[[], None] = lambda: None) -> Profile:
    tx.lock(topics.IDENTITY)
    hashed = code_hash(resume_code)
    if profile := Players(tx).with_resume_hash(hashed):
        return profile
    on_new()
    return _add_numbered(tx, "guest", hashed)


def sign_in_with_code(tx: Transaction, code: str) -> Profile:
    profile = Players(tx).with_resume_hash(code_hash(code))
    if profile is None:
        raise Refused("bad-code", "No guest has that code. Check it, or connect without it to start afresh.")
    Players(tx).keep_spare(code_hash(code))
    return admit(tx, profile)


def resumed_by(tx: Transaction, code: str) -> Profile:
    profile = Players(tx).with_resume_hash(code_hash(code))
    if profile is None:
        raise Refused("bad-code", "No guest has that code.")
    return profile


def resume_guest(tx: Transaction, player_id: int, code: str) -> Profile:
    tx.lock(topics.LOBBY)
    profile = resumed_by(tx, code)
    Players(tx).keep_spare(code_hash(code))
    if profile.id != player_id:
        check_not_in_live_game(tx, player_id)
    return admit(tx, profile)


def sign_in_locally(tx: Transaction, name: str | None = None) -> Profile:
    """The profile of that name, made if need be; without a name, whoever played last."""
    tx.lock(topics.IDENTITY)
    found = named(tx, name) if name is not None else next(iter(Players(tx).recently_seen(1)), None)
    if found is None:
        shown = clean_name(name) if name is not None else FIRST_LOCAL_NAME
        found = Players(tx).add(shown, name_keys(shown))
    return admit(tx, found)


def _add_numbered(tx: Transaction, prefix: str, resume_hash: str | None = None) -> Profile:
    lowest = 1000
    while True:
        name = f"{prefix}-{lowest + secrets.randbelow(9 * lowest)}"
        if not Players(tx).name_owners(name_keys(name)):
            return Players(tx).add(name, name_keys(name), resume_hash)
        lowest *= 10


def rename(tx: Transaction, player_id: int, typed: str, by_host: bool = False) -> str:
    name = tidy_name(typed)
    if name != existing(tx, player_id).name:
        tx.lock(topics.IDENTITY)
        if not by_host:
            check_not_locked(tx, player_id, "change it")
        keys = name_keys(clean_name(name))
        if Players(tx).name_owners(keys) - {player_id}:
            raise Refused(
                "name-taken", f"The name {name}, or one that looks like it, belongs to another player."
            )
        Players(tx).rename(player_id, name, keys)
        for topic in (topics.player(player_id), topics.HALL, topics.LOBBY):
            tx.notify(topic)
    _settle(tx, player_id, name)
    return name


def name_to_offer(tx: Transaction, profile: Profile, user_name: str) -> str:
    """A newcomer's SSH user name, if `rename` would take it."""
    name = suggested_name(user_name) if user_name and needs_name(profile) else ""
    return name if name and not Players(tx).name_owners(name_keys(name)) else ""


def check_not_locked(tx: Transaction, player_id: int, deed: str) -> None:
    if Players(tx).name_locked(player_id):
        raise locked_name(existing(tx, player_id).name, deed)


def locked_name(name: str, deed: str) -> Refused:
    return Refused("name-locked", f"Your name is locked as {name}, so only the host can {deed}.")


def _settle(tx: Transaction, player_id: int, name: str) -> None:
    """A guest with a browser and a name of their own is a guest no more."""
    if not _GUEST_NAME.fullmatch(name) and Players(tx).keys(player_id):
        make_permanent(tx, player_id)


def make_permanent(tx: Transaction, player_id: int) -> None:
    """A code that the guest holds stays good."""
    players = Players(tx)
    if hashed := players.resume_hash(player_id):
        if is_code(hashed):
            players.give_key(player_id, CODE + hashed)
        players.set_resume_hash(player_id, None)
        tx.notify(topics.player(player_id))


def is_code(resume_hash: str | None) -> bool:
    return resume_hash is not None and not resume_hash.startswith(_NO_CODE)


def held_code(tx: Transaction, player_id: int) -> str | None:
    """The hash of the resume code that a guest was given on arriving."""
    hashed = Players(tx).resume_hash(player_id)
    return hashed if is_code(hashed) else None


def too_many_keys() -> Refused:
    return Refused(
        "too-many-keys", f"That profile has {MAX_KEYS} keys, which is the limit. Remove one first."
    )


def lock_profile(tx: Transaction, player_id: int) -> None:
    for name in (topics.LOBBY, topics.player(player_id), topics.IDENTITY, topics.HALL):
        tx.lock(name)


def check_not_in_live_game(tx: Transaction, player_id: int) -> None:
    if Games(tx).playing([player_id]):
        raise Refused("in-live-game", "Finish or resign your live game first.")
