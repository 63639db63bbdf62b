"""Signing in with a resume code or a link code. Only the POST that confirms it changes anything."""

import re
from functools import partial
from urllib.parse import parse_qs

from aiohttp import web

from dots_server.web.guard import private
from dots_server.web.rendering import render
from dots_server.web.site import SITE, Site
from dots_server.web.visit import VISIT, Visit, new_cookie
from dots_tui import belongings
from dots_tui.accounts import browsers
from dots_tui.accounts.codes import tidy_code
from dots_tui.storage.transaction import Transaction

MAX_CODE = 100
_OWN_PATH = re.compile(r"(/[A-Za-z0-9_%+.-]+)+")


def _choice(site: Site, visit: Visit, code: str, tx: Transaction) -> browsers.Choice:
    choice = browsers.choice_of(tx, code, visit.key)
    if not site.admits(choice.vouching_keys, visit.address):
        raise private(site)
    return choice


async def ask_for_code(request: web.Request) -> web.Response:
    return render("join.html", choice=None, code_form="/join")


async def take_code(request: web.Request) -> web.Response:
    """A typed code stays out of the address, or a shared computer's history would keep it."""
    form = parse_qs((await request.read()).decode(errors="replace"))
    code = tidy_code(form.get("code", [""])[0][:MAX_CODE])
    return await (_sign_in(request, code) if "confirmed" in form else _ask(request, code))


async def ask(request: web.Request) -> web.Response:
    return await _ask(request, request.match_info["code"][:MAX_CODE])


async def sign_in(request: web.Request) -> web.Response:
    return await _sign_in(request, request.match_info["code"][:MAX_CODE])


async def _ask(request: web.Request, code: str) -> web.Response:
    site = request.app[SITE]
    choice = await site.read(partial(_choice, site, request[VISIT], code))
    return render("join.html", choice=choice, typed=code if request.method == "POST" else "")


async def _sign_in(request: web.Request, code: str) -> web.Response:
    site, visit, cookie = request.app[SITE], request[VISIT], new_cookie()

    def work(tx: Transaction) -> None:
        _choice(site, visit, code, tx)
        belongings.join_browser(tx, code, visit.key, browsers.fingerprint_of(cookie))

    site.places.admission.count_arrival(visit.address)
    await site.backend.database.write(work)
    wanted = request.query.get("next", "")
    response = web.Response(status=303, headers={"Location": wanted if _OWN_PATH.fullmatch(wanted) else "/"})
    visit.set_cookie(response, cookie)
    return response
