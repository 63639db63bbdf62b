"""`export all`, for the player whose cookie asks."""

from aiohttp import web

from dots_server.web.site import SITE
from dots_server.web.visit import VISIT
from dots_server.web.wire import WebWire
from dots_tui.accounts.identity import check_not_banned
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.text.exports import export_all


async def my_data(request: web.Request) -> web.StreamResponse:
    site, key, name = request.app[SITE], request[VISIT].key, request.match_info["name"]
    profile = await site.read(lambda tx: Players(tx).with_key(key)) if key else None
    if profile is None:
        raise Refused("private", "This browser is not signed in, so it has nothing to download.")
    check_not_banned(profile)
    as_json, wire = name.endswith(".json"), WebWire.of(request)
    response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="dots-{name}"'})
    response.content_type, response.charset = "application/json" if as_json else "text/plain", "utf-8"
    await response.prepare(request)
    wire.prolong()
    try:
        async for piece in export_all(site.backend.database, profile.id, as_json):
            await response.write(piece.encode())
            wire.prolong()
    except BaseException:
        wire.cut()  # It is too late for an error page, and half a file must not look whole.
        raise
    return response
