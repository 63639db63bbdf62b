"""A browser is one of its player's keys, known by the hash of its cookie."""

import hashlib

from dots_tui.errors import Refused
from dots_tui.play import topics
from dots_tui.play.accounts import identity
from dots_tui.play.accounts.profile import BROWSER, CODE, Profile
from dots_tui.play.ports import Transaction


def fingerprint_of(cookie: str) -> str:
    return BROWSER + hashlib.sha256(cookie.encode(errors="replace")).hexdigest()


def owner_of(tx: Transaction, code: str) -> tuple[Profile, bool]:
    """Whose code it is, and whether it is a link code and not a resume code. Asking does not spend it."""
    hashed = identity.code_hash(code)
    if profile := tx.players.with_link_code(hashed):
        return profile, True
    if profile := tx.players.with_resume_hash(hashed):
        return profile, False
    raise Refused("bad-code", "That code is wrong, used or expired.")


def is_only_way_in(tx: Transaction, player_id: int) -> bool:
    """For a profile that has a browser: whether nothing else opens it."""
    return len(tx.players.keys(player_id)) == 1 and not identity.held_code(tx, player_id)


def join(tx: Transaction, code: str, old: str | None, new: str) -> Profile:
    """Signs a browser in by a code, and changes its fingerprint from `old` to `new`.

    As with a key, a link code takes along a profile that nothing else opens.
    """
    left = tx.players.with_key(old) if old else None
    identity.lock_profile(tx, left.id if left else 0)
    target, linked = owner_of(tx, code)
    identity.admit(tx, target)
    if linked:
        tx.players.spend_link_code(identity.code_hash(code))
    if old and left:
        if left.id != target.id:
            identity.check_not_in_live_game(tx, left.id)
            if linked and is_only_way_in(tx, left.id):
                identity.absorb(tx, identity.admit(tx, left).id, target.id)
        tx.players.remove_key(old)
        tx.notify(topics.player(left.id))
    _make_room(tx, target.id)
    tx.players.give_key(target.id, new)
    tx.notify(topics.player(target.id))
    return target


def _make_room(tx: Transaction, player_id: int) -> None:
    """Browsers that forget their cookies would use up a profile's keys, so the oldest gives way."""
    keys = [key.fingerprint for key in tx.players.keys(player_id)]
    if len(keys) >= identity.MAX_KEYS:
        oldest = next((key for key in keys if key.startswith(BROWSER)), None)
        if oldest is None:
            raise identity.too_many_keys()
        tx.players.remove_key(oldest)


def sign_out(tx: Transaction, player_id: int, fingerprint: str, resume_code: str | None) -> None:
    """The code, if there is one, opens the profile from now on."""
    identity.lock_profile(tx, player_id)
    tx.players.remove_key(fingerprint)
    if resume_code and identity.existing(tx, player_id).guest:
        tx.players.set_resume_hash(player_id, identity.code_hash(resume_code))
    elif resume_code:
        tx.players.give_key(player_id, CODE + identity.code_hash(resume_code))
