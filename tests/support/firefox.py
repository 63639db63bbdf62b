"""Real Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import asyncio
import itertools
import json
from contextlib import asynccontextmanager

import aiohttp

from tests.support.clients import Screen
from tests.support.databases import require_program
from tests.support.waiting import PATIENCE, until

_FOLLOW_SOCKETS = """(tell) => {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      const query = new URL(url).searchParams;
      tell(JSON.stringify({ size: ["width", "height"].map((name) => Number(query.get(name))) }));
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") tell(JSON.stringify({ output: [...new Uint8Array(data)] }));
      });
    }
  };
  addEventListener("error", ({ message }) => tell(JSON.stringify({ error: message })));
}"""
ENTER, CONTROL = "\ue006", "\ue009"


class FirefoxTab(Screen):
    def __init__(self, socket):
        self._socket, self._numbers, self._replies = socket, itertools.count(), {}
        self.raw, self.errors = bytearray(), []
        self.start_screen((80, 24))

    async def read(self):
        async for frame in self._socket:
            if "id" in (message := frame.json()):
                self._replies.pop(message["id"]).set_result(message)
                continue
            match json.loads(message["params"]["data"]["value"]):
                case {"size": size}:
                    self.raw = bytearray()
                    self.start_screen(size)
                case {"output": output}:
                    self.raw.extend(output)
                case {"error": error}:
                    self.errors.append(error)

    async def _ask(self, method, **params):
        self._replies[number := next(self._numbers)] = reply = asyncio.get_running_loop().create_future()
        await self._socket.send_json({"id": number, "method": method, "params": params})
        message = await asyncio.wait_for(reply, PATIENCE)
        assert message["type"] == "success", message
        return message["result"]

    async def start(self):
        await self._ask("session.new", capabilities={})
        await self._ask("session.subscribe", events=["script.message"])
        channel = {"type": "channel", "value": {"channel": "page"}}
        await self._ask("script.addPreloadScript", functionDeclaration=_FOLLOW_SOCKETS, arguments=[channel])
        self._context = (await self._ask("browsingContext.create", type="tab"))["context"]

    async def go(self, url):
        await self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def evaluate(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        reply = await self._ask("script.evaluate", target={"context": self._context}, **script)
        return json.loads(reply["result"]["value"])

    async def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        await self._ask("input.performActions", context=self._context, actions=[source])

    async def press(self, keys, holding=""):
        strokes = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
        strokes = [("keyDown", holding), *strokes, ("keyUp", holding)] if holding else strokes
        await self._perform("key", [{"type": kind, "value": key} for kind, key in strokes])

    async def tap_on(self, text):
        await self.sees(text)
        column, row = self.place_of(text)
        box = await self.evaluate("document.querySelector('.xterm-screen').getBoundingClientRect()")
        x = box["x"] + (column + 0.5) * box["width"] / self.screen.columns
        y = box["y"] + (row + 0.5) * box["height"] / self.screen.lines
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._perform("pointer", [{"type": "pointerMove", "x": int(x), "y": int(y)}, *clicks])


@asynccontextmanager
async def firefox(profile):
    profile.mkdir()
    flags = "--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile
    process = await asyncio.create_subprocess_exec(require_program("firefox-esr"), *flags)
    try:
        address = profile / "WebDriverBiDiServer.json"
        await until(lambda: address.exists() and address.read_text())
        url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address.read_text()))
        async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
            reading = asyncio.create_task((tab := FirefoxTab(socket)).read())
            await tab.start()
            yield tab
        await reading
    finally:
        process.terminate()
        await process.wait()
