"""A container that scrolls, but leaves the arrow keys to move the focus."""

from textual.containers import VerticalScroll


class Scroller(VerticalScroll, can_focus=False, inherit_bindings=False, inherit_css=False):
    pass
