"""A player's Atom feed. Its address is the only proof that a feed reader can bring."""

from aiohttp import web

from dots_server.web.rendering import render
from dots_server.web.site import SITE
from dots_server.web.visit import VISIT
from dots_tui.accounts.queries import Players
from dots_tui.notation.words import moment
from dots_tui.online.atom import Atom, read_atom
from dots_tui.storage.transaction import Transaction


async def feed(request: web.Request) -> web.Response:
    site, visit = request.app[SITE], request[VISIT]

    def read(tx: Transaction) -> tuple[Atom | None, list[str]]:
        atom = read_atom(request.match_info["token"], tx)
        return atom, [key.fingerprint for key in Players(tx).keys(atom.owner.id)] if atom else []

    atom, keys = await site.read(read)
    if atom is None or not site.admits(keys, visit.address):
        raise web.HTTPNotFound
    origin, now = site.settings.public_url or visit.origin, site.backend.database.clock()
    response = render("atom.xml", atom=atom, site=origin, now=now, moment=moment)
    response.content_type = "application/atom+xml"
    return response
