"""A client of the web door that is no browser, and so can send anything."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp

from tests.support.clients import Screen
from tests.support.waiting import until

MARKUP = "<b>\"'&amp;[red]</a>"


class Socket(Screen):
    """The app over a WebSocket. `told` has the latest of each kind of text frame."""

    def __init__(self, socket):
        self.socket, self.raw, self.told = socket, bytearray(), {}
        self.start_screen((80, 24))
        self._sending = set()
        self._reading = asyncio.create_task(self._read())

    @property
    def closed(self):
        return self._reading.done()

    async def _read(self):
        async for message in self.socket:
            if message.type == aiohttp.WSMsgType.BINARY:
                self.raw += message.data
            elif message.type == aiohttp.WSMsgType.TEXT:
                self.told.update([json.loads(message.data)])

    def type(self, keys):
        self._sending.add(asyncio.create_task(self.socket.send_json(["stdin", keys])))

    async def ended(self):
        """Waits for the server to close it, and returns the reason that it gave, if any."""
        await until(self._reading.done, lambda: self.text)
        return self.told.get("ended")

    async def rename(self, name):
        """From Profile."""
        await self.tap_on("Change")
        await self.sees("Your name")
        self.type(f"{name}\r")
        await until(lambda: name in self.text and "Your name" not in self.text, lambda: self.text)


class Visitor:
    def __init__(self, http, url):
        self.http, self.url = http, url

    @property
    def cookie(self):
        """The newest that may open a profile."""
        return max(
            ((one.key, one.value) for one in self.http.cookie_jar if one.key[-1].isdigit()), default=(0, None)
        )[1]

    async def get(self, path, **headers):
        """The status and the text."""
        async with self.http.get(self.url + path, headers=headers) as reply:
            return reply.status, await reply.text()

    async def post(self, path, origin=None, **options):
        headers = {} if origin == "" else {"Origin": origin or self.url}
        async with self.http.post(
            self.url + path, headers=headers, allow_redirects=False, **options
        ) as reply:
            await reply.read()
            return reply

    async def socket(self, path="/", origin=None, query="", **options):
        url = f"{self.url}/socket{path}?width=80&height=24&{query}"
        return Socket(await self.http.ws_connect(url, origin=origin or self.url, **options))

    async def profile(self):
        socket = await self.socket()
        await socket.tap_on("Profile")
        await socket.sees("Sign out")
        return socket


@asynccontextmanager
async def visitor(port, **options):
    jar, connector = aiohttp.CookieJar(unsafe=True), aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(cookie_jar=jar, connector=connector, **options) as http:
        yield Visitor(http, f"http://127.0.0.1:{port}")
