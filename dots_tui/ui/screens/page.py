"""A screen that fills the window, under the top bar."""

from contextlib import ExitStack
from functools import lru_cache
from typing import ClassVar

from rich.style import Style
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import Horizontal, Vertical
from textual.geometry import Region, Size
from textual.strip import Strip
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.play.listeners import Stop
from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import Surface
from dots_tui.ui.text import Text, spans, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, FlatButton
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.top_bar import TopBar
from dots_tui.ui.widgets.words import Words

SMALLEST = Size(32, 12)


@lru_cache(maxsize=2048)
def _blank(width: int, colour: Color, _y: int) -> Strip:
    return Strip.blank(width, Style(color=colour.rich_color, bgcolor=colour.rich_color))


class Page(Surface[None], inherit_css=False):
    """Open one with `host.open`, which awaits `load` before Textual composes it."""

    AUTO_FOCUS = "*"
    CRAMPED_ACTIONS: ClassVar[tuple[str, ...]] = ()
    """What is still on offer in a window that is too small."""
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self._title, self._banner = Words(id="title"), Words(id="banner")
        self._spelled, self._spelled_row = "", Words(id="spelled")
        self._banner.display = self._spelled_row.display = False
        self._notice: Text = ""
        self._trouble: Refused | None = None
        self._too_small: Vertical | None = None
        self._needs_words = Words()
        self._was_covered = False
        self._subscriptions = ExitStack()

    # What a page overrides.

    async def load(self) -> None:
        """A refusal is shown in the page's stead."""

    @property
    def redundant(self) -> bool:
        """Whether, now that it has loaded, there is no call for it."""
        return False

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def top_buttons(self) -> list[ActionButton]:
        return []

    def title_text(self) -> Text:
        return [(self.heading, "$bright bold")]

    def needs(self) -> Size:
        """The smallest window that will do."""
        return SMALLEST

    def offers(self, action: str) -> bool | None:
        """As `check_action`: False hides the action's button, and None disables it."""
        return True

    def update_body(self) -> None:
        """Brings the widgets up to date with the page's state."""

    def resumed(self) -> None:
        """Runs when the page above this one closes."""

    def covered(self) -> None:
        """Runs when another page opens above it."""

    # What a page calls.

    def keep(self, stop: Stop) -> None:
        """Calls `stop` when the page closes."""
        self._subscriptions.callback(stop)

    def release(self) -> None:
        self._subscriptions.close()

    def say(self, notice: Text) -> None:
        """Until the next key or tap, in the title's place or, if it is too long for that, along the bottom."""
        if notice != self._notice:
            self._notice, self._spelled = notice, self._spelled if notice else ""
            self._update_top_row()

    def spell_out(self, text: str) -> None:
        """Along the bottom, if it fits on one row, for as long as the notice stays."""
        self._spelled = text
        self._update_top_row()

    def set_trouble(self, trouble: Refused | None) -> None:
        if trouble is not self._trouble:
            self._trouble = trouble
            self.update_view()

    @property
    def in_sight(self) -> bool:
        stack = self.app.screen_stack
        return self in stack and all(screen.is_modal for screen in stack[stack.index(self) + 1 :])

    def update_view(self) -> None:
        """Call it after any change of state. A page that is covered catches up when it shows again."""
        if self.in_sight:
            self._update_size()
            self.refresh_bindings()
            self.update_body()
            self._update_top_row()

    # Textual.

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self, self._title, self.top_buttons())
        yield from self.compose_body()
        yield from (self._banner, self._spelled_row)

    def on_mount(self) -> None:
        self.update_view()
        self.app.screen_change_signal.subscribe(self, self._screen_changed)

    def _screen_changed(self, _: object) -> None:
        was_covered, self._was_covered = self._was_covered, not self.in_sight
        self.update_view()
        self._fade_buttons()
        if was_covered != self._was_covered:
            (self.resumed if was_covered else self.covered)()

    def _fade_buttons(self) -> None:
        if self.in_sight:
            top, buttons = self.app.screen, self.query(FlatButton)
            faded = top.faded(buttons) if isinstance(top, Card) else []
            for button in buttons:
                button.set_class(button in faded, "-faded")

    def on_resize(self) -> None:
        self.update_view()
        self._fade_buttons()

    def on_copy_row_unseen(self, event: CopyRow.Unseen) -> None:
        self.spell_out(event.text)

    def on_unmount(self) -> None:
        self.app.screen_change_signal.unsubscribe(self)
        self.release()

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        """Its ground lies under everything, and is cut along every widget's edge. Kept lines keep their pieces."""
        return [_blank(crop.width, self.styles.background, y) for y in crop.line_range]

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.cramped and action not in ("back", "help", "quit", *self.CRAMPED_ACTIONS):
            return None if self.offers(action) is not False else False
        return self.offers(action)

    def action_back(self) -> None:
        self.host.close(self)

    @property
    def cramped(self) -> bool:
        return self._too_small is not None

    def _update_size(self) -> None:
        self.update_classes(self.size_classes(), animate=False)
        needs, window = self.needs(), self.app.size
        if needs.width <= window.width and needs.height <= window.height:
            if self._too_small:
                self._too_small.remove()
                self._too_small = None
            return
        if self._too_small is None:
            buttons = ButtonRow(*(ActionButton(self, action) for action in self.CRAMPED_ACTIONS))
            self._needs_words = Words(classes="centred")
            self._too_small = Vertical(self._needs_words, buttons, id="too-small")
            self.mount(self._too_small)
            self.call_after_refresh(self._fade_buttons)
        self._too_small.set_class(window.width < SMALLEST.width // 2 or window.height <= 4, "-whole")
        self._needs_words.show([("Too small.", "$bright bold"), f" Needs {needs.width}×{needs.height}."])

    def _update_top_row(self) -> None:
        below = self.is_active and width_of(self._notice) > self._title.size.width
        self._banner.display = below  # Merely emptied, it can keep its height and hide the last row.
        self._banner.show(self._notice if below else "")
        spelled = self.is_active and 0 < width_of(self._spelled) <= self.app.size.width
        self._spelled_row.display = spelled
        self._spelled_row.show(self._spelled)
        self._banner.set_class(spelled, "-raised")
        self._title.show(self._notice if self._notice and not below else self._top_row())

    def _top_row(self) -> Text:
        if self._trouble:
            return [("Reconnecting... ", "$error bold"), self._trouble.message]
        online, title = self.services.online, spans(self.title_text())
        if online and online.inbox.offer:
            return (
                [("● ", "$success"), *title]
                if self.has_class("-narrow")
                else [*title, ("  ● offer open", "$success")]
            )
        return title


class ColumnPage(Page):
    """A page that is one centred column, perhaps with something beside it in a large window."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "turn(-1)"),
        Binding("pagedown", "turn(1)"),
        Binding("home", "turn(-100)"),
        Binding("end", "turn(100)"),
    ]

    def compose_body(self) -> ComposeResult:
        with Horizontal(id="body"):
            with Vertical(id="column"):
                yield from self.compose_column()
            yield from self.compose_aside()

    def compose_column(self) -> ComposeResult:
        raise NotImplementedError

    def compose_aside(self) -> ComposeResult:
        yield from ()

    def action_turn(self, pages: int) -> None:
        for scroller in self.query(Scroller):
            scroller.scroll_relative(y=pages * (scroller.size.height - 1), animate=False)
