"""The top row of every page. Like Textual's `Header`, it follows its screen by itself."""

from textual.geometry import Region
from textual.reactive import var
from textual.widget import Widget

from dots_tui.ui.screens.page import Page
from dots_tui.ui.text import Text, rows_of, spans, width_of
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.kept_lines import Steady
from dots_tui.ui.widgets.words import Words


class TopBar(Steady):
    def __init__(self, page: Page, *buttons: ActionButton) -> None:
        """Its ways out work even behind a card."""
        super().__init__(
            ActionButton(page, "back", narrow="", classes="-bare way-out"),
            Title(page),
            *buttons,
            ActionButton(page, "app.help", narrow="", classes="-bare way-out"),
            ActionButton(page, "app.quit", classes="-bare way-out for-keys"),
        )
        self._page = page

    def on_mount(self) -> None:
        if self._page.touch:
            self._page.observe(lambda: _keep_to(self, self._page.bar), "bar")


def _keep_to(widget: Widget, bar: Region) -> None:
    widget.set_class(bool(bar), "-aside")
    widget.styles.width, widget.styles.margin = bar.width or None, (0, 0, 0, bar.x)


class Title(Words):
    """The page's title, unless there is a notice or trouble. A notice that it has no room for goes on a banner."""

    heading: var[Text] = var("", init=False)
    """In place of the page's title, if that needs more styles."""
    room = var(0, init=False)
    """Its width, once it has been laid out."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._banner: Banner | None = None

    def on_mount(self) -> None:
        self._page.observe(
            self._update, "title", "sub_title", "notice", "spelled", "trouble", "inbox", "window"
        )

    def on_resize(self) -> None:
        self.room = self.size.width

    def fits(self, title: str) -> bool:
        """With the light of an open offer before it, or an ellipsis after."""
        return not 0 < self.room < width_of(title) + 2

    def _update(self) -> None:
        page = self._page
        wraps = page.touch and rows_of(page.notice, self.room) <= page.tap_rows
        below = page.notice if page.is_active and 0 < self.room < width_of(page.notice) and not wraps else ""
        spelled = page.spelled if page.is_active and width_of(page.spelled) <= page.window.width else ""
        self.show(page.notice if page.notice and not below else self._usual())
        if self._banner is None and (below or spelled):
            self._banner = Banner()
            page.mount(self._banner)
        if self._banner:
            self._banner.show(below, spelled)
            _keep_to(self._banner, page.bar)

    watch_heading = watch_room = _update

    def _usual(self) -> Text:
        page = self._page
        if page.trouble:
            return [("Reconnecting... ", "$error bold"), page.trouble.message]
        detail = [(f"  {page.sub_title}", "$muted")] if page.sub_title else []
        title = spans(self.heading or [(page.title or "", "$bright bold"), *detail])
        if not page.inbox.offer:
            return title
        return [("● ", "$success"), *title] if page.narrow else [*title, ("  ● offer open", "$success")]


class Banner(Widget, inherit_css=False):
    """Along the bottom of a page, over whatever is there."""

    def __init__(self) -> None:
        self._notice, self._spelled = Words(id="notice"), Words(id="spelled")
        super().__init__(self._notice, self._spelled)

    def show(self, notice: Text, spelled: str) -> None:
        self._notice.show(notice)
        self._spelled.show(spelled)
        # Merely emptied, it can keep its height and hide the last row.
        self.display, self._notice.display = bool(notice or spelled), bool(notice)
