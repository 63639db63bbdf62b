"""Signing in with a resume code or a link code, and what is left to do after signing out."""

import hashlib
import re
from functools import partial
from urllib.parse import parse_qs

from aiohttp import web

from dots_server.web.cookies import new_value
from dots_server.web.guard import code_form, private
from dots_server.web.rendering import render
from dots_server.web.site import SITE, Site
from dots_server.web.visit import VISIT, Visit
from dots_tui import belongings
from dots_tui.accounts import browsers, ways_back
from dots_tui.accounts.codes import tidy_code
from dots_tui.accounts.queries import Players
from dots_tui.accounts.switching import UNCONFIRMED, Switch, switch_by
from dots_tui.errors import Refused
from dots_tui.storage.transaction import Transaction

MAX_CODE = 100
_OWN_PATH = re.compile(r"(/[A-Za-z0-9_%+.-]+)+")


def _switch(site: Site, visit: Visit, code: str, tx: Transaction) -> Switch:
    switch = switch_by(tx, code, Players(tx).with_key(visit.key) if visit.key else None)
    if not site.admits(switch.vouching_keys, visit.address):
        raise private(site)
    belongings.check_switch(tx, switch)
    return switch


def _digest(warning: str) -> str:
    return hashlib.sha256(warning.encode()).hexdigest()[:16]


async def ask_for_code(request: web.Request) -> web.Response:
    return _form(request)


def _form(request: web.Request, stale: bool = False) -> web.Response:
    return render("join.html", 404 if stale else 200, switch=None, stale=stale, **code_form(request))


async def ask(request: web.Request) -> web.Response:
    return await _ask(request, tidy_code(request.match_info["code"][:MAX_CODE]))


async def take_code(request: web.Request) -> web.Response:
    """A typed code stays out of the address, or a shared computer's history would keep it."""
    form = {
        name: values[0] for name, values in parse_qs((await request.read()).decode(errors="replace")).items()
    }
    if form.get("stamp") not in (None, request[VISIT].cookies.stamp):
        return _form(request, stale=True)
    linked_to = request.match_info.get("code", "")
    code = tidy_code((linked_to or form.get("code", ""))[:MAX_CODE])
    if linked_to or "confirmed" in form:
        try:
            return await _sign_in(request, code, "stay" in form, form.get("confirmed"))
        except Refused as refusal:
            if refusal.code != UNCONFIRMED:
                raise
    return await _ask(request, code)


async def _ask(request: web.Request, code: str) -> web.Response:
    site, visit, way = request.app[SITE], request[VISIT], None
    switch = await site.read(partial(_switch, site, visit, code))
    if (left := switch.leaves_behind) and (known := visit.known) and request.method != "HEAD":
        fingerprint, members = known.key.fingerprint, bool(site.places.members)
        way = await site.backend.database.write(
            lambda tx: ways_back.on_leaving(tx, left.id, fingerprint, known.value, members)
        )
    warned = _digest(switch.warning)
    return render("join.html", switch=switch, way=way, code=code, warned=warned, **code_form(request))


async def _sign_in(request: web.Request, code: str, stay: bool, warned: str | None) -> web.Response:
    site, visit = request.app[SITE], request[VISIT]

    def work(tx: Transaction) -> tuple[str, bool]:
        switch = _switch(site, visit, code, tx)
        agreed = switch.warning if warned in (None, _digest(switch.warning)) else ""
        # A browser that stays with its profile keeps the cookie that backups know.
        same = visit.known and not switch.left and Players(tx).key(visit.known.key.fingerprint)
        cookie = visit.known.value if visit.known and same else new_value()
        belongings.join_browser(tx, code, visit.key, new := browsers.fingerprint_of(cookie), stay, agreed)
        key = Players(tx).key(new)
        return cookie, key is not None and key.lasting

    site.places.admission.count_arrival(visit.address)
    cookie, lasting = await site.backend.database.write(work)
    wanted = request.query.get("next", "")
    response = web.Response(status=303, headers={"Location": wanted if _OWN_PATH.fullmatch(wanted) else "/"})
    visit.cookies.give(response, cookie, lasting, instead_of=visit.known)
    return response


async def settle_cookies(request: web.Request) -> web.Response:
    """An open WebSocket cannot set a cookie, so the app's page asks for this after a sign-in or a sign-out.

    A newcomer's page also sends the cookie that came with the WebSocket's reply, which Safari may not have stored.
    """
    visit, response = request[VISIT], web.Response(status=204)
    if ended := request.query.get("ended"):
        visit.cookies.sign_out(response, ended, visit.known)
    elif visit.known:
        visit.cookies.renew(response, visit.known)
    elif cookie := (await request.read()).decode(errors="replace"):
        fingerprint = browsers.fingerprint_of(cookie)
        if key := await request.app[SITE].read(lambda tx: Players(tx).key(fingerprint)):
            visit.cookies.give(response, cookie, key.lasting, instead_of=None)
    return response


async def signed_out(request: web.Request) -> web.Response:
    if request[VISIT].known:
        return web.Response(status=303, headers={"Location": "/"})
    return render("signed_out.html", private=bool(request.app[SITE].places.members))
