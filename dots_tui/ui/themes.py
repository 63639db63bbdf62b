"""The palettes as Textual themes. Each tone is a variable of the stylesheets, such as `$red-fill`."""

from functools import cache

from textual.theme import Theme

from dots_tui.accounts.profile import Settings
from dots_tui.ui.palettes import PALETTES


def theme_name(settings: Settings) -> str:
    return settings.theme if settings.theme in PALETTES else Settings().theme


@cache
def theme(name: str) -> Theme:
    tones = {tone: colour.hex for tone, colour in PALETTES[name].colours.items()}
    return Theme(
        name,
        primary=tones["blue-fill"],
        accent=tones["accent"],
        foreground=tones["foreground"],
        background=tones["background"],
        surface=tones["surface"],
        panel=tones["panel"],
        dark=PALETTES[name].dark,
        variables=tones,
    )


@cache
def variables(name: str) -> dict[str, str]:
    """Textual would work out its shades again for every app."""
    return theme(name).to_color_system().generate() | theme(name).variables
