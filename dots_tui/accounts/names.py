"""Which names are allowed, when two count as the same, and what a newcomer is offered."""

import re
import unicodedata
from functools import cache, lru_cache

from rich.cells import cell_len

from dots_tui.accounts.profile import Profile
from dots_tui.engine import LEVELS
from dots_tui.errors import Refused

MAX_CELLS = 20
MAX_CHARACTERS = 60
"""Marks take no cell, so the cells alone would not bound a name."""

_RESERVED = (
    *("you", "(deleted)", "deleted", "ai", "computer", *LEVELS),
    *("admin", "administrator", "moderator", "server", "system"),
)
_FILLERS = frozenset("\u115f\u1160\u2800\u3164\uffa0")  # Letters and symbols that show as nothing.
_NUMBERED = re.compile(r"(guest|player)-\d+")
_NOBODY_IN_PARTICULAR = re.compile(
    r"(guest|player)(-\d+)?|root|user|dots|\?|anonymous|nobody|pi|ubuntu|debian|ec2-user|u0_a\d+|\w{4}-\w{4}-.*"
)
"""What machines call their user, and what begins like a code."""
_LONGEST_SUGGESTION = 16
"""A longer user name may be a mistyped code, which must not become a public name."""


def clean_name(typed: str) -> str:
    """A name that is being taken, as it will be shown; or a refusal with the reason."""
    name = tidy_name(typed)
    if name_keys(name) & _reserved_keys():
        raise Refused("bad-name", f"{name} would be confusing as a name.")
    return name


@cache
def _reserved_keys() -> set[str]:
    return {key for word in _RESERVED for key in name_keys(word) | name_keys(word.upper())}


def tidy_name(typed: str) -> str:
    """A name that someone may have already, from before it was reserved."""
    from precis_i18n import get_profile  # Slow to import, and not needed for the first frame.

    too_long = Refused("bad-name", f"A name can be at most {MAX_CELLS} characters wide.")
    if len(typed) > 4 * MAX_CHARACTERS:  # First, because normalising a run of marks takes quadratic time.
        raise too_long
    spaced = typed.replace("\t", " ").strip("\ufeff\r\n")
    if any(_is_hidden(character) for character in spaced):
        raise Refused("bad-name", "A name cannot hold control, direction or invisible characters.")
    name = unicodedata.normalize("NFC", " ".join(spaced.split()))
    if not name or not cell_len(name[0]):
        raise Refused("bad-name", "A name must begin with a visible character.")
    if cell_len(name) > MAX_CELLS or len(name) > MAX_CHARACTERS:
        raise too_long
    try:
        # Emoji selectors are harmless, but outside the profile.
        get_profile("NicknameCasePreserved").enforce(name.replace("\ufe0f", ""))
    except UnicodeError:
        raise Refused("bad-name", "That name holds a character that cannot be shown reliably.") from None
    return name


def _is_hidden(character: str) -> bool:
    # Persian and Indic names need the two joiners; the nickname profile allows them only there.
    if character in "\u200c\u200d":
        return False
    return unicodedata.category(character) in {"Cc", "Cf", "Cs", "Zl", "Zp"} or character in _FILLERS


def name_keys(name: str) -> set[str]:
    """Two names are the same if they share a key.

    Case and looks do not commute (I looks like l, but i does not), so each order of folding them gives a key.
    """
    plain = "".join(c for c in unicodedata.normalize("NFKC", name) if c not in "\u200c\u200d\ufe0f")
    plain = " ".join(plain.split())
    keys = {_skeleton(_skeleton(plain).casefold()), _skeleton(plain.casefold())}
    # Normalising takes some letters out of the list of look-alikes, so one key comes from the name as it is.
    keys.add(_skeleton(_skeleton(widened(name)).casefold()))
    return keys | set(map(widened, keys))


def widened(key: str) -> str:
    """Also joins letters that are listed as alike only through a third. A stored key can be widened later."""
    return key if key.isascii() else "".join(map(_head_of_family, key))


def _skeleton(text: str) -> str:
    return "".join(map(_prototype, unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=4096)
def _prototype(character: str) -> str:
    """One stand-in for all the characters that look like this one."""
    if character.isascii():
        return {"I": "l", "1": "l", "|": "l", "0": "O", "m": "rn"}.get(character, character)
    first = _plainest([character, *_alike(character)])
    return "".join(map(_prototype, first)) if first.isascii() else first


@lru_cache(maxsize=4096)
def _head_of_family(character: str) -> str:
    if character.isascii():
        return character
    # Each character is listed with its family's model, and the model with them all.
    near = [character, *_alike(character)]
    first = _plainest([*near, *(glyph for one in near for glyph in _alike(one))])
    return _skeleton(first)


def _plainest(glyphs: list[str]) -> str:
    return min(glyphs, key=lambda glyph: (not glyph.isascii(), glyph))


def _alike(glyph: str) -> list[str]:
    from confusable_homoglyphs.confusables import confusables_data

    # Right-to-left characters come wrapped in direction marks.
    listed = confusables_data.get(glyph) or confusables_data.get(f"\u200e{glyph}\u200e", [])
    return [other["c"].strip("\u200e") for other in listed]


def needs_name(profile: Profile) -> bool:
    return not profile.settings.name_asked and _NUMBERED.fullmatch(profile.name) is not None


def suggested_name(user_name: str) -> str:
    if _NOBODY_IN_PARTICULAR.fullmatch(user_name.lower()) or len(user_name) > _LONGEST_SUGGESTION:
        return ""
    try:
        return clean_name(user_name)
    except Refused:
        return ""
