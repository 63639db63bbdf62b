"""What a request says of who sent it, and how far that is believed."""

import secrets
from dataclasses import dataclass

from aiohttp import web

from dots_server.session.admission import Address, Admission, plain_address
from dots_server.settings import parse_origin
from dots_server.web.site import SITE
from dots_tui.accounts.browsers import fingerprint_of

COOKIE = "dots"
COOKIE_SECONDS = 400 * 86_400
"""The longest that browsers allow. Each game renews it."""


@dataclass(frozen=True)
class Visit:
    address: Address
    origin: str
    """This site, as the browser names it."""
    foreign: bool
    """Whether a page of another site sent it."""
    cookie: str | None

    @classmethod
    def of(cls, request: web.Request) -> "Visit":
        site = request.app[SITE]
        admission, public = site.places.admission, site.settings.public_url
        peer = plain_address(request.remote or "")
        secure = admission.is_proxy(peer) and request.headers.get("X-Forwarded-Proto") == "https"
        host = request.headers.get("Host", "")
        secure = secure or f"https://{host.lower()}" == public
        origin, sender = (
            parse_origin(f"{'https' if secure else 'http'}://{host}"),
            request.headers.get("Origin"),
        )
        if public and sender == public:
            origin = public
        foreign = sender not in (None, origin)
        return cls(_client(request, peer, admission), origin, foreign, request.cookies.get(COOKIE))

    @property
    def key(self) -> str | None:
        return fingerprint_of(self.cookie) if self.cookie else None

    def set_cookie(self, response: web.StreamResponse, cookie: str) -> None:
        # Lax, or a link from a chat would open a private server's pages without it.
        secure = self.origin.startswith("https:")
        response.set_cookie(
            COOKIE, cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=secure
        )


VISIT = web.RequestKey("visit", Visit)


def new_cookie() -> str:
    return secrets.token_urlsafe(32)


def _client(request: web.Request, address: Address, admission: Admission) -> Address:
    """Each proxy adds whom it heard from, so the list is believed from its end, as far as proxies wrote it."""
    hops = [hop for header in request.headers.getall("X-Forwarded-For", ()) for hop in header.split(",")]
    while hops and admission.is_proxy(address):
        address = plain_address(hops.pop().strip())
    return address
