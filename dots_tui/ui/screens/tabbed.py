"""A page with a row of tabs, each a binding of the action `tab`."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow


class TabbedPage(ColumnPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,shift+tab", "next_tab(-1)"),
        Binding("right,l,tab", "next_tab(1)"),
    ]

    tab: str

    def tabs(self) -> list[str]:
        raise NotImplementedError

    def open_tab(self, tab: str) -> None:
        raise NotImplementedError

    def tab_row(self) -> ButtonRow:
        return ButtonRow(*(ActionButton(self, f"tab({tab!r})") for tab in self.tabs()), id="tabs")

    def is_chosen(self, action: str) -> bool:
        return action == f"tab({self.tab!r})"

    def action_tab(self, tab: str) -> None:
        if tab in self.tabs():
            self.open_tab(tab)

    def action_next_tab(self, step: int) -> None:
        tabs = self.tabs()
        self.open_tab(tabs[(tabs.index(self.tab) + step) % len(tabs)])
