"""A ban's terms, and the words that tell them."""

import re
from dataclasses import dataclass

from dots_tui.errors import Refused, quoted
from dots_tui.notation.words import moment

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
_SPAN = re.compile(r"([0-9]{1,5}) ?([smhdw])")


@dataclass(frozen=True)
class Ban:
    until: float | None = None
    reason: str | None = None

    @property
    def span(self) -> str:
        return f"until {moment(self.until)[:16].replace('T', ' ')} UTC" if self.until else ""

    def told(self, opening: str) -> str:
        """`opening` is a sentence without its full stop."""
        return f"{opening} {self.span}".rstrip() + "." + (f" Reason: {self.reason}" if self.reason else "")


FOR_GOOD = Ban()


def parse_span(text: str) -> int:
    """In seconds."""
    found = _SPAN.fullmatch(text.strip().lower())
    if not found or not int(found[1]):
        raise Refused("bad-option", f"--for cannot be {quoted(text)}: write it as 90s, 30m, 12h, 7d or 2w.")
    return int(found[1]) * _SECONDS[found[2]]
