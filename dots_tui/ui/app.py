"""The app: the same locally and over SSH."""

import asyncio
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, Literal

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.reactive import var
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input
from typing_extensions import override

from dots_tui.accounts.profile import Profile
from dots_tui.destination import Destination
from dots_tui.errors import Refused
from dots_tui.games.state import CLAIM_AFTER_SECONDS
from dots_tui.listeners import Listeners
from dots_tui.notation.records import GameFile
from dots_tui.online.events import Arrived, Ended, Event
from dots_tui.services import Services
from dots_tui.solo.keyboard import record_of
from dots_tui.ui import themes
from dots_tui.ui.cards.question import Question
from dots_tui.ui.input_queue import OPENING, InputQueue
from dots_tui.ui.palettes import PALETTES
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.home import HomeScreen
from dots_tui.ui.screens.page import Page
from dots_tui.ui.surface import Surface
from dots_tui.ui.terminal.abilities import Abilities
from dots_tui.ui.terminal.output import adapted

_STYLES = Path(__file__).parent / "styles"
_URGENT_KEYS = ("ctrl+c", "ctrl+q", "ctrl+l")


class DotsApp(App[str], inherit_bindings=False):
    """Its result, if any, is a line to print once the terminal is restored."""

    TITLE = "Dots"
    CSS_PATH: ClassVar = [
        _STYLES / f"{name}.tcss"
        for name in ("widgets", "pages", "home", "boards", "cards", "assessment", "touch", "review")
    ]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit_at_once", priority=True),
        Binding("ctrl+l", "repaint", priority=True),
    ]
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    unseen = var(False)
    """Whether its browser has hidden it, or lost its connection."""
    attention = var("")
    """What waits for the player, if anything does."""

    def __init__(
        self,
        services: Services,
        destination: Destination | None = None,
        abilities: Abilities | None = None,
        **kwargs: Any,
    ) -> None:
        self.services, self.abilities = services, abilities or Abilities()
        self._settings = services.profile.settings
        super().__init__(**kwargs)
        self.inputs = InputQueue(self, self._deliver)
        self.signed_in = asyncio.Event()
        self.hand_overs: Listeners[tuple[Literal["copy", "share", "download"], str]] = Listeners()
        """In a browser, the page copies or shares a text, and downloads a path."""
        self._destination = destination or Destination()
        self._opening = asyncio.Lock()
        self._subscriptions = ExitStack()
        self._player_id = 0
        self.keyless = self.abilities.touch
        """On a touch screen, until a key is pressed."""
        self._quit_question: Question | None = None
        self.animation_level = "none"  # Smooth scrolling would be dozens of frames.
        self.console = Console(
            color_system="truecolor", file=self.console.file, force_terminal=True, highlight=False
        )
        for name in PALETTES:
            self.register_theme(themes.theme(name))
        self.set_reactive(App.theme, themes.theme_name(self._settings))
        self.set_class(not self.abilities.shades, "-unshaded", update=False)

    # Life.

    @override
    def get_default_screen(self) -> Screen[None]:
        self._home = HomeScreen(asleep=self._destination.screen != "home")
        return self._home

    def on_mount(self) -> None:
        self.run_worker(self.inputs.run, description="input")  # type: ignore[arg-type]

    def on_ready(self) -> None:
        """Signing in has slow imports, so it waits until the first frame is out."""
        self.run_worker(self._sign_in, description="sign in", group=OPENING)  # type: ignore[arg-type]

    def on_unmount(self) -> None:
        self._subscriptions.close()

    async def _sign_in(self) -> None:
        account, keep = self.services.account, self._subscriptions.callback
        try:
            await self.services.start()
        except Refused as refusal:
            return self.exit(refusal.message, return_code=1)
        self.services.backend.engine.warm_up()
        self._player_id = account.profile.id
        self._profile_changed(account.profile)
        keep(account.changes.add(partial(self.call_later, self._profile_changed)))
        if account.local:
            keep(account.endings.add(partial(self.call_later, self.exit)))
        if online := self.services.online:
            from dots_tui.ui.screens.online.inbox import InboxWatcher

            watcher = InboxWatcher(self, online)
            keep(online.events.add(partial(self.call_later, watcher.hear)))
            keep(online.inboxes.add(lambda _: self.call_later(watcher.ask)))
            keep(online.inboxes.add(lambda _: self.call_later(self.update_pages)))
            keep(online.events.add(partial(self.call_later, self._stop_warning)))
            keep(online.inboxes.add(lambda _: self.update_attention()))
            self.screen_change_signal.subscribe(self, lambda _: watcher.ask())
            self.screen_change_signal.subscribe(self, lambda _: self.update_attention())
            self.update_attention()
            watcher.hear(Arrived(online.inbox))
            watcher.ask()
        self.signed_in.set()
        try:
            await self.go(self._destination)
        except Refused as refusal:
            self.notify(refusal.message, severity="error")
        await asyncio.sleep(0)  # Whatever is to open takes its place in the queue.
        async with self._opening:
            if self._home.in_sight:
                self._home.call_later(self._home.resumed)
        return None

    def _profile_changed(self, profile: Profile) -> None:
        before, self._settings = self._settings, profile.settings
        self.theme = themes.theme_name(profile.settings)
        if (before.ascii, before.theme) != (profile.settings.ascii, profile.settings.theme):
            self._redraw()
        self.update_pages()
        if profile.id != self._player_id:
            self._player_id = profile.id
            self.run_worker(self._join, description="join", group=OPENING)  # type: ignore[arg-type]

    def _redraw(self) -> None:
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.notify_style_update()
                widget.refresh(layout=True)

    async def _join(self) -> None:
        try:
            await self.services.start()
        except Refused as refusal:
            self.notify(refusal.message, severity="error")

    def _stop_warning(self, event: Event) -> None:
        question = self._quit_question
        if isinstance(event, Ended) and question and question in self.screen_stack and not self._playing:
            question.close()

    def update_attention(self) -> None:
        """Safe to call from any task."""
        from dots_tui.ui.screens.online.attention import attention

        def update() -> None:
            self.attention = attention(self.services.need_online().inbox, self.screen_stack)

        self.call_later(update)

    @property
    def window_title(self) -> str:
        return " · ".join(filter(None, [self.attention, self.title]))

    @property
    def _playing(self) -> bool:
        return self.services.online is not None and self.services.online.inbox.playing

    @override
    async def action_quit(self) -> None:
        """During a live game, or with work unsaved, it warns first. The same key again goes through with it."""
        heading = "Quit without saving?"
        text = next(
            (page.unsaved for page in self.screen_stack if isinstance(page, Page) and page.unsaved), ""
        )
        if self._playing:
            heading = "Quit during a game?"
            text = (
                "Your game goes on, and your clock runs if it has one. "
                f"After {CLAIM_AFTER_SECONDS} seconds your opponent can claim the win."
            )
        if not text or self._quit_question in self.screen_stack:
            await self.action_quit_at_once()
            return
        self._quit_question = Question(heading, text, "Yes, quit", self.action_quit_at_once)
        self.push_screen(self._quit_question)

    async def action_quit_at_once(self) -> None:
        self.exit()

    # Screens.

    async def go(self, to: Destination) -> None:
        """Opens what a command line or a link asks for."""
        arguments = {
            "watch": to.game_id,
            "tournament": to.tournament,
            "board": to.file or to.game,
            "classic": to,
            "study": to.study_id,
        }
        if to.follow:
            await to.follow(self)
        elif to.screen in ("room", "watch", "tournament") and self.services.online is None:
            self.open(routes.page("hosting"))
        elif to.screen == "room":
            from dots_tui.ui.screens.online.waiting import arrive_in_room

            await arrive_in_room(self, to.room or "", to.terms)
        elif to.screen == "replay":
            self.open(routes.page("replay", await self.services.archive.game(to.game_id or 0)))
        elif to.game and to.game.seats > 2:
            self.open(routes.page("replay", record_of(to.file or GameFile(to.game))))
        elif to.screen != "home":
            self.open(
                routes.page(to.screen, arguments[to.screen])
                if to.screen in arguments
                else routes.page(to.screen)
            )

    def open(self, page: Page, above: type[Screen[Any]] | None = None) -> None:
        """Loads a page and then shows it. With `above`, it first closes screens until one of that class is on top."""
        self.run_worker(partial(self._open, page, above), description="open", group=OPENING)  # type: ignore[arg-type]

    async def _open(self, page: Page, above: type[Screen[Any]] | None) -> None:
        await self.signed_in.wait()
        async with self._opening:
            with ExitStack() as unless_shown:
                unless_shown.callback(page.release)
                try:
                    await page.load()
                except Refused as refusal:
                    self.notify(refusal.message, severity="error")
                    return
                if page.redundant:
                    return
                unless_shown.pop_all()
            while above and len(self.screen_stack) > 1 and not isinstance(self.screen, above):
                self.pop_screen()
            await self.push_screen(page)

    def close(self, screen: Screen[Any]) -> None:
        """Closes it, and any above it."""
        while screen in self.screen_stack[1:]:
            self.pop_screen()

    def update_pages(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                screen.call_later(screen.catch_up)

    def action_help(self) -> None:
        self.open(routes.page("help"))

    def action_standings(self, code: str) -> None:
        """Goes back to that tournament's page if it is open already."""
        page = routes.page("tournament", code)
        for below, above in pairwise(self.screen_stack):
            if type(below) is type(page) and getattr(below, "code", None) == code:
                return self.close(above)
        return self.open(page)

    @override
    def bell(self) -> None:
        if self._settings.bell:
            super().bell()

    @override
    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Shows plain text on the top page until the next key or tap. Safe to call from any task."""
        self.call_later(
            lambda: self._top_page.say([(message, "" if severity == "information" else "$error")])
        )

    @override
    def clear_notifications(self) -> None:
        self._top_page.say("")

    @property
    def _top_page(self) -> Page:
        return next((page for page in reversed(self.screen_stack) if isinstance(page, Page)), self._home)

    # The terminal.

    @override
    async def on_event(self, event: events.Event) -> None:
        from_terminal = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if from_terminal and not (isinstance(event, events.Key) and event.key in _URGENT_KEYS):
            self.inputs.add(event)
        elif not isinstance(event, events.AppBlur | events.AppFocus):  # These restyle every widget.
            await super().on_event(event)

    async def _deliver(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown):
            self.clear_notifications()
        if isinstance(event, events.Key) and self.keyless and self._is_from_keyboard(event):
            self._show_keys()
            if event.key in ("enter", "space") and getattr(self.focused, "has_cursor", False):
                return  # It would draw wherever the cursor, unseen until now, happens to be.
        if (
            isinstance(event, events.MouseDown)
            and self.mouse_over
            and event.screen_offset != self.mouse_position
        ):
            # The movement that led here may have been dropped, and something else would stay lit.
            await super().on_event(events.MouseMove.from_event(self.screen, event))
        await super().on_event(event)

    def _is_from_keyboard(self, key: events.Key) -> bool:
        """A phone's own keyboard types into fields, and its Back is Esc."""
        return key.key != "escape" and not isinstance(self.focused, Input)

    def _show_keys(self) -> None:
        self.keyless = False
        for screen in self.screen_stack:
            if isinstance(screen, Surface):
                screen.fit_window()
        self._redraw()

    @property
    def ascii_only(self) -> bool:
        return self._settings.ascii or not self.abilities.unicode

    @property
    def animated(self) -> bool:
        return self.services.pace() > 0

    def adapt(self, output: str) -> str:
        return adapted(output, self.abilities, self.theme, self.ascii_only)

    def action_repaint(self) -> None:
        self.refresh()

    @override
    def update_styles(self, node: DOMNode, animate: bool = True) -> None:
        """A widget is styled when it is mounted. Textual would also style it for each class that it gets before."""
        if node is self or node.has_parent:
            super().update_styles(node, animate)

    @override
    def get_css_variables(self) -> dict[str, str]:
        self.theme_variables = themes.variables(themes.theme_name(self._settings))
        return self.theme_variables

    @override
    def get_line_filters(self) -> list[LineFilter]:
        """None: Textual's go by the server's own environment."""
        return []
