"""One tab of a browser, which holds a place and a session. Both are kept for a while when its socket drops."""

import asyncio
import time
from contextlib import ExitStack, suppress
from functools import partial

from aiohttp import web

from dots_server.session.admission import Address
from dots_server.session.caller import Caller
from dots_server.session.channel import Ending
from dots_server.session.door import is_hang_up
from dots_server.web.browser_socket import BrowserSocket
from dots_server.web.channel import BrowserChannel
from dots_server.web.site import PRIVATE, Site
from dots_tui.accounts.browsers import keys_beside
from dots_tui.errors import Refused, Unavailable
from dots_tui.listeners import background

MEMBER_CHECK_SECONDS = 2
KEPT_SECONDS = 600


class BrowserConnection:
    """An `Occupant`."""

    stalled = False

    def __init__(self, site: Site, channel: BrowserChannel, caller: Caller, keys: list[str]) -> None:
        self._site, self.channel, self.caller, self._keys = site, channel, caller, keys
        self.address = caller.route.client
        self.tab = ""
        """What the page calls itself. Without it, the session ends with its socket."""
        self.kept_since: float | None = None
        self._place = ExitStack()
        self._expiry: asyncio.TimerHandle | None = None

    @property
    def unwelcome(self) -> bool:
        return not self._site.admits(self._keys, self.address)

    @property
    def leaving(self) -> bool:
        return self.channel.ending.done()

    @property
    def has_place(self) -> bool:
        return not self.leaving

    @property
    def waiting_since(self) -> float | None:
        return self.channel.last_input if self.has_place and self.channel.only_waits() else None

    def end(self, ending: Ending) -> None:
        self.channel.end(ending)

    def take(self, socket: BrowserSocket, address: Address, place: ExitStack) -> None:
        """The socket's place replaces any that the session had. It may be at another address."""
        self._let_go()
        self.address, self._place, self.kept_since = address, place, None
        self.channel.attach(socket, str(address))

    def _let_go(self) -> None:
        self._place.close()
        if self._expiry:
            self._expiry.cancel()
            self._expiry = None

    async def run(self) -> None:
        """The session, from its first socket to its end."""
        site = self._site
        with site.places.held_by(self), ExitStack() as cleanup:
            cleanup.callback(self._let_go)
            site.places.make_room(self)
            if site.places.members:
                cleanup.callback(background(self._follow_keys()).cancel)
            if self.leaving:
                self.channel.exit(1)
            else:
                await site.serve(self.channel, self.caller)

    async def carry(self, socket: BrowserSocket) -> None:
        """Until that socket has ended."""
        tasks = [background(socket.send()), background(socket.receive(partial(self.channel.hear, socket)))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        errors = await asyncio.gather(*tasks, return_exceptions=True)
        fault = next((one for one in errors if isinstance(one, Exception) and not is_hang_up(one)), None)
        if isinstance(fault, Refused):
            self._site.places.admission.note_refusal(fault.code, self.address)
        elif fault:
            self._site.places.admission.note_fault(fault, self.address)
        socket.wire.on_flow = lambda: None
        if self.channel.socket is not socket:
            return
        if fault or self.leaving or not self.tab:
            self.channel.drop()
        else:
            self.channel.detach()
            self.kept_since = time.monotonic()
            self._expiry = asyncio.get_running_loop().call_later(KEPT_SECONDS, self.channel.drop)

    async def _follow_keys(self) -> None:
        """Its profile may lose the allowed key, or it may become another player."""
        while True:
            await asyncio.sleep(MEMBER_CHECK_SECONDS)
            with suppress(Unavailable):
                before, self._keys = self._keys, await self._site.read(partial(keys_beside, self.caller.key))
                if self._keys != before and self.unwelcome:
                    self.end(Ending("private", PRIVATE))


def session_of(site: Site, request: web.Request, key: str | None) -> BrowserConnection | None:
    """Only with the cookie that began it. A tab that only `was` it gets it if nothing else is connected to it."""
    tab, was = request.query.get("tab"), request.query.get("was")
    browsers = (one for one in site.places if isinstance(one, BrowserConnection))
    own = (one for one in browsers if one.caller.key == key and one.tab and not one.leaving)
    return next((one for one in own if one.tab == tab or (one.tab == was and one.kept_since)), None)
