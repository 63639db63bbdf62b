"""Real Chromium. What its terminal shows is read from the frames that it receives."""

import json
import re
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support.clients import Screen
from tests.support.databases import require_program
from tests.support.waiting import PATIENCE, until

DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {
    "viewport": {"width": 390, "height": 664},
    "screen": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}


@asynccontextmanager
async def chromium(*flags, keeping_pages=False):
    """Playwright turns off the cache in which a browser keeps whole pages for Back, unless `keeping_pages`."""
    program = require_program("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=program,
            args=["--disable-gpu", *flags],
            ignore_default_args=["--disable-back-forward-cache"] * keeping_pages,
        )
        try:
            yield browser
        finally:
            await browser.close()


class Tab(Screen):
    """`await Tab.open(browser, url, PHONE)`. Each has cookies of its own."""

    @classmethod
    async def open(cls, browser, url, device=DESKTOP, **options):
        return await cls.beside(await browser.new_context(**device, **options), url, "has_touch" in device)

    @classmethod
    async def beside(cls, context, url, touch=False):
        """One that shares its cookies with the context's other tabs."""
        tab = cls()
        tab.touch, tab.raw, tab.sockets, tab.requests, tab.errors = touch, bytearray(), 0, [], []
        tab.start_screen((80, 24))
        tab.context = context
        tab.context.set_default_timeout(PATIENCE * 1000)
        tab.page = await tab.context.new_page()
        tab.page.on("websocket", tab._follow)
        tab.page.on("request", lambda request: tab.requests.append(request))
        tab.page.on("pageerror", lambda error: tab.errors.append(error))
        tab.page.on("console", lambda line: "Content Security" in line.text and tab.errors.append(line.text))
        await tab.page.goto(url)
        return tab

    def _follow(self, socket):
        self.raw, self.sockets = bytearray(), self.sockets + 1
        self.start_screen([int(number) for number in re.findall(r"=(\d+)", socket.url)])
        socket.on("framereceived", lambda frame: isinstance(frame, bytes) and self.raw.extend(frame))
        socket.on("framesent", self._sent)

    def _sent(self, frame):
        if (message := json.loads(frame))[0] == "resize":
            self.screen.resize(message[1]["height"], message[1]["width"])

    async def pixel(self, column, row):
        box = await self.page.locator(".xterm-screen").bounding_box()
        across, down = box["width"] / self.screen.columns, box["height"] / self.screen.lines
        return box["x"] + (column + 0.5) * across, box["y"] + (row + 0.5) * down

    async def tap(self, column, row):
        point = await self.pixel(column, row)
        await (self.page.touchscreen.tap(*point) if self.touch else self.page.mouse.click(*point))

    async def tap_on(self, text):
        await self.sees(text)
        await self.tap(*self.place_of(text))

    async def reload(self):
        self.raw = bytearray()
        self.start_screen((self.screen.columns, self.screen.lines))
        await self.page.reload()

    async def cookie(self):
        (cookie,) = await self.context.cookies()
        return cookie

    async def keyboard_is_up(self):
        return await self.page.evaluate("document.activeElement.matches('input')")

    async def field(self):
        """The browser's own, once it has the focus."""
        await (field := self.page.locator("#fields input:focus")).wait_for()
        return field

    async def says(self, text):
        """In the notice that covers the terminal."""
        await until(self.page.locator("#notice", has_text=text).is_visible, lambda: text)
