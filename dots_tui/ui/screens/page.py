"""A screen that fills the window."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.containers import Horizontal, Vertical
from textual.geometry import NULL_REGION, Region, Size
from textual.reactive import Initialize, Reactive, var
from textual.strip import Strip
from textual.widget import Widget
from typing_extensions import override

from dots_tui.accounts.profile import Profile
from dots_tui.errors import Refused
from dots_tui.listeners import Stop
from dots_tui.online.records import Inbox
from dots_tui.ui.cards.card import Card
from dots_tui.ui.surface import WIDE, Scroller, Surface
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, FlatButton
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.words import Words

T = TypeVar("T")

SMALLEST = Size(32, 12)


@lru_cache(maxsize=64)
def _ground(crop: Region, colour: Color) -> list[Strip]:
    """Not `Strip.blank`, which is one strip for all rows: a strip remembers only four ways of being cut."""
    blank = Segment(" " * crop.width, Style(color=colour.rich_color, bgcolor=colour.rich_color))
    return [Strip([blank], crop.width) for _ in crop.line_range]


def _profile_of(page: "Page") -> Profile:
    return page.services.profile


def _inbox_of(page: "Page") -> Inbox:
    return page.services.online.inbox if page.services.online else Inbox()


def loaded() -> var[Any]:
    """A reactive that has no value until the page's `load` sets it."""
    return var(None, init=False, bindings=True)


class Page(Surface[None], inherit_css=False):
    """Open one with `host.open`, which awaits `load` before Textual composes it."""

    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "scroll_pages(-1)"),
        Binding("pagedown", "scroll_pages(1)"),
        Binding("home", "scroll_pages(-100)"),
        Binding("end", "scroll_pages(100)"),
    ]
    CRAMPED_ACTIONS: ClassVar[tuple[str, ...]] = ()
    """What still works in a window that is too small."""

    # These two are Textual's, which would repaint the whole screen.
    title: Reactive[str | None] = var(None, init=False)
    sub_title: Reactive[str | None] = var(None, init=False)
    notice: var[Text] = var("", init=False)
    spelled = var("", init=False)
    """A link or a code to show along the bottom, for as long as the notice stays."""
    trouble: var[Refused | None] = var(None, init=False)
    needs = var(SMALLEST, init=False)
    """The smallest window that will do."""
    bar = var(NULL_REGION, init=False, bindings=True)
    """Where the top bar stands, if not along the whole top."""
    cramped = var(False, init=False, bindings=True)
    profile: var[Profile] = var(Initialize(_profile_of), init=False, bindings=True)
    inbox: var[Inbox] = var(Initialize(_inbox_of), init=False, bindings=True)

    def __init__(self) -> None:
        super().__init__()
        self._covered = False
        self._pending: dict[str, object] = {}
        self._too_small: TooSmall | None = None
        self._subscriptions = ExitStack()

    # What a page overrides.

    async def load(self) -> None:
        """A refusal is shown in the page's stead."""

    @property
    def redundant(self) -> bool:
        """Whether, now that it has loaded, there is no call for it."""
        return False

    @property
    def unsaved(self) -> str:
        """Why work would be lost with it, if any would."""
        return ""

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

    def sets(self, attribute: Reactive[T]) -> Callable[[T], None]:
        """A listener that sets one of its reactives. A covered page gets the latest value when it shows again."""

        def listener(value: T) -> None:
            if not self.is_running:
                self.set_reactive(attribute, value)
                return
            self._pending.pop(attribute.name, None)  # They are set in the order of their latest values.
            self._pending[attribute.name] = value
            if not self._covered:
                self.call_later(self._set_pending)

        return listener

    def say(self, notice: Text, spelled: str = "") -> None:
        """Until the next key or tap, in the title's place or, if it is too long for that, along the bottom."""
        self.notice, self.spelled = notice, spelled or (self.spelled if notice else "")

    @property
    def narrow(self) -> bool:
        """Beside a board, the top bar and the buttons have no more room than on an upright phone."""
        return super().narrow or bool(self.bar)

    @property
    def in_sight(self) -> bool:
        stack = self.app.screen_stack
        return self in stack and all(screen.is_modal for screen in stack[stack.index(self) + 1 :])

    def catch_up(self) -> None:
        """With the window, the profile and the inbox."""
        if self.in_sight:
            self.fit_window()
            self.profile, self.inbox = _profile_of(self), _inbox_of(self)
            self._set_pending()

    def _set_pending(self) -> None:
        pending, self._pending = self._pending, {}
        for name, value in pending.items():
            setattr(self, name, value)

    # Textual.

    def on_mount(self) -> None:
        self.catch_up()
        self.observe(self._check_room, "needs", "window")
        self.app.screen_change_signal.subscribe(self, self._screen_changed)

    def on_unmount(self) -> None:
        self.app.screen_change_signal.unsubscribe(self)
        self.release()

    def _screen_changed(self, _: object) -> None:
        was_covered, self._covered = self._covered, not self.in_sight
        self.catch_up()
        self._fade_buttons()
        if self.notice or self.spelled:
            self.mutate_reactive(Page.notice)  # It has another place behind a card.
        if was_covered != self._covered:
            (self.resumed if was_covered else self.covered)()

    def on_resize(self) -> None:
        self._fade_buttons()

    def _fade_buttons(self) -> None:
        if self.in_sight:
            top, buttons = self.app.screen, self.query(FlatButton)
            faded = top.faded(buttons) if isinstance(top, Card) else []
            for button in buttons:
                button.set_class(button in faded, "-faded")

    def _check_room(self) -> None:
        self.cramped = self.needs.width > self.window.width or self.needs.height > self.window.height
        if self.cramped:
            if self._too_small is None:
                self._too_small = TooSmall(self)
                self.mount(self._too_small)
                self.call_after_refresh(self._fade_buttons)
            self._too_small.show(self.needs, self.window)
        elif self._too_small:
            self._too_small.remove()
            self._too_small = None

    def on_copy_row_unseen(self, event: CopyRow.Unseen) -> None:
        self.spelled = event.text

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        """Its ground lies under everything, and is cut along every widget's edge. Kept lines keep their pieces."""
        return _ground(crop, self.styles.background)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """A page's own ends in `and super().check_action(...)`, so that a window that is too small disables it."""
        return (
            None if self.cramped and action not in ("back", "help", "quit", *self.CRAMPED_ACTIONS) else True
        )

    def action_back(self) -> None:
        self.host.close(self)

    def action_copy(self) -> None:
        """For a page that has the binding `COPY`: the first of its links, codes and commands."""
        next(row for row in self.query(CopyRow) if row.text).copy()

    def action_scroll_pages(self, pages: int) -> None:
        for scroller in self.query(Scroller):
            scroller.scroll_relative(y=pages * (scroller.size.height - 1), animate=False)


class TabbedPage(Page):
    """Each of its tabs is a binding of the action `tab`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h,shift+tab", "next_tab(-1)"),
        Binding("right,l,tab", "next_tab(1)"),
    ]

    tab = var("", init=False, bindings=True)

    def __init__(self, tabs: Sequence[str], tab: str) -> None:
        super().__init__()
        self.tabs, self.tab = tabs, tab

    def tab_row(self) -> ButtonRow:
        return ButtonRow(*(ActionButton(self, f"tab({tab!r})") for tab in self.tabs), id="tabs")

    def is_chosen(self, action: str) -> bool:
        return action == f"tab({self.tab!r})"

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "tab" or parameters[0] in self.tabs) and super().check_action(action, parameters)

    def action_tab(self, tab: str) -> None:
        self.tab = tab

    def action_next_tab(self, step: int) -> None:
        self.action_tab(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])


class Body(Horizontal):
    """Its children stand in a centred column, perhaps with something beside it in a large window."""

    def __init__(self, *children: Widget, aside: Widget | None = None) -> None:
        self.column = Vertical(*children, id="column")
        super().__init__(self.column, *filter(None, [aside]), id="body")

    @override
    def compose_add_child(self, widget: Widget) -> None:
        self.column.compose_add_child(widget)


class TooSmall(Vertical):
    """It covers a page that does not fit its window."""

    def __init__(self, page: Page) -> None:
        self._page, self._words = page, Words(classes="centred")
        super().__init__(self._words, ButtonRow(*(ActionButton(page, one) for one in page.CRAMPED_ACTIONS)))

    def show(self, needs: Size, window: Size) -> None:
        self.set_class(window.width < SMALLEST.width // 2 or window.height <= 4, "-whole")
        if self._page.touch:
            advice = " Turn your phone upright." if window.width >= WIDE else " This needs a larger screen."
        elif self._page.services.account.in_browser:
            advice = " Make the window larger, or zoom out."
        else:
            advice = f" Needs {needs.width}×{needs.height}."
        self._words.show([("Too small.", "$bright bold"), advice])
