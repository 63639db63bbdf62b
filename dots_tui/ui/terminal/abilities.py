"""What a terminal can show, judged by its name and its environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from textual.geometry import Size

Depth = Literal["truecolor", "256", "16", "none"]

_LOCALE_VARIABLES = ("LC_ALL", "LC_CTYPE", "LANG")
VARIABLES = ("COLORTERM", "NO_COLOR", "STY", *_LOCALE_VARIABLES)
"""All that is read of the environment, and so all that a server takes from a client."""

_TRUE_COLOUR_TERMS = re.compile("direct|truecolor|24bit|kitty|alacritty|wezterm|ghostty|foot|contour|iterm")
_COLOURLESS_TERMS = re.compile(r"vt\d+.*|.*-(m|mono)")


@dataclass(frozen=True)
class Abilities:
    depth: Depth = "truecolor"
    unicode: bool = True
    touch: bool = False
    """Whether it is tapped with a finger. A browser says so, and keeps its cells at least 16 pixels high."""

    @classmethod
    def of(cls, term: str, environment: Mapping[str, str]) -> "Abilities":
        return cls(_depth(term, environment), _is_unicode(environment))

    @property
    def shades(self) -> bool:
        """Whether panels and tints show. If not, brackets and other glyphs must do their work."""
        return self.depth in ("truecolor", "256")

    @property
    def tap_size(self) -> Size:
        """The least that can be tapped: for a finger, 44 pixels each way."""
        return Size(6, 3) if self.touch else Size(1, 1)


def _depth(term: str, environment: Mapping[str, str]) -> Depth:
    if environment.get("NO_COLOR") or _COLOURLESS_TERMS.fullmatch(term):
        return "none"
    if environment.get("COLORTERM", "").lower() in ("truecolor", "24bit") or _TRUE_COLOUR_TERMS.search(term):
        # GNU screen inherits the promise from the terminal around it, and garbles the codes.
        return "256" if term.startswith("screen") or environment.get("STY") else "truecolor"
    return "256" if "256" in term else "16"


def _is_unicode(environment: Mapping[str, str]) -> bool:
    """A locale that names no encoding, such as `C`, usually means only that none was set."""
    locale = next(filter(None, map(environment.get, _LOCALE_VARIABLES)), "")
    encoding = locale.partition("@")[0].partition(".")[2]
    return encoding.lower().replace("-", "").replace("_", "") in ("", "utf8")
