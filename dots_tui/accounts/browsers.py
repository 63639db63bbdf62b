"""A browser is one of its player's keys, known by the hash of its cookie."""

import hashlib

from dots_tui.accounts import identity, ways_back
from dots_tui.accounts.profile import BROWSER
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.storage.transaction import Transaction


def fingerprint_of(cookie: str) -> str:
    return BROWSER + hashlib.sha256(cookie.encode(errors="replace")).hexdigest()


def keys_beside(fingerprint: str | None, tx: Transaction, unless_banned: bool = False) -> list[str]:
    """All the keys of this browser's profile."""
    profile = Players(tx).with_key(fingerprint) if fingerprint else None
    if profile is None:
        return []
    if unless_banned:
        identity.check_not_banned(profile)
    return [key.fingerprint for key in Players(tx).keys(profile.id)]


def make_room(tx: Transaction, player_id: int) -> None:
    """Browsers that forget their cookies would use up a profile's keys, so one gives way.

    It is the oldest of those that were not to stay signed in, or else the oldest of all.
    """
    keys = [key for key in Players(tx).keys(player_id) if not key.is_code]
    if len(keys) >= identity.MAX_KEYS:
        oldest = min((key for key in keys if key.is_browser), key=lambda key: key.lasting, default=None)
        if oldest is None:
            raise identity.too_many_keys()
        Players(tx).remove_key(oldest.fingerprint)


def sign_out(tx: Transaction, player_id: int, fingerprint: str) -> None:
    identity.lock_profile(tx, player_id)
    if not ways_back.exists(tx, player_id):
        raise Refused("key-in-use", "You have no way back to this profile. Sign out again, to get a code.")
    if (owner := Players(tx).with_key(fingerprint)) and owner.id == player_id:
        Players(tx).remove_key(fingerprint)
