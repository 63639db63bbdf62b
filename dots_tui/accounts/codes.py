"""Resume codes, link codes and pupils' cards: how they are made, read and stored."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable

from dots_tui.accounts.profile import CODE, Key
from dots_tui.notation.lines import squeezed

LINK_CODE_SECONDS = 600
RESUME_CODE = re.compile(r"[0-9A-Za-z]{4}(?:-[0-9A-Za-z]{4}){4}")
CARD = CODE + "card:"
"""How the fingerprint begins of a pupil's resume code. Whoever has such a key is on the roster."""
_CODE_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32: no i, l, o or u.
_MISREAD = str.maketrans({"i": "1", "l": "1", "o": "0", "-": None})


def new_code(groups: int) -> str:
    """20 random bits a group."""
    return "-".join("".join(secrets.choice(_CODE_ALPHABET) for _ in range(4)) for _ in range(groups))


def derived_code(salt: str, secret: str) -> str:
    """A resume code that takes both to find."""
    digest = hmac.digest(salt.encode(), secret.encode(errors="replace"), "sha256")
    return tidy_code("".join(_CODE_ALPHABET[byte % len(_CODE_ALPHABET)] for byte in digest[:20]))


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
