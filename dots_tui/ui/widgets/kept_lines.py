"""Ways to spare a widget from being drawn again."""

from collections.abc import Hashable
from typing import Self

from textual.cache import FIFOCache
from textual.geometry import Region, Size
from textual.reactive import Reactive, var
from textual.strip import Strip
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of


def quiet_size() -> Reactive[Size]:
    """For `virtual_size`. A layout sets it, and Textual's own then asks for a repaint and another layout."""
    return var(Size(0, 0), init=False)


class Steady(Widget, inherit_css=False):
    """Textual asks most widgets for their lines in every frame. This answers at once, until it is refreshed."""

    virtual_size = quiet_size()
    _last: tuple[Region, Size, list[Strip]] | None = None

    @override
    def refresh(self, *regions: Region, **what: bool) -> Self:
        self._last = None
        return super().refresh(*regions, **what)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._last or self._last[:2] != (crop, self.outer_size):
            self._last = crop, self.outer_size, self.draw_lines(crop)
        return self._last[2]

    def draw_lines(self, crop: Region) -> list[Strip]:
        return super().render_lines(crop)


class KeepsLines(Steady):
    """For widgets that go back and forth between a few looks, as they do with every turn of a game."""

    _kept: FIFOCache[Hashable, list[Strip]] | None = None

    def shown(self) -> Hashable:
        """All that its look depends on, apart from its size, its screen's classes and the settings."""
        raise NotImplementedError

    @override
    def draw_lines(self, crop: Region) -> list[Strip]:
        if not self.has_parent:  # Textual paints what has been removed until the next layout.
            return super().draw_lines(crop)
        if self._kept is None:
            self._kept = FIFOCache(4)
        key = (
            self.shown(),
            crop,
            self.outer_size,
            self.screen.classes,
            self.app.theme,
            self.app.stylesheet,  # A live edit replaces it.
            host_of(self).ascii_only,
        )
        if (lines := self._kept.get(key)) is None:
            lines = self._kept[key] = super().draw_lines(crop)
        return lines
