"""A modal card: while it is open, nothing behind it takes a key or a tap, but for some of the top bar."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import ClassVar, Self

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.color import TRANSPARENT, Color
from textual.geometry import Region, Size
from textual.renderables.background_screen import BackgroundScreen
from textual.screen import ModalScreen
from textual.strip import Strip
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.ui.surface import Scroller, Surface
from dots_tui.ui.text import Text, content
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, FlatButton
from dots_tui.ui.widgets.words import Words


class Frame(Scroller):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self.border_title = self._heading = content([(heading, "bold")])

    def show_heading(self, heading: Text) -> None:
        self._heading = content(heading).stylize_before("bold")
        if self.outer_size:
            self.on_resize()

    def on_resize(self) -> None:
        """A border has one title, so the cross that closes the card is the end of it."""
        room = self.outer_size.width - 10
        heading = self._heading.truncate(room, ellipsis=True)
        self.border_title = heading + content([f" {'─' * (room - heading.cell_length)} ", ("×", "$muted")])


@lru_cache(maxsize=512)
def _tinted(row: tuple[Segment, ...], tint: Color) -> Strip:
    """Most rows are the same from one frame, and one player, to the next."""
    return Strip(BackgroundScreen.process_segments(row, tint))


class Card(Surface[None], ModalScreen[None], inherit_css=False):
    """Its text stands above whatever `compose_body` yields, and its buttons below."""

    AUTO_FOCUS = "#buttons FlatButton"
    BUTTONS: ClassVar[tuple[str, ...]] = ()
    """Actions, each with a binding."""
    TAKES_TEXT: ClassVar[bool] = False
    TYPING_FIRST: ClassVar[bool] = True
    """If not, its field waits for a tap: a phone's keyboard would hide the rest."""
    PASSES: ClassVar[str] = ".way-out"
    """Selects the page's buttons that work behind it."""
    page_buttons: Sequence[FlatButton] = ()
    """For actions of the page. The card has no bindings for them, so their keys press them."""

    _picture: tuple[Size, list[Strip]] | None = None

    def __init__(self, heading: str, text: Text = "") -> None:
        super().__init__()
        self.heading, self.text = heading, text
        self.closing = False
        self._frame, self._error = Frame(heading), Words(id="error")

    def size_classes(self) -> dict[str, bool]:
        width, height = self.app.size
        return super().size_classes() | {"-tiny": width < 40 or height < 20}

    @property
    def dims(self) -> bool:
        """Whether its stylesheet dims the page."""
        return self.host.abilities.shades

    @property
    def has_field(self) -> bool:
        return self.TAKES_TEXT

    @override
    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.compose_body()
            yield self._error
            yield ButtonRow(*self.buttons(), id="buttons")

    def on_mount(self) -> None:
        if self.touch and not self.TYPING_FIRST:
            self.set_focus(self.query(FlatButton).first(), scroll_visible=False)

    @override
    def refresh(self, *regions: Region, **what: bool) -> Self:
        self._picture = None
        return super().refresh(*regions, **what)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        """What lies behind it. Textual tells only the top card when that changes, so the others keep no picture."""
        stack, console, size = self.app.screen_stack, self.app.console, self.outer_size
        if self not in stack:  # It has closed.
            return super().render_lines(crop)
        if not (self._picture and self._picture[0] == size and self.is_active):
            behind = BackgroundScreen(stack[stack.index(self) - 1], TRANSPARENT)
            rows = console.render_lines(behind, console.options.update_dimensions(*size))
            self._picture = size, [_tinted(tuple(row), self.styles.background) for row in rows]
        return [line.crop(crop.x, crop.right) for line in self._picture[1][crop.y : crop.bottom]]

    def compose_body(self) -> ComposeResult:
        yield Words(self.text)

    def buttons(self) -> list[FlatButton]:
        return [*self.page_buttons, *(ActionButton(self, action, focusable=True) for action in self.BUTTONS)]

    def refuse(self, refusal: Refused) -> None:
        self.show_error(refusal.message)

    def show_error(self, message: str) -> None:
        self._error.show(message)
        if message:
            self._frame.scroll_end(animate=False)

    def close(self) -> None:
        """Now, or as soon as what covers it has closed."""
        self.closing = True
        if self.is_active:
            self.dismiss()

    def action_back(self) -> None:
        self.close()

    def on_screen_resume(self) -> None:
        if self.closing:
            self.close()
        elif not self._frame.visible:
            self._frame.visible = True

    def on_screen_suspend(self) -> None:
        if not self.closing:
            self._frame.visible = False  # One card at a time.

    async def on_click(self, event: events.Click) -> None:
        frame, rows = self._frame.region, self.tap_rows
        cross = Region(frame.right - 7, frame.y - rows // 2, 7, rows)
        if cross.contains_point(event.screen_offset) and not isinstance(event.widget, FlatButton):
            self.action_back()
        elif event.widget is self:
            await self._pass_on(event, lambda button: button.region.contains_point(event.screen_offset))

    async def on_key(self, event: events.Key) -> None:
        """It runs after a subclass's own, which calls `prevent_default` for a key that it has used."""
        if button := next((one for one in self.page_buttons if one.key == event.key and one.display), None):
            event.prevent_default().stop()
            button.press()
        elif event.key not in self.active_bindings:
            await self._pass_on(event, lambda button: button.key == event.key)

    async def _pass_on(self, event: events.Event, meant: Callable[[ActionButton], bool]) -> None:
        if self.is_active and (button := next(filter(meant, self._passed()), None)):
            event.stop()
            # Not pressed: keys typed ahead would not wait for a button behind the card.
            await button.owner.run_action(button.binding.action)

    def _passed(self) -> list[ActionButton]:
        page = next(screen for screen in reversed(self.app.screen_stack) if not screen.is_modal)
        return [button for button in page.query(self.PASSES).results(ActionButton) if button.display]

    def faded(self, buttons: Iterable[FlatButton]) -> list[FlatButton]:
        """The page's buttons that would look live, although a tap or their key does not reach them."""
        if self.dims:
            return []
        live = [button for button in self._passed() if not (self.has_field and button.key.isascii())]
        return [button for button in buttons if button not in live]
