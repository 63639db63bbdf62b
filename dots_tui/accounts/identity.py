"""Who a connection is: a key's owner, a guest with a code, or one of this machine's profiles."""

import hashlib
import re
import secrets
from collections.abc import Callable, Iterable

from dots_tui.errors import Refused
from dots_tui.notation.lines import squeezed
from dots_tui.play import topics
from dots_tui.play.accounts.names import clean_name, name_keys, tidy_name
from dots_tui.play.accounts.profile import BROWSER, CODE, Key, Profile
from dots_tui.play.ports import Transaction
from dots_tui.play.records import MAX_CORRESPONDENCE_GAMES

FIRST_LOCAL_NAME = "Player"
LINK_CODE_SECONDS = 600
MAX_KEYS = 20
RESUME_CODE = re.compile(r"[0-9A-Za-z]{4}(?:-[0-9A-Za-z]{4}){4}")
CARD = CODE + "card:"
"""How the fingerprint begins of a pupil's resume code. Whoever has such a key is on the roster."""

_NO_CODE = "none:"
"""How the resume hash begins of a guest who came by browser, and was given no code."""
_GUEST_NAME = re.compile(r"guest-\d+")
_CODE_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32: no i, l, o or u.
_MISREAD = str.maketrans({"i": "1", "l": "1", "o": "0", "-": None})


def new_code(groups: int) -> str:
    """20 random bits a group."""
    return "-".join("".join(secrets.choice(_CODE_ALPHABET) for _ in range(4)) for _ in range(groups))


def tidy_code(typed: str) -> str:
    """A code as it was given out, however it was copied."""
    code = squeezed(typed).translate(_MISREAD)
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))


def code_hash(code: str) -> str:
    return hashlib.sha256(tidy_code(code).encode(errors="replace")).hexdigest()


def card_key(code: str) -> str:
    return CARD + code_hash(code)


def on_roster(keys: Iterable[Key]) -> bool:
    return any(key.fingerprint.startswith(CARD) for key in keys)


def existing(tx: Transaction, player_id: int) -> Profile:
    profile = tx.players.get(player_id)
    if profile is None:
        raise Refused("no-profile", "This profile has been deleted.")
    return profile


def named(tx: Transaction, name: str) -> Profile | None:
    """Two players may have names from before those counted as alike, so the closest spelling wins."""
    name = tidy_name(name)
    owners = filter(None, map(tx.players.get, tx.players.name_owners(name_keys(name))))
    return min(
        owners, key=lambda one: (one.name != name, one.name.lower() != name.lower(), one.id), default=None
    )


def admit(tx: Transaction, profile: Profile) -> Profile:
    if profile.banned:
        raise Refused("banned", "This profile is banned from this server.")
    tx.players.mark_seen(profile.id)
    return profile


def sign_in_with_key(tx: Transaction, fingerprint: str, on_new: Callable[[], None] = lambda: None) -> Profile:
    """`on_new` may refuse a new profile."""
    tx.lock(topics.IDENTITY)
    profile = tx.players.with_key(fingerprint)
    if profile is None:
        on_new()
        if fingerprint.startswith(BROWSER):
            profile = _add_numbered(tx, "guest", _NO_CODE + secrets.token_hex(16))
        else:
            profile = _add_numbered(tx, "player")
        tx.players.give_key(profile.id, fingerprint)
    return admit(tx, profile)


def sign_in_as_guest(tx: Transaction, resume_code: str, on_new: Callable[[], None] = lambda: None) -> Profile:
    tx.lock(topics.IDENTITY)
    hashed = code_hash(resume_code)
    if profile := tx.players.with_resume_hash(hashed):
        return profile
    on_new()
    return _add_numbered(tx, "guest", hashed)


def sign_in_with_code(tx: Transaction, code: str) -> Profile:
    profile = tx.players.with_resume_hash(code_hash(code))
    if profile is None:
        raise Refused("bad-code", "No guest has that code. Check it, or connect without it to start afresh.")
    return admit(tx, profile)


def resume_guest(tx: Transaction, player_id: int, code: str) -> Profile:
    tx.lock(topics.LOBBY)
    profile = tx.players.with_resume_hash(code_hash(code))
    if profile is None:
        raise Refused("bad-code", "No guest has that code.")
    if profile.id != player_id:
        check_not_in_live_game(tx, player_id)
    return admit(tx, profile)


def sign_in_locally(tx: Transaction, name: str | None = None) -> Profile:
    """The profile of that name, made if need be; without a name, whoever played last."""
    tx.lock(topics.IDENTITY)
    found = named(tx, name) if name is not None else next(iter(tx.players.recently_seen(1)), None)
    if found is None:
        shown = clean_name(name) if name is not None else FIRST_LOCAL_NAME
        found = tx.players.add(shown, name_keys(shown))
    return admit(tx, found)


def _add_numbered(tx: Transaction, prefix: str, resume_hash: str | None = None) -> Profile:
    lowest = 1000
    while True:
        name = f"{prefix}-{lowest + secrets.randbelow(9 * lowest)}"
        if not tx.players.name_owners(name_keys(name)):
            return tx.players.add(name, name_keys(name), resume_hash)
        lowest *= 10


def rename(tx: Transaction, player_id: int, typed: str, by_host: bool = False) -> str:
    name = tidy_name(typed)
    if name != existing(tx, player_id).name:
        tx.lock(topics.IDENTITY)
        if not by_host:
            _check_not_locked(tx, player_id, "change it")
        keys = name_keys(clean_name(name))
        if tx.players.name_owners(keys) - {player_id}:
            raise Refused(
                "name-taken", f"The name {name}, or one that looks like it, belongs to another player."
            )
        tx.players.rename(player_id, name, keys)
        for topic in (topics.player(player_id), topics.HALL, topics.LOBBY):
            tx.notify(topic)
    _settle(tx, player_id, name)
    return name


def _check_not_locked(tx: Transaction, player_id: int, deed: str) -> None:
    if tx.players.name_locked(player_id):
        name = existing(tx, player_id).name
        raise Refused("name-locked", f"Your name is locked as {name}, so only the host can {deed}.")


def _settle(tx: Transaction, player_id: int, name: str) -> None:
    """A guest with a browser and a name of their own is a guest no more. A code that they hold stays good."""
    if tx.players.resume_hash(player_id) and not _GUEST_NAME.fullmatch(name) and tx.players.keys(player_id):
        if hashed := held_code(tx, player_id):
            tx.players.give_key(player_id, CODE + hashed)
        tx.players.set_resume_hash(player_id, None)
        tx.notify(topics.player(player_id))


def held_code(tx: Transaction, player_id: int) -> str | None:
    """The hash of a guest's resume code, if they were ever given one."""
    hashed = tx.players.resume_hash(player_id)
    return None if hashed is None or hashed.startswith(_NO_CODE) else hashed


def link_key(tx: Transaction, player_id: int, fingerprint: str, code: str) -> Profile:
    """Moves a key to the profile that gave out the code. A profile left with no key goes along with it."""
    lock_profile(tx, player_id)
    target = tx.players.spend_link_code(code_hash(code))
    if target is None:
        raise Refused("bad-code", "That link code is wrong, used or expired. Ask for a new one.")
    if target.id == player_id:
        raise Refused(
            "already-linked", "This key already belongs to that profile. Spend the code from the other key."
        )
    if len(tx.players.keys(target.id)) >= MAX_KEYS:
        raise too_many_keys()
    admit(tx, target)
    tx.players.give_key(target.id, fingerprint)
    tx.players.set_resume_hash(target.id, None)
    check_not_in_live_game(tx, player_id)
    if not tx.players.keys(player_id):
        absorb(tx, player_id, target.id)
    tx.notify(topics.player(player_id))
    tx.notify(topics.player(target.id))
    return existing(tx, target.id)


def too_many_keys() -> Refused:
    return Refused(
        "too-many-keys", f"That profile has {MAX_KEYS} keys, which is the limit. Remove one first."
    )


def absorb(tx: Transaction, player_id: int, into_id: int) -> None:
    _check_not_locked(tx, player_id, "do away with this profile")
    match = tx.games.current(player_id, "streak")
    if match and match.run and match.streak > match.run.saved_streak:
        raise Refused(
            "unsaved-streak", f"You have an unsaved streak of {match.streak} here. Save or reset it first."
        )
    by_days = tx.games.correspondence(player_id)
    if any(into_id in record.player_ids for record in by_days):
        raise Refused("in-live-game", "These two profiles are playing each other. Finish that game first.")
    if len(by_days) + len(tx.games.correspondence(into_id)) > MAX_CORRESPONDENCE_GAMES:
        raise Refused(
            "too-many-games",
            f"Together they would have over {MAX_CORRESPONDENCE_GAMES} correspondence games.",
        )
    tx.players.merge(player_id, into_id)
    tx.notify(topics.inbox(into_id))


def delete_profile(tx: Transaction, player_id: int) -> None:
    lock_profile(tx, player_id)
    _check_not_locked(tx, player_id, "delete this profile")
    check_not_in_live_game(tx, player_id)
    if tx.games.correspondence(player_id):
        raise Refused("in-live-game", "Finish or resign your correspondence games first.")
    tx.players.delete(player_id)
    tx.notify(topics.player(player_id))


def lock_profile(tx: Transaction, player_id: int) -> None:
    for name in (topics.LOBBY, topics.player(player_id), topics.IDENTITY, topics.HALL):
        tx.lock(name)


def check_not_in_live_game(tx: Transaction, player_id: int) -> None:
    if tx.games.playing([player_id]):
        raise Refused("in-live-game", "Finish or resign your live game first.")
