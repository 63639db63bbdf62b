"""What every screen shares: a canvas, the top bar, cards, notices, and the way that keys and taps find actions."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

from textual.geometry import Offset, Region
from textual.layout import Layout
from textual.strip import Strip

from dots_tui.errors import Refused
from dots_tui.play.listeners import Stop
from dots_tui.play.services import Services
from dots_tui.ui.internals import BareScreen
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text, spans
from dots_tui.ui.paint.theme import Theme
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.focus import focus_after, focused
from dots_tui.ui.widgets.placed import PLACES
from dots_tui.ui.widgets.top_bar import WIDE, paint_banner, paint_title, paint_ways_out

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

T = TypeVar("T")
SMALLEST = (32, 12)


class TooSmall(Exception):
    """Raised while painting, with the columns and rows that would do."""


class Page(BareScreen, inherit_css=False):
    """Paints itself from its state in `paint`, which runs after every key, tap, action and piece of news."""

    AUTO_FOCUS = ""
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self.styles.background = "black"  # Opaque, or Textual would keep the screens behind it laid out.
        self.canvas = Canvas(0, 0, Theme())
        self.cards: list[Card] = []
        self.focus_id: str | None = None
        self.notice: Text = ""
        self.trouble: Refused | None = None
        self.opened = asyncio.Event()
        self._cramped = False
        self._stops: list[Stop] = []
        self._jobs: set[asyncio.Task[None]] = set()

    @property
    def dots(self) -> "DotsApp":
        return cast("DotsApp", self.app)

    @property
    def services(self) -> Services:
        return self.dots.services

    # What a screen overrides.

    async def load(self) -> None:
        """Runs once the player is signed in, and before `paint`. Keys wait for it; a refusal closes the page."""

    def paint(self, canvas: Canvas, area: Region) -> None:
        raise NotImplementedError

    def top_title(self) -> Text:
        return [(self.heading, "bright bold")]

    def cramped_buttons(self) -> list[Button]:
        """What to offer when `paint` finds the window too small."""
        return []

    def top_buttons(self) -> list[Button]:
        return []

    def action_for(self, key: str) -> Action | None:
        """What a key does if no button has it. `key` is a character, or a name such as `left`."""
        return None

    def action_at(self, point: Offset) -> Action | None:
        """What a tap does if it is on no button."""
        return None

    @property
    def decided(self) -> bool:
        """Whether a verdict shows, so that Enter moves on instead of drawing a line."""
        return False

    def resumed(self) -> object:
        """Runs as an action when the page above this one closes."""
        return None

    def back(self) -> object:
        self.dots.close_page(self)
        return None

    # What a screen calls.

    def show(self, card: Card) -> None:
        self.cards.append(card)

    def say(self, message: Text, tone: str = "text") -> None:
        """Shows a message until the next key or tap."""
        self.notice = spans(message, tone)

    def keep(self, stop: Stop) -> None:
        """Calls `stop` when the page closes."""
        self._stops.append(stop)

    def heard(self, handle: Callable[[T], object]) -> Callable[[T], object]:
        """A listener that is safe to call from any task: `handle` runs as an action in the page's own."""
        return lambda news: self.call_later(self._take_news, partial(handle, news))

    def set_trouble(self, trouble: Refused | None) -> None:
        self.trouble = trouble

    def act(self, action: Action, redraw: bool = True) -> "asyncio.Task[None] | None":
        """Runs an action, shows its refusal, and then redraws. One that must wait becomes a job of this page's."""
        try:
            if inspect.isawaitable(result := action()) and not isinstance(result, asyncio.Task):
                job = asyncio.create_task(self._finish(result))
                self._jobs.add(job)
                job.add_done_callback(self._jobs.discard)
                if inspect.iscoroutine(result):  # In case the job is cancelled before it begins.
                    job.add_done_callback(lambda _: result.close())
                return job
        except Refused as refusal:
            self._refuse(refusal)
        if redraw:
            self.dots.redraw()
        return None

    def _take_news(self, action: Action) -> None:
        # Home hears the news of the account and the inbox, which shows on every page.
        self.act(action, redraw=self.is_active or self._is_home)

    async def _finish(self, work: Awaitable[object]) -> None:
        try:
            await work
        except Refused as refusal:
            self._refuse(refusal)
        except Exception as error:
            self.dots.crash(error)
        self.dots.redraw()

    def _refuse(self, refusal: Refused) -> None:
        if self.card:
            self.card.error = refusal.message
        else:
            self.dots.page.say(refusal.message, "bad")

    # Life.

    def on_mount(self) -> None:
        self.act(self._open)
        self.dots.redraw()

    async def _open(self) -> None:
        try:
            await self.dots.signed_in.wait()
            await self.load()
        except Refused:
            self.cards.clear()
            self.dots.close_page(self)
            raise
        finally:
            self.opened.set()

    def on_unmount(self) -> None:
        self.opened.set()
        for job in self._jobs:
            job.cancel()
        while self._stops:
            self._stops.pop()()

    # Input.

    @property
    def card(self) -> Card | None:
        self.cards = [card for card in self.cards if not card.closed]
        return self.cards[-1] if self.cards else None

    def press(self, key: str) -> object:
        self.notice, card, keys = "", self.card, self.canvas.keys
        if card and key == "escape":
            return card.cancel()
        if card and card.type(key):
            return None
        action = keys.get(key) or keys.get(key.lower())
        if action is None and not (card or self._cramped):
            action = self.action_for(key)
        if action is None and key in ("enter", " ") and (target := focused(self.canvas)):
            action = target.action
        if action is None:
            action = {"q": self.app.exit, "?": self.dots.open_help, "escape": self.back}.get(key.lower())
        if action:
            return action()
        (card or self).focus_id = focus_after(self.canvas, key) or (card or self).focus_id
        return None

    def tap(self, point: Offset) -> object:
        self.notice = ""
        for target in reversed(self.canvas.targets):
            if target.tappable and target.region.contains_point(point):
                if target.focus_id:
                    (self.card or self).focus_id = target.focus_id
                return target.action()
        action = None if self.card or self._cramped else self.action_at(point)
        return action and action()

    # Painting.

    @property
    def layout(self) -> Layout:
        return PLACES

    def render_lines(self, crop: Region) -> list[Strip]:
        return self.canvas.strips(crop)

    def painted(self, theme: Theme) -> Canvas:
        canvas = self.canvas = Canvas(*self.app.size, theme)
        self._cramped = False
        try:
            if canvas.width < SMALLEST[0] or canvas.height < SMALLEST[1]:
                raise TooSmall(*SMALLEST)
            self._paint_page(canvas)
            if card := self.card:
                self._paint_card(canvas, card)
        except TooSmall as needed:
            self._paint_too_small(canvas, needed)
        if self.notice:
            paint_banner(canvas, self.notice)
        elif self.trouble:
            paint_banner(canvas, [("Reconnecting... ", "bad bold"), self.trouble.message])
        return canvas

    def _paint_page(self, canvas: Canvas) -> None:
        canvas.begin_layer(None if self.card else self.focus_id)
        try:
            if self.ready:
                self.paint(canvas, Region(0, 1, canvas.width, canvas.height - 1))
        except TooSmall as needed:
            Column(canvas, 0, self._paint_too_small(canvas, needed) + 1, canvas.width, False).buttons(
                self.cramped_buttons(), "center"
            )
        canvas.fill(Region(0, 0, canvas.width, 1), "panel")
        self._paint_ways_out(canvas)
        buttons = [*self.top_buttons(), Button("Help" * (canvas.width >= WIDE), "?", self.dots.open_help)]
        online = self.services.online
        paint_title(
            canvas, self.top_title(), buttons, self._is_home, offer_open=bool(online and online.inbox.offer)
        )

    def _paint_card(self, canvas: Canvas, card: Card) -> None:
        region = self.place_card(canvas, card)
        if region.height > canvas.height:
            raise TooSmall(canvas.width, region.height)
        if card.DIMS and not card.ASIDE:
            canvas.dim(range(1, canvas.height))
        canvas.begin_layer(card.focus_id or next((button.focus_id for button in card.buttons()), None))
        if region.y:
            self._paint_ways_out(canvas)
        card.paint(canvas, region)

    def _paint_ways_out(self, canvas: Canvas) -> None:
        paint_ways_out(canvas, None if self._is_home else self.back, self.app.exit)

    def _paint_too_small(self, canvas: Canvas, needed: TooSmall) -> int:
        """Returns the row after its message."""
        self._cramped = True
        canvas.begin_layer(None)
        canvas.fill(canvas.region, "page")
        if canvas.width >= SMALLEST[0] // 2 and canvas.height > 4:
            self._paint_ways_out(canvas)
        column = Column(canvas, 0, max(0, canvas.height // 2 - 2), canvas.width)
        column.text([("Too small.", "bright bold"), " Needs {}×{}.".format(*needed.args)], align="center")
        return column.y

    @property
    def ready(self) -> bool:
        """Whether there is anything to paint yet."""
        return self.opened.is_set()

    def place_card(self, canvas: Canvas, card: Card) -> Region:
        return card.place(canvas)

    @property
    def _is_home(self) -> bool:
        return self.app.screen_stack[:1] == [self]
