"""The app's page, which makes nothing, and the WebSocket that it opens, which carries the session."""

import asyncio
from contextlib import ExitStack
from functools import partial

from aiohttp import web

from dots_server.session.admission import Route, plain_address
from dots_server.session.caller import Caller, next_number
from dots_server.session.door import GOODBYE_SECONDS
from dots_server.web.browser_socket import BrowserSocket, farewell
from dots_server.web.channel import MAX_FRAME_BYTES, BrowserChannel
from dots_server.web.connection import BrowserConnection, session_of
from dots_server.web.cookies import new_value
from dots_server.web.guard import POLICY
from dots_server.web.rendering import render
from dots_server.web.screen_paths import destination_of
from dots_server.web.site import SITE
from dots_server.web.visit import VISIT
from dots_server.web.wire import WebWire
from dots_tui.accounts.browsers import fingerprint_of, keys_beside
from dots_tui.errors import Refused

SOCKET = "/socket"
# xterm.js writes its own style elements.
_APP_POLICY = POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")


async def page(request: web.Request) -> web.Response:
    destination_of(path := request.rel_url.raw_path)  # It refuses a wrong one.
    socket_url = "ws" + request[VISIT].origin.removeprefix("http") + SOCKET + path
    response = render("app.html", screen=path.split("/")[1], socket_url=socket_url)
    response.headers["Content-Security-Policy"] = _APP_POLICY
    return response


async def socket(request: web.Request) -> web.StreamResponse:
    site, visit, wire = request.app[SITE], request[VISIT], WebWire.of(request)
    settings, admission = site.settings, site.places.admission
    destination = destination_of(path := request.rel_url.raw_path.removeprefix(SOCKET))
    response = web.WebSocketResponse(
        timeout=GOODBYE_SECONDS,
        autoping=False,  # So that pings count as frames.
        heartbeat=2 * settings.keepalive_seconds,  # And half as long again for the answer.
        compress=False,
        max_msg_size=MAX_FRAME_BYTES,
    )
    if not response.can_prepare(request):
        raise web.HTTPBadRequest
    with ExitStack() as place:
        try:
            former = session_of(site, request, visit.key)
            meter = place.enter_context(
                admission.place_for(visit.address, former.address if former else None)
            )
        except Refused as refusal:  # A page cannot read why a handshake failed, so it is told after one.
            admission.note_refusal(refusal.code, visit.address)
            await response.prepare(request)
            await response.send_str(farewell("refused", refusal.message))
            return response
        keys = await site.backend.database.read(partial(keys_beside, visit.key))
        if visit.known and keys:
            visit.cookies.renew(response, visit.known)
            cookie = visit.known.value
        else:
            visit.cookies.give(response, cookie := new_value(), lasting=True, instead_of=None)
        dialled = plain_address(request.get_extra_info("sockname", ("0.0.0.0",))[0])
        await response.prepare(request)
        wire.upgrade(meter)
        link = BrowserSocket(wire, response, settings.output_buffer_kb * 1024)
        key = fingerprint_of(cookie)
        if not (connection := session_of(site, request, key)):
            channel = BrowserChannel(settings, meter, key, path)
            channel.destination, channel.touch = destination, "touch" in request.query
            channel.new_cookie = "" if key == visit.key else cookie
            route, private = Route(visit.address, dialled, settings.port), bool(site.places.members)
            caller = Caller(next_number(), route, key, origin=visit.origin, cookie=cookie, private=private)
            connection = BrowserConnection(site, channel, caller, keys)
            wire.lingering.append(asyncio.create_task(connection.run()))
        connection.tab = request.query.get("tab", "")
        connection.channel.resize(*(_number(request.query.get(name, "")) for name in ("width", "height")))
        connection.take(link, visit.address, place.pop_all())
    await connection.carry(link)
    asyncio.get_running_loop().call_later(GOODBYE_SECONDS, wire.cut)
    return response


def _number(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else 0
