"""A WebSocket as a channel, in the language of Textual's terminal client."""

import asyncio
import json
import time
import weakref
from collections.abc import Callable
from typing import Any

from aiohttp import WSMsgType, web
from textual.app import App

from dots_server.session.channel import Channel
from dots_server.session.pacing import Meter, TokenBucket
from dots_server.session.session import ServedApp
from dots_server.settings import Settings
from dots_server.web.fields import Fields
from dots_server.web.screen_paths import path_of
from dots_server.web.wire import FRAMING, WebWire
from dots_tui.accounts.account import RESTORED, SIGNED_OUT
from dots_tui.errors import Refused
from dots_tui.ui.board.view import BoardView
from dots_tui.ui.cards.code import ShowsSecret
from dots_tui.ui.terminal.reader import MAX_PASTE

MAX_FRAME_BYTES = FRAMING * MAX_PASTE + 1024
FRAMES_PER_SECOND, BURST_FRAMES = 300, 1000
MAX_UNREAD_BYTES = 64 * 1024


class BrowserChannel(Channel):
    """Output goes as binary frames. A text frame, either way, is `[kind, value]`: see `static/messages.js`."""

    def __init__(
        self, settings: Settings, meter: Meter, wire: WebWire, socket: web.WebSocketResponse, key: str
    ) -> None:
        super().__init__(settings, meter)
        self.term = "xterm-direct"
        self._wire, self._socket, self._key = wire, socket, key
        self._outbox: asyncio.Queue[bytes | str | None] = asyncio.Queue()
        self._told: dict[str, object] = {"path": "/", "secret": ""}
        self._fields = Fields()
        self._app: weakref.ref[ServedApp] | None = None
        """The channel may outlive the app, and must not keep it."""
        self.new_cookie = ""
        """A newcomer's. The page has it set again, by a plain request."""
        wire.on_flow = lambda: self._set_behind(wire.full)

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
            self._tell("path", path_of(app.screen_stack))
            self._tell("fields", self._fields.on(app.screen))
            self._tell("secret", app.screen.secret if isinstance(app.screen, ShowsSecret) else "")
            self._tell("fine-board", _fine_board(app) if self.touch else None)
            self._tell("ground", app.current_theme.background)
        if isinstance(app, ServedApp) and self._app is None:
            self._follow(app)

    def _follow(self, app: ServedApp) -> None:
        """What the page needs that comes with no frame."""
        self._app, account, plain_title = weakref.ref(app), app.services.account, app.title
        self._announce("cookie", self.new_cookie)
        self._told["lasting"] = account.lasting
        account.changes.add(lambda _: self._tell("lasting", account.lasting))
        self._tell("title", "")
        app.titles.add(lambda title: self._tell("title", "" if title == plain_title else title))
        app.hand_overs.add(lambda handed: self._announce(*handed))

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
        self._post(farewell(ending.reason, ending.line))
        self._post(None)

    def _post(self, frame: bytes | str | None) -> None:
        if not self.closed:
            self._outbox.put_nowait(frame)

    async def send(self) -> None:
        """Until `exit`. Raises `Refused` for a client that has stopped reading."""
        while (frame := await self._outbox.get()) is not None:
            await (self._socket.send_str(frame) if isinstance(frame, str) else self._socket.send_bytes(frame))
            if self._wire.unsent > self._settings.output_buffer_kb * 1024:
                raise Refused("not-reading", "The browser has stopped reading.")

    async def receive(self) -> None:
        """Until the socket closes. Raises `Refused` for what no browser would send."""
        frames = TokenBucket(FRAMES_PER_SECOND, BURST_FRAMES)
        async for message in self._socket:
            if frames.borrow(1) or len(self._input) > MAX_UNREAD_BYTES:
                raise Refused("excess", "That is more input than the server takes.")
            if message.type == WSMsgType.PING and not self.behind:
                await self._socket.pong(message.data)
            elif message.type == WSMsgType.TEXT:
                try:
                    with self.meter.running():
                        self._obey(json.loads(message.data))
                except (ValueError, RecursionError):
                    raise Refused("protocol", "That is not a terminal's message.") from None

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
            case ["ping", str(mark)] if not self.behind:
                self._announce("pong", mark[:32])

    def drop(self) -> None:
        self._outbox = asyncio.Queue()  # What was waiting is not sent.
        self._lose()


def _fine_board(app: App[Any]) -> list[float] | None:
    """Its edges, as shares of the window's width and height."""
    if isinstance(board := app.focused, BoardView) and board.aimed_at:
        return [edge / size for edge, size in zip(board.region.corners, [*app.size] * 2, strict=True)]
    return None


def farewell(reason: str, line: str) -> str:
    return json.dumps(["ended", {"reason": reason, "line": line}])
