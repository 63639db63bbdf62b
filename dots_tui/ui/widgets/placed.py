"""Widgets that are told where they stand, and show their part of their page's canvas."""

from typing import Protocol, cast

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.strip import Strip
from textual.widget import Widget

from dots_tui.ui.paint.canvas import Canvas


class Painted(Protocol):
    canvas: Canvas


class Placed(Widget, inherit_css=False, inherit_bindings=False):
    place = Region()
    """Within the parent."""

    @property
    def layout(self) -> Layout:
        return PLACES

    def render_lines(self, crop: Region) -> list[Strip]:
        return cast(Painted, self.screen).canvas.strips(crop.translate(self.region.offset))


class Places(Layout):
    name = "places"

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        return [
            WidgetPlacement(child.place, NULL_OFFSET, NULL_SPACING, child)
            for child in children
            if isinstance(child, Placed)
        ]


PLACES = Places()
