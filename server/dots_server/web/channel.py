"""A browser's tab as a channel, in the language of Textual's terminal client."""

import json
import time
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App

from dots_server.session.channel import Channel
from dots_server.session.driver import ENTER
from dots_server.session.pacing import Meter
from dots_server.session.session import ServedApp
from dots_server.settings import Settings
from dots_server.web.browser_socket import BrowserSocket, excess
from dots_server.web.fields import Fields
from dots_server.web.trail import Trail
from dots_server.web.wire import FRAMING
from dots_tui.accounts.account import RESTORED, SIGNED_OUT
from dots_tui.ui.board.view import BoardView
from dots_tui.ui.cards.code import ShowsSecret
from dots_tui.ui.terminal.reader import MAX_PASTE

MAX_FRAME_BYTES = FRAMING * MAX_PASTE + 1024
MAX_UNREAD_BYTES = 4 * MAX_PASTE + 1024


class BrowserChannel(Channel):
    """Output goes as binary frames. A text frame, either way, is `[kind, value]`: see `static/messages.js`."""

    def __init__(self, settings: Settings, meter: Meter, key: str, path: str) -> None:
        super().__init__(settings, meter)
        self.term = "xterm-direct"
        self.socket: BrowserSocket | None = None
        self._key, self._path, self._hidden = key, path, False
        self._trail: Trail | None = None
        self._told: dict[str, object] = {"secret": ""}
        self._fields = Fields()
        self._app: weakref.ref[ServedApp] | None = None
        """The channel may outlive the app, and must not keep it."""
        self.new_cookie = ""
        """A newcomer's. The page has it set again, by a plain request."""

    def attach(self, socket: BrowserSocket, address: str) -> None:
        """A page that comes back may be a new one, so it is told everything again."""
        if self.socket:
            self.socket.close("moved", "This page is now open in another tab.")
            self.socket.wire.on_flow = lambda: None
            self.detach()
        self.socket, self.meter, self.address = socket, socket.wire.meter, address
        self.dead_since = None
        socket.wire.on_flow = lambda: self._set_behind(socket.wire.full)
        self._be_here(True)
        if self._trail:
            self.write(ENTER)
            for kind, value in self._told.items():
                self._announce(kind, value)
            self._trail.repeat()
            self._in_app(ServedApp.action_repaint)

    def detach(self) -> None:
        self._let_go()
        self._hidden = False
        self._set_behind(False)
        self._be_here(False)

    def drop(self) -> None:
        self._let_go()
        self._lose()

    def _let_go(self) -> None:
        if self.socket:
            self._judge_silence(self.socket.wire.heard_at)
        self.socket = None

    def _be_here(self, here: bool) -> None:
        (self.here if here else self.gone).set()
        (self.gone if here else self.here).clear()
        self._show_if_seen()

    def _show_if_seen(self) -> None:
        unseen = self._hidden or self.socket is None
        self._in_app(lambda app: setattr(app, "unseen", unseen))

    def resize(self, width: object, height: object) -> None:
        if not (isinstance(width, int) and isinstance(height, int) and width >= 0 and height >= 0):
            raise ValueError("not a size")
        self._resize(width, height)

    def write(self, text: str, error: bool = False) -> None:
        """Once it is ending, the last frame stays on the page, under the reason."""
        if text == "\a":
            self._announce("bell", True)
        elif not self.ending.done():
            self._post(text.encode(errors="replace"))

    def painted(self, app: App[Any]) -> None:
        if app.screen_stack and not (self.behind or self.ending.done()):
            self._tell("fields", self._fields.on(app.screen))
            self._tell("secret", app.screen.secret if isinstance(app.screen, ShowsSecret) else "")
            self._tell("fine-board", _fine_board(app) if self.touch else None)
            self._tell("ground", app.current_theme.background)
        if isinstance(app, ServedApp) and self._app is None:
            self._follow(app)
        if self._trail:
            self._trail.check()

    def _follow(self, app: ServedApp) -> None:
        """What the page needs that comes with no frame."""
        self._app, account, plain_title = weakref.ref(app), app.services.account, app.title
        self._announce("cookie", self.new_cookie)
        self._told["lasting"] = account.lasting
        account.changes.add(lambda _: self._tell("lasting", account.lasting))
        self._tell("title", "")
        app.titles.add(lambda title: self._tell("title", "" if title == plain_title else title))
        app.hand_overs.add(lambda handed: self._announce(*handed))
        self._trail = Trail(self._path, self._tell_trail)
        app.run_worker(partial(self._trail.follow, app), description="trail")  # type: ignore[arg-type]

    def _tell_trail(self, paths: list[str]) -> None:
        if not self.ending.done():
            self._announce("below", paths[:-1])
            self._announce("path", paths[-1])

    def _in_app(self, work: Callable[[ServedApp], object]) -> None:
        if not self.ending.done() and self._app and (app := self._app()):
            app.call_later(work, app)

    def _tell(self, kind: str, value: object) -> None:
        """A state, which the page hears of when it changes."""
        if value != self._told.get(kind):
            self._told[kind] = value
            self._announce(kind, value)

    def _announce(self, kind: str, value: object) -> None:
        self._post(json.dumps([kind, value]))

    def exit(self, status: int) -> None:
        ending = self.ending.result()
        if ending.line == SIGNED_OUT:
            self._announce("signed-out", self._key)
        elif ending.line == RESTORED:
            self._announce("restored", True)
        if self.socket:
            self.socket.close(ending.reason, ending.line)
        self._trail = None

    def _post(self, frame: bytes | str) -> None:
        if self.socket:
            self.socket.post(frame)

    def hear(self, socket: BrowserSocket, message: object) -> None:
        if len(self._input) > MAX_UNREAD_BYTES:
            raise excess()
        if socket is self.socket:
            self._obey(message)

    def _obey(self, message: object) -> None:
        match message:
            case ["stdin", str(text)]:
                self._receive(text.encode(errors="replace"))
            case ["resize", {"width": width, "height": height}]:
                self.resize(width, height)
            case ["field", {"id": str(id), "value": str(value)}]:
                self.last_input, value = time.monotonic(), value.encode(errors="replace").decode()
                self._in_app(lambda app: self._fields.fill(app.screen, id, value))
            case ["copied", True]:
                self._in_app(lambda app: app.notify("Copied."))
            case ["back" | "forward" as way, str(path)] if self._trail:
                self.last_input = time.monotonic()
                self._trail.move(path if way == "forward" else None)
            case ["hidden", bool(hidden)]:
                self._hidden = hidden
                self._show_if_seen()
            case ["ping", str(mark)] if not self.behind:
                self._announce("pong", mark[:32])


def _fine_board(app: App[Any]) -> list[float] | None:
    """Its edges, as shares of the window's width and height."""
    if isinstance(board := app.focused, BoardView) and board.aimed_at:
        return [edge / size for edge, size in zip(board.region.corners, [*app.size] * 2, strict=True)]
    return None
