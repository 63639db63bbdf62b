"""What pages and cards share: the keys that work everywhere, and work that may be refused."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.errors import NoWidget
from textual.geometry import Region, Size
from textual.messages import Prune, Update
from textual.reactive import var
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import Worker
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.services import Services
from dots_tui.ui.host import host_of
from dots_tui.ui.input_queue import HOLDS_INPUT
from dots_tui.ui.widgets.kept_lines import quiet_size

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

T = TypeVar("T")
S = TypeVar("S", bound="Surface[Any]")
P = ParamSpec("P")

WIDE, ROOMY = 60, 22
"""From this width there is room for every label, and from this height for blank rows."""
TALL = 30
"""An upright phone has this many rows, and one on its side has not."""
_UNUSED_WIDGETS = ("textual-tooltip", "textual-toastrack")


class Scroller(VerticalScroll, can_focus=False, inherit_bindings=False, inherit_css=False):
    """A container that scrolls, but leaves the arrow keys to move the focus."""

    virtual_size = quiet_size()


class Surface(Screen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back", key_display="‹"),
        Binding("question_mark", "app.help", "Help", key_display="?"),
        Binding("q", "app.quit", "Quit"),
        Binding("left,h", "move_focus(-1, 0)"),
        Binding("right,l", "move_focus(1, 0)"),
        Binding("up,k", "move_focus(0, -1)"),
        Binding("down,j", "move_focus(0, 1)"),
    ]

    virtual_size = quiet_size()
    window = var(Size(0, 0), init=False, bindings=True)
    keyless = var(False, init=False, bindings=True)
    """On a touch screen, until a key is pressed: nothing may name a key, or show where the focus is."""

    @property
    def narrow(self) -> bool:
        return self.has_class("-narrow")

    @property
    def touch(self) -> bool:
        return self.host.abilities.touch

    @property
    def tap_rows(self) -> int:
        """The height of a button, of a list's row, and of the top bar."""
        return self.host.abilities.tap_size.height

    @property
    def host(self) -> "DotsApp":
        return host_of(self)

    @property
    def services(self) -> Services:
        return self.host.services

    @property
    def decided(self) -> bool:
        """Whether a verdict shows, so that Enter moves on instead of drawing a line."""
        return False

    def is_chosen(self, action: str) -> bool:
        """Whether the action's button is a toggle that is on, or the tab that is open."""
        return False

    def size_classes(self) -> dict[str, bool]:
        """They are set before the first layout; Textual's breakpoints would style a new screen twice."""
        width, height = self.app.size
        return {
            "-narrow": width < WIDE,
            "-short": height < (TALL if self.touch else ROOMY),
            "-large": width >= 130 and height >= 36,
            "-touch": self.touch,
            "-keyless": self.host.keyless,
        }

    def fit_window(self) -> None:
        self.update_classes(self.size_classes(), animate=False)
        self.window, self.keyless = self.app.size, self.host.keyless

    def on_compose(self) -> None:
        self.set_reactive(Surface.window, self.app.size)
        self.set_reactive(Surface.keyless, self.host.keyless)
        self.fit_window()

    @on(events.Resize)
    def _resized(self, event: events.Resize) -> None:
        """A screen also hears of the size that it has just been laid out to, and would be laid out again."""
        self.fit_window()
        event.size = self.app.size  # The size of an earlier layout can take the window's place in the queue.
        if all(screen.outer_size == event.size for screen in self.app.screen_stack):
            event.prevent_default().stop()

    @override
    async def mount_composed_widgets(self, widgets: list[Widget]) -> None:
        """Without Textual's tooltip and toasts, which would cost a timer for every movement of the mouse."""
        widgets[:] = [one for one in widgets if one.id not in _UNUSED_WIDGETS]
        await super().mount_composed_widgets(widgets)

    @on(events.ScreenResume)
    def _keep_styles(self, event: events.ScreenResume) -> None:
        """Its widgets were styled as they were mounted, unless a stylesheet of its own has loaded since."""
        event.refresh_styles &= bool(self.CSS or self.css_path)

    @override
    def refresh(self, *regions: Region, **what: bool) -> Self:
        """Always the whole of it. With a part of a screen to repaint, Textual forgets the widgets that have changed."""
        return super().refresh(**what)

    def on_update(self, message: Update) -> None:
        """To repaint a hidden widget, Textual moves all others to their next places, and never paints them there."""
        with suppress(NoWidget):
            if self.find_widget(message.widget).visible_region:
                return
        message.prevent_default().stop()

    def observe(self, watcher: Callable[[], object], *names: str) -> None:
        """Textual's `watch`, for several of the screen's reactives: it runs now, and when any of them changes."""
        for name in names:
            attribute = getattr(type(self), name)  # Textual would take a misspelt name, and never call.
            self.watch(self, attribute.name, watcher, init=False)  # type: ignore[arg-type]
        watcher()

    def heard(self, handle: Callable[[Any], object]) -> Callable[[Any], object]:
        """A listener that is safe to call from any task: `handle` runs among the screen's own messages."""
        return partial(self.call_later, handle)

    def attempt(self, work: Callable[[], Awaitable[object]], group: str = HOLDS_INPUT) -> Worker[None]:
        """Runs work in a worker, and shows its refusal. Any group but the usual one has one worker at a time."""

        async def guarded() -> None:
            try:
                await work()
            except Refused as refusal:
                self.refuse(refusal)

        return self.run_worker(guarded, group=group, description=group, exclusive=group != HOLDS_INPUT)

    @on(Prune)
    def _stop_working(self) -> None:
        """Textual would cancel its workers only once the widgets that they use have gone."""
        self.workers.cancel_node(self)

    def refuse(self, refusal: Refused) -> None:
        self.notify(refusal.message, severity="error")

    def action_move_focus(self, across: int, down: int) -> None:
        chain, focused = self.focus_chain, self.focused
        if focused is None:
            self.focus_next()
            return
        start = focused.region
        ahead = [
            (far, index)
            for index, widget in enumerate(chain)
            if (far := _distance(start, widget.region, across, down))
        ]
        if ahead:
            self.set_focus(chain[min(ahead)[1]])
        else:
            for scroller in focused.ancestors:
                if down and isinstance(scroller, Widget) and scroller.max_scroll_y:
                    scroller.scroll_relative(y=down, animate=False)


def refusable(action: Callable[Concatenate[S, P], Awaitable[object]]) -> Callable[Concatenate[S, P], None]:
    """Like Textual's `work`, for what a player asks for: later keys wait for it, and a refusal is shown."""

    @wraps(action)
    def start(surface: S, /, *args: P.args, **kwargs: P.kwargs) -> None:
        surface.attempt(partial(action, surface, *args, **kwargs))

    return start


def _distance(start: Region, end: Region, across: int, down: int) -> tuple[int, int] | None:
    """None unless `end` lies that way."""
    if across:
        far = (end.x - start.x) * across
        return (
            (far, abs(end.y - start.y)) if far > 0 and end.y < start.bottom and start.y < end.bottom else None
        )
    far = end.y - start.bottom if down > 0 else start.y - end.bottom
    aside = max(end.x - start.right + 1, start.x - end.right + 1, 0)
    return (far + aside // 12 + 1, abs(end.x - start.x)) if far >= 0 else None
