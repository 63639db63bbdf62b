"""The app: the same locally and over SSH."""

import asyncio
from typing import TYPE_CHECKING, Any, NoReturn, cast

from textual import events
from textual.app import App
from textual.notifications import SeverityLevel

from dots_tui.errors import Refused
from dots_tui.play.accounts.profile import Profile
from dots_tui.play.destination import Destination
from dots_tui.play.services import Services
from dots_tui.ui.inputs import Inputs
from dots_tui.ui.internals import send_to_terminal
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.depth import Depth
from dots_tui.ui.paint.theme import Theme
from dots_tui.ui.screens.home import HomeScreen
from dots_tui.ui.screens.page import Page

if TYPE_CHECKING:
    from dots_tui.ui.online.usher import Usher


def _raise(error: Exception) -> NoReturn:
    raise error


class DotsApp(App[str], inherit_css=False, inherit_bindings=False):
    """Its result, if any, is a line to print once the terminal is restored."""

    TITLE = "Dots"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self,
        services: Services,
        destination: Destination | None = None,
        depth: Depth = "truecolor",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.services, self.depth = services, depth
        self.inputs = Inputs(self)
        self.signed_in = asyncio.Event()
        self._destination = destination or Destination()
        self._home = HomeScreen()
        self._on_terminal: Canvas | None = None
        self._player_id = 0
        self._mounted = False
        self._usher: Usher | None = None

    def get_default_screen(self) -> Page:
        return self._home

    @property
    def page(self) -> Page:
        return cast(Page, self.screen)

    # Life.

    def on_mount(self) -> None:
        if self._destination.screen != "home":
            self._home.act(lambda: self._home.go(self._destination))
        self._mounted = True
        self.redraw()
        self.app_resume_signal.subscribe(self, lambda _: self.repaint())
        self._home.act(self.inputs.run)

    def on_ready(self) -> None:
        self._home.act(self._sign_in)  # Its imports are slow, so it waits until the first frame is out.

    async def _sign_in(self) -> None:
        account = self.services.account
        try:
            await self.services.start()
        except Refused as refusal:
            return self.exit(refusal.message, return_code=1)
        self.services.backend.engine.warm_up()
        self._player_id = account.profile.id
        self._home.keep(account.changes.add(self._home.heard(self._profile_changed)))
        if account.local:
            self._home.keep(account.endings.add(self._home.heard(self.exit)))
        if online := self.services.online:
            from dots_tui.ui.online.usher import Usher

            self._usher = Usher(self, online)
            self._home.keep(online.inboxes.add(self._home.heard(self._usher.heard)))
            self._usher.heard()
        self.signed_in.set()
        return None

    async def _profile_changed(self, profile: Profile) -> None:
        if profile.id != self._player_id:
            self._player_id = profile.id
            await self.services.start()
            if self._usher:
                self._usher.heard()

    def crash(self, error: Exception) -> None:
        """Ends the app as an error in a message handler would."""
        self.call_later(_raise, error)

    # Pages.

    def open_page(self, page: Page) -> None:
        self.push_screen(page)

    def close_page(self, page: Page) -> None:
        """Closes it, and any above it."""
        if page in self.screen_stack[1:]:
            while page in self.screen_stack:
                self.page.opened.set()
                self.pop_screen()
            self.page.act(self.page.resumed)

    def open_help(self) -> None:
        from dots_tui.ui.screens.help import HelpScreen

        if not isinstance(self.page, HelpScreen):
            self.open_page(HelpScreen())

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = True,
    ) -> None:
        """Shows plain text on the top page until the next key or tap. Safe to call from any task."""
        tone = "text" if severity == "information" else "bad"
        self._home.heard(lambda _: self.page.say(message, tone))(None)

    # The terminal.

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste):
            self.inputs.add(event)
        elif not isinstance(event, events.AppBlur | events.AppFocus):  # These restyle every widget.
            await super().on_event(event)
            if isinstance(event, events.Resize) and self._mounted:
                self.repaint()

    def repaint(self) -> None:
        """Sends a whole frame, to a terminal that has missed some."""
        self._on_terminal = None
        self._home.call_later(self.redraw)

    def redraw(self) -> None:
        """Paints the top page, and sends the terminal the cells that changed."""
        if not (self._mounted and self.is_running and self.screen_stack):
            return
        if self._usher:
            self._usher.visit(self.page)
        settings = self.services.account.profile.settings
        canvas = self.page.painted(Theme(settings.theme, self.depth, settings.ascii))
        if codes := canvas.changes_since(self._on_terminal):
            send_to_terminal(self, codes)
        self._on_terminal = canvas
