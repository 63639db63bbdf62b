"""What a player is asked and told around their first game with a person."""

import re

from dots_tui.accounts.names import clean_name
from dots_tui.accounts.profile import Profile
from dots_tui.errors import Refused

_NUMBERED = re.compile(r"(guest|player)-\d+")
_NOBODY_IN_PARTICULAR = ("guest", "player", "root", "user", "dots", "?")
_LONGEST_SUGGESTION = 16
"""A longer user name may be a mistyped code, which must not become a public name."""


def needs_name(profile: Profile) -> bool:
    return not profile.settings.name_asked and _NUMBERED.fullmatch(profile.name) is not None


def suggested_name(user_name: str) -> str:
    if user_name.lower() in _NOBODY_IN_PARTICULAR or len(user_name) > _LONGEST_SUGGESTION:
        return ""
    try:
        return clean_name(user_name)
    except Refused:
        return ""


def return_command(ssh_address: str, code: str) -> str:
    *options, host = ssh_address.split()
    return " ".join(["ssh", *options, f"{code}@{host}"])
