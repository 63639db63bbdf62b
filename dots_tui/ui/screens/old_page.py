"""Pages that still update everything at once."""

from textual.app import ComposeResult
from textual.geometry import Size
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.ui.screens.page import SMALLEST, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton


class OldPage(Page):
    heading = ""

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def top_buttons(self) -> list[ActionButton]:
        return []

    def title_text(self) -> Text:
        return [(self.heading, "$bright bold")]

    def least_window(self) -> Size:
        return SMALLEST

    def offers(self, action: str) -> bool | None:
        return True

    def update_body(self) -> None:
        """Brings the widgets up to date with the page's state."""

    def set_trouble(self, trouble: Refused | None) -> None:
        self.trouble = trouble

    def update_view(self) -> None:
        if self.in_sight:
            self.fit_window()
            self.needs = self.least_window()
            self.refresh_bindings()
            self.update_body()
            self._top_bar.title.heading = self.title_text()

    def catch_up(self) -> None:
        super().catch_up()
        self.update_view()

    def on_resize(self) -> None:
        self.update_view()

    def watch_cramped(self) -> None:
        self.call_later(self.update_view)

    @override
    def compose(self) -> ComposeResult:
        self._top_bar = TopBar(self, *self.top_buttons())
        yield self._top_bar
        yield from self.compose_body()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.offers(action) and super().check_action(action, parameters)
