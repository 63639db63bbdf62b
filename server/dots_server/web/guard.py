"""What every request must pass, and the headers of every reply."""

from functools import partial
from urllib.parse import urlencode

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from dots_server.session.admission import household_of
from dots_server.web.rendering import render
from dots_server.web.site import PRIVATE, SITE, Site
from dots_server.web.visit import VISIT, Visit
from dots_tui.accounts.account import MEMBERS_ONLY
from dots_tui.accounts.browsers import keys_beside
from dots_tui.askers import ASKER
from dots_tui.errors import Refused, Unavailable

FILE, JOIN, ATOM = "file", "join", "atom"
"""The names of the routes that a private server shows to anyone begin with these."""
PAGE_COST = 4
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; "
    "manifest-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATUSES = {"address-banned": 403, "banned": 403, "private": 403, "origin": 403, "too-fast": 429}
_STATUSES |= dict.fromkeys(
    ("no-such-game", "game-in-progress", "bad-room", "bad-size", "bad-clock", "bad-code"), 404
)
_STATUSES |= dict.fromkeys(("no-such-tournament", "bad-tournament", "no-such-study"), 404)
_LOGGED = ("address-banned", "private", "origin", "too-fast")
_HEADINGS: dict[int | str, str] = {
    403: "You cannot come in",
    404: "Check the address",
    429: "Too fast",
    503: "Back in a moment",
}
_HEADINGS |= {"private": "Members only"}
_HEADINGS |= dict.fromkeys(("bad-code", "bad-room", "no-such-tournament"), "Check your code")

log = structlog.get_logger(__name__)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    site = request.app[SITE]
    try:
        visit = request[VISIT] = Visit.of(request)
    except ValueError:
        return _problem(400, "The request's Host or X-Forwarded-For cannot be read.")
    ASKER.set(ASKER.get()._replace(address=household_of(visit.address)))
    try:
        await _admit(site, visit, request)
        return await handler(request)
    except Refused as refusal:
        if refusal.code in _LOGGED:
            site.places.admission.note_refusal(refusal.code, visit.address)
        status = 503 if isinstance(refusal, Unavailable) else _STATUSES.get(refusal.code, 409)
        form = code_form(request) if refusal.code in ("private", "bad-code") else {}
        return _problem(status, refusal.message, _HEADINGS.get(refusal.code), **form)
    except web.HTTPError as error:
        return _problem(error.status, "There is no such page." if error.status == 404 else error.reason)
    except ConnectionError:
        return web.Response(status=400)
    except Exception:
        log.exception("page crashed")
        return _problem(500, "Sorry, something went wrong on the server.")


async def _admit(site: Site, visit: Visit, request: web.Request) -> None:
    admission, route = site.places.admission, request.match_info.route.name or ""
    is_file = route.startswith(FILE)
    admission.count_request(visit.address, 1 if is_file else PAGE_COST)
    if is_file:
        return
    if why := admission.why_banned(visit.address):
        raise Refused("address-banned", why)
    if visit.foreign or (request.method == "POST" and "Origin" not in request.headers):
        raise Refused("origin", "That request came from another site.")
    visit = request[VISIT] = await visit.recognised(site)
    if site.places.members and not route.startswith((JOIN, ATOM)):
        keys = await site.read(partial(keys_beside, visit.key, unless_banned=True))
        if not site.admits(keys, visit.address):
            raise private(site)


def private(site: Site) -> Refused:
    members = site.places.members
    return Refused("private", MEMBERS_ONLY if members and members.admits_roster else PRIVATE)


def code_form(request: web.Request) -> dict[str, str]:
    """What the form needs. Whoever follows an invitation to a private server is taken on to it after signing in."""
    joining = (request.match_info.route.name or "").startswith(JOIN)
    path = request.query.get("next", "/") if joining else request.rel_url.raw_path
    action = "/join" if path == "/" else f"/join?{urlencode({'next': path})}"
    return {"code_form": action, "stamp": request[VISIT].cookies.stamp}


def _problem(
    status: int, message: str, heading: str | None = None, code_form: str = "", stamp: str = ""
) -> web.Response:
    heading = heading or _HEADINGS.get(status, "That did not work")
    return render("problem.html", status, heading=heading, message=message, code_form=code_form, stamp=stamp)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers["Server"] = "Dots"
    if response.status != 101:  # With one request a connection, one deadline and one size limit do.
        response.force_close()
        response.headers["Connection"] = "close"
