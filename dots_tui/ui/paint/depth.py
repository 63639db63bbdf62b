"""How many colours a terminal has."""

import re
from collections.abc import Mapping
from typing import Literal

Depth = Literal["truecolor", "256", "16", "none"]

_TRUE_COLOUR_TERMS = re.compile("direct|truecolor|24bit|kitty|alacritty|wezterm|ghostty|foot|contour|iterm")
_COLOURLESS_TERMS = re.compile(r"vt\d+.*|.*-(m|mono)")


def depth_of(term: str, environment: Mapping[str, str]) -> Depth:
    if environment.get("NO_COLOR") or _COLOURLESS_TERMS.fullmatch(term):
        return "none"
    if environment.get("COLORTERM", "").lower() in ("truecolor", "24bit") or _TRUE_COLOUR_TERMS.search(term):
        return "truecolor"
    return "256" if "256" in term else "16"
