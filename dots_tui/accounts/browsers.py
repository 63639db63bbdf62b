"""A browser is one of its player's keys, known by the hash of its cookie."""

import hashlib
from dataclasses import dataclass

from dots_tui.accounts import codes, identity
from dots_tui.accounts.profile import BROWSER, CODE, Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.storage.transaction import Transaction


@dataclass(frozen=True)
class Choice:
    """What signing in with a code would do to a browser."""

    target: Profile
    linked: bool
    vouching_keys: list[str]
    """On whose strength a private server may admit it. A resume code gets no help from its profile's other keys."""
    replaced: Profile | None
    only_way_in: bool
    """To the profile that would be replaced."""


def fingerprint_of(cookie: str) -> str:
    return BROWSER + hashlib.sha256(cookie.encode(errors="replace")).hexdigest()


def keys_beside(fingerprint: str | None, tx: Transaction, unless_banned: bool = False) -> list[str]:
    """All the keys of this browser's profile."""
    profile = Players(tx).with_key(fingerprint) if fingerprint else None
    if profile is None or (unless_banned and profile.banned):
        return []
    return [key.fingerprint for key in Players(tx).keys(profile.id)]


def choice_of(tx: Transaction, code: str, fingerprint: str | None) -> Choice:
    target, linked = owner_of(tx, code)
    keys = [key.fingerprint for key in Players(tx).keys(target.id)]
    vouching = [key for key in keys if linked or key == codes.card_key(code)]
    present = Players(tx).with_key(fingerprint) if fingerprint else None
    if present is None or present.id == target.id:
        return Choice(target, linked, vouching, None, False)
    return Choice(target, linked, vouching, present, is_only_way_in(tx, present.id))


def owner_of(tx: Transaction, code: str) -> tuple[Profile, bool]:
    """Whose code it is, and whether it is a link code and not a resume code. Asking does not spend it."""
    hashed = codes.code_hash(code)
    if profile := Players(tx).with_link_code(hashed):
        return profile, True
    if profile := Players(tx).with_resume_hash(hashed):
        return profile, False
    raise Refused("bad-code", "That code is wrong, used or expired.")


def is_only_way_in(tx: Transaction, player_id: int) -> bool:
    """For a profile that has a browser: whether nothing else opens it."""
    return len(Players(tx).keys(player_id)) == 1 and not identity.held_code(tx, player_id)


def make_room(tx: Transaction, player_id: int) -> None:
    """Browsers that forget their cookies would use up a profile's keys, so the oldest gives way."""
    keys = [key.fingerprint for key in Players(tx).keys(player_id)]
    if len(keys) >= identity.MAX_KEYS:
        oldest = next((key for key in keys if key.startswith(BROWSER)), None)
        if oldest is None:
            raise identity.too_many_keys()
        Players(tx).remove_key(oldest)


def sign_out(tx: Transaction, player_id: int, fingerprint: str, resume_code: str | None) -> None:
    """The code, if there is one, opens the profile from now on."""
    identity.lock_profile(tx, player_id)
    if not resume_code and is_only_way_in(tx, player_id):
        raise Refused(
            "key-in-use", "Only this browser opens your profile now. Sign out again, to get a code."
        )
    Players(tx).remove_key(fingerprint)
    if resume_code and identity.existing(tx, player_id).guest:
        Players(tx).set_resume_hash(player_id, codes.code_hash(resume_code))
    elif resume_code:
        Players(tx).give_key(player_id, CODE + codes.code_hash(resume_code))
