"""One slot of the board: empty or drawn, and perhaps under the cursor or the mouse, newest, hinted or labelled."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from typing_extensions import override

from dots_tui.ui.board.inks import Cell, Inks, write
from dots_tui.ui.text import PLAYER_TONES, Span
from dots_tui.ui.widgets.kept_lines import Steady

_LAYOUT_EVENTS = (events.Resize, events.Show, events.Hide)


class Look(NamedTuple):
    inks: Inks | None = None
    mover: int = 0
    """Who drew it, or 0."""
    newest: bool = False
    flash: bool = False
    cursor: bool = False
    hover: bool = False
    hint: bool = False
    label: Span | None = None
    preset: bool = False
    """Whether it was there before the game began, and so is nobody's."""


class Slot(Steady):
    look = reactive(Look(), init=False)

    @dataclass
    class Pressed(Message):
        slot: int

    @dataclass
    class Pointed(Message):
        """The mouse has come over it."""

        slot: int

    def __init__(self, slot: int, name: str, horizontal: bool, look: Look) -> None:
        super().__init__(name=name)
        self.slot, self._horizontal = slot, horizontal
        self.set_reactive(Slot.look, look)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.stop()
        self.post_message(self.Pressed(self.slot))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        event.stop()
        if not self.look.hover:
            self.post_message(self.Pointed(self.slot))

    @override
    def check_message_enabled(self, message: Message) -> bool:
        """A board has up to 180 slots, and each would wake for every layout."""
        return not isinstance(message, _LAYOUT_EVENTS)

    @override
    def draw_lines(self, crop: Region) -> list[Strip]:
        """Its lines are kept, and shared with every slot that looks the same."""
        strips = slot_strips(self.look, self._horizontal, self.outer_size)
        if crop.size == self.outer_size:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips[crop.y : crop.bottom]]


@lru_cache(maxsize=2048)
def slot_strips(look: Look, horizontal: bool, size: Size) -> list[Strip]:
    assert look.inks
    strokes, ink, ground = _stroke(look.inks, look)
    length = size.width if horizontal else size.height
    middle = length // 2 if horizontal else (length - 1) // 2
    cells: list[Cell] = [(strokes[not horizontal], ink, ground)] * length
    if look.label:
        label, tone = look.label
        words = f" {label} " if length > len(label) + 2 else label
        write(
            cells,
            middle,
            words if horizontal else label[len(label) // 2],
            ink if look.cursor else f"{tone} bold",
        )
    elif look.hint:
        write(cells, middle, "?", f"{ink} bold")
    elif look.cursor and (
        look.mover or look.preset
    ):  # The line keeps its own colour, around a pip of the cursor's.
        write(cells, middle, strokes[not horizontal] * (3 if length > 6 else 1), "cursor", "cursor")
    elif strokes.isspace():
        write(cells, middle, "." if look.inks.ascii else "·", ink)
    return [look.inks.strip(cells)] if horizontal else [look.inks.strip([cell]) for cell in cells]


def _stroke(inks: Inks, look: Look) -> tuple[str, str, str]:
    """The glyphs across and down, their ink and their ground. Without shades, shape alone tells the looks apart."""
    tone = PLAYER_TONES[look.mover]
    if look.flash:
        return "##" if inks.ascii else "━┃", "bright", f"{tone}-box"
    if look.newest:
        return "##" if inks.ascii else "━┃" if inks.shades else "═║", tone, tone
    if look.mover or look.preset:
        return "-|" if inks.ascii else "━┃", tone, "page"
    if look.cursor:
        return ("~:" if inks.ascii else "─│") if look.hint else "  ", "cursor", "cursor"
    if look.hover:
        return "+" * 2 if inks.ascii else "━┃" if inks.shades else "░░", "hover", "hover"
    if look.hint:
        return "~:" if inks.ascii else "─│", "good", "good"
    if inks.shades and not inks.ascii:
        return "─│", "empty", "page"
    return "  ", "dim", "page"
