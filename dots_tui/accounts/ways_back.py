"""How a player opens their profile again. Another browser never counts: it may have been cleared since."""

import secrets
from dataclasses import replace
from typing import NamedTuple

from dots_tui.accounts import codes, identity
from dots_tui.accounts.profile import BROWSER, CODE
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

MAX_CODES = 20
SIGNED_IN_WITH = "the code that you signed in with"


class WayBack(NamedTuple):
    words: str
    code: str = ""
    """What the words end in, if they hand one over."""

    @classmethod
    def by(cls, name: str, means: str) -> "WayBack":
        return cls(f"To be {name} again, use {means}.")

    @classmethod
    def by_code(cls, name: str, code: str) -> "WayBack":
        return cls(f"To be {name} again, you will need this code. Write it down:", code)


def exists(tx: Transaction, player_id: int, without: str = "") -> bool:
    keys = [key for key in Players(tx).keys(player_id) if key.fingerprint != without]
    return any(not key.is_browser for key in keys) or identity.held_code(tx, player_id) is not None


def known_means(tx: Transaction, player_id: int, fingerprint: str, private: bool) -> str | None:
    """What spares whoever gives up this key a new code. An earlier code may never have been written down."""
    players = Players(tx)
    keys = players.keys(player_id)
    came_by = next((key.came_by for key in keys if key.fingerprint == fingerprint), None)
    by_ssh = any(key.is_ssh and key.fingerprint != fingerprint for key in keys)
    if codes.on_roster(keys):
        return "the code on your card"
    if came_by and players.with_resume_hash(came_by):
        return SIGNED_IN_WITH
    if by_ssh and not fingerprint.startswith(BROWSER):
        return "your other key"
    if by_ssh and private:  # A resume code would not get in.
        return "a link code from Profile over SSH"
    return None


def spare_code(tx: Transaction, fingerprint: str, cookie: str) -> str:
    """A browser's resume code. Its hash is stored long before it is shown, so that older backups know it too."""
    players = Players(tx)
    key, owner = players.key(fingerprint), players.with_key(fingerprint)
    if key is None or owner is None:
        raise Refused("no-key", "You are signed out.")
    code = codes.derived_code(salt := key.salt or secrets.token_hex(16), cookie)
    if key.spare != (hashed := codes.code_hash(code)):
        players.put_key(owner.id, replace(key, salt=salt, spare=hashed))
    return code


def give_code(tx: Transaction, player_id: int, fingerprint: str, cookie: str) -> str:
    """It is good from now on, whatever becomes of the browser."""
    for name in (topics.player(player_id), topics.IDENTITY):
        tx.lock(name)
    players, code = Players(tx), spare_code(tx, fingerprint, cookie)
    held = {key.fingerprint for key in players.keys(player_id) if key.is_code}
    if len(held | {CODE + codes.code_hash(code)}) > MAX_CODES:
        raise Refused("too-many-keys", f"You have {MAX_CODES} resume codes. For a new one, remove one first.")
    players.keep_spare(codes.code_hash(code))
    return code


def on_leaving(tx: Transaction, player_id: int, fingerprint: str, cookie: str, private: bool) -> WayBack:
    """It never refuses for want of room: anyone must be able to leave a shared computer."""
    name = identity.existing(tx, player_id).name
    if means := known_means(tx, player_id, fingerprint, private):
        return WayBack.by(name, means)
    try:
        return WayBack.by_code(name, give_code(tx, player_id, fingerprint, cookie))
    except Refused as refusal:
        if refusal.code != "too-many-keys":
            raise
        return WayBack.by(name, f"one of your {MAX_CODES} resume codes. For a new one, remove one in Profile")
