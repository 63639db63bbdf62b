"""Accepts TCP connections, and hands each to aiohttp for one request."""

import asyncio
import socket

from aiohttp import web
from aiohttp.typedefs import Handler

from dots_server.session.admission import Households, household_of, plain_address
from dots_server.session.caller import Serve
from dots_server.session.charging import charged
from dots_server.session.door import Door
from dots_server.session.pacing import ADDRESS_SHARE, Meter, cpu_share
from dots_server.session.places import Places
from dots_server.settings import Settings
from dots_server.web.routes import make_application
from dots_server.web.site import SITE, Site
from dots_server.web.wire import WebWire
from dots_tui.backend import Backend

SOCKETS_PER_PLACE = 4
"""A browser fetches several files at once, before it takes a place."""


@web.middleware
async def _charging(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A page comes out of its address's share, and stops waiting for it if the browser goes."""

    async def reply() -> web.StreamResponse:
        return await charged(handler(request), request.app[SITE].backend.database.shares)

    wire = WebWire.of(request)
    replying, gone = asyncio.create_task(reply()), asyncio.create_task(wire.lost.wait())
    try:
        await asyncio.wait([replying, gone], return_when=asyncio.FIRST_COMPLETED)
        if not (replying.done() or wire.upgraded or request.method == "POST"):
            raise ConnectionResetError
        return await replying
    finally:
        replying.cancel()
        gone.cancel()


class WebDoor(Door):
    def __init__(self, settings: Settings, places: Places, runner: web.AppRunner) -> None:
        super().__init__(places)
        self._settings, self._runner = settings, runner
        self._households = Households()
        self._wires: dict[WebWire, None] = {}
        """Oldest first."""

    @classmethod
    async def make(cls, settings: Settings, backend: Backend, places: Places, serve: Serve) -> "WebDoor":
        application = make_application(Site(settings, backend, places, serve))
        application.middlewares.append(_charging)
        # An access log would hold codes.
        runner = web.AppRunner(application, access_log=None, auto_decompress=False, shutdown_timeout=1)
        await runner.setup()
        return cls(settings, places, runner)

    async def stop(self) -> None:
        for wire in self._wires:
            if not wire.upgraded:
                wire.cut()
        await super().stop()
        await self._runner.cleanup()

    async def _greet(self, sock: socket.socket, peer: str) -> None:
        address, admission = plain_address(peer), self._places.admission
        if self._settings.behind_https and not (admission.is_proxy(address) or address.is_loopback):
            return admission.note_refusal("not-proxy", address)
        most = SOCKETS_PER_PLACE * self._settings.max_per_address
        if self._households.open[household_of(address)] >= most and not admission.is_proxy(address):
            return admission.note_refusal("address-full", address)
        if len(self._wires) >= SOCKETS_PER_PLACE * self._settings.max_connections:
            self._cut_oldest_request()
        assert self._runner.server
        with self._households.connection(address) as share:
            meter = Meter(cpu_share(ADDRESS_SHARE) if admission.is_proxy(address) else share)
            wire = WebWire(self._runner.server(), meter, self._settings)
            self._wires[wire] = None
            try:
                await wire.take_over(sock)
                await wire.lost.wait()
            finally:
                del self._wires[wire]
                wire.cut()
            await asyncio.gather(*wire.lingering)
        return None

    def _cut_oldest_request(self) -> None:
        """Requests that never finish must not keep out those that would."""
        if oldest := next((wire for wire in self._wires if not wire.upgraded), None):
            oldest.cut()
