"""One slot of the board: empty or drawn, and perhaps under the cursor, newest, hinted or labelled."""

from typing import NamedTuple

from textual import events, messages
from textual.geometry import Region
from textual.message import Message

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import Span
from dots_tui.ui.paint.theme import PLAYER_TONES, Theme
from dots_tui.ui.widgets.geometry import middle_of
from dots_tui.ui.widgets.placed import Placed

_LAYOUT_NEWS = (events.Resize, events.Show, events.Hide, messages.Prompt)


class Look(NamedTuple):
    mover: int
    """Who drew it, or 0."""
    newest: bool
    cursor: bool
    hint: bool
    label: Span | None


class Slot(Placed, inherit_css=False):
    def __init__(self, name: str, horizontal: bool) -> None:
        super().__init__(name=name)
        self._horizontal = horizontal
        self.look: Look | None = None

    def check_message_enabled(self, message: Message) -> bool:
        """A board has up to 180 slots, and each would wake for news of every layout."""
        return not isinstance(message, _LAYOUT_NEWS)

    def paint(self, picture: Canvas, look: Look) -> None:
        self.look = look
        strokes, ink, ground = _stroke(picture.theme, look)
        if look.cursor:
            ink, ground = "on_cursor", "cursor"
        picture.fill(self.place, ground, strokes[not self._horizontal], ink)
        x, y = middle_of(self.place)
        if look.label:
            label, tone = look.label
            area = Region(x - len(label) // 2, y, len(label), 1)
            if self._horizontal and self.place.width > len(label) + 2:
                picture.fill(area.grow((0, 1, 0, 1)), ground)
            picture.put(area.x, y, label, ink if look.cursor else f"{tone} bold", ground)
        elif look.hint:
            picture.put(x, y, "?", f"{ink.split()[0]} bold")
        elif strokes.isspace():
            picture.put(x, y, "." if picture.theme.ascii else "·", ink)


def _stroke(theme: Theme, look: Look) -> tuple[str, str, str]:
    """The glyphs across and down, their ink and their ground. Shape alone tells the looks apart."""
    tone = PLAYER_TONES[look.mover]
    if look.newest:
        if theme.ascii or theme.depth == "none":
            return "##" if theme.ascii else "═║", "bright bold", f"{tone}_tint"
        return "━┃", "bright", f"{tone}_tint"
    if look.mover:
        return "-|" if theme.ascii else "━┃", tone, "page"
    if look.hint:
        return "~:" if theme.ascii else "─│", "good", "good_tint"
    if theme.shaded and not theme.ascii and not look.cursor:
        return "─│", "faint", "page"
    return "  ", "dim", "page"
