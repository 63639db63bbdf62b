"""A container that scrolls, but leaves the arrow keys to move the focus."""

from textual.containers import VerticalScroll

from dots_tui.ui.widgets.kept_lines import quiet_size


class Scroller(VerticalScroll, can_focus=False, inherit_bindings=False, inherit_css=False):
    virtual_size = quiet_size()
