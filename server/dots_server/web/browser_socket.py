"""One WebSocket. A session may have several, one after another."""

import asyncio
import json
from collections.abc import Callable

from aiohttp import WSMsgType, web

from dots_server.session.door import GOODBYE_SECONDS
from dots_server.session.pacing import TokenBucket
from dots_server.web.wire import WebWire
from dots_tui.errors import Refused

FRAMES_PER_SECOND, BURST_FRAMES = 300, 1000


class BrowserSocket:
    def __init__(self, wire: WebWire, response: web.WebSocketResponse, most_unsent: int) -> None:
        self.wire, self._response, self._most_unsent = wire, response, most_unsent
        self._outbox: asyncio.Queue[bytes | str | None] = asyncio.Queue()

    def post(self, frame: bytes | str) -> None:
        self._outbox.put_nowait(frame)

    def close(self, reason: str, line: str) -> None:
        self.post(farewell(reason, line))
        self._outbox.put_nowait(None)
        asyncio.get_running_loop().call_later(GOODBYE_SECONDS, self.wire.cut)

    async def send(self) -> None:
        """Until `close`. Raises `Refused` for a client that has stopped reading."""
        while (frame := await self._outbox.get()) is not None:
            await (
                self._response.send_str(frame) if isinstance(frame, str) else self._response.send_bytes(frame)
            )
            if self.wire.unsent > self._most_unsent:
                raise Refused("not-reading", "The browser has stopped reading.")

    async def receive(self, obey: Callable[[object], None]) -> None:
        """Until the socket closes. Raises `Refused` for what no browser would send."""
        frames = TokenBucket(FRAMES_PER_SECOND, BURST_FRAMES)
        async for message in self._response:
            if frames.borrow(1):
                raise excess()
            if message.type == WSMsgType.PING and not self.wire.full:
                await self._response.pong(message.data)
            elif message.type == WSMsgType.TEXT:
                try:
                    with self.wire.meter.running():
                        obey(json.loads(message.data))
                except (ValueError, RecursionError):
                    raise Refused("protocol", "That is not a terminal's message.") from None


def excess() -> Refused:
    return Refused("excess", "That is more input than the server takes.")


def farewell(reason: str, line: str) -> str:
    return json.dumps(["ended", {"reason": reason, "line": line}])
