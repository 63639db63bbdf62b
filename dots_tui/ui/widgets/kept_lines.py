"""Two ways to spare a widget from being drawn again."""

from collections.abc import Hashable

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


class KeepsLines(Widget, inherit_css=False):
    """For widgets that go back and forth between a few looks, as they do with every turn of a game."""

    virtual_size = quiet_size()
    _kept: FIFOCache[Hashable, list[Strip]] | None = None

    def shown(self) -> Hashable:
        """All that its look depends on, apart from its size, its screen's classes and the settings."""
        raise NotImplementedError

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        if not self.has_parent:  # Textual paints what has been removed until the next layout.
            return super().render_lines(crop)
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
            lines = self._kept[key] = super().render_lines(crop)
        return lines
