"""What a request says of who sent it, and how far that is believed."""

from dataclasses import dataclass, replace

from aiohttp import web

from dots_server.session.admission import Address, Admission, plain_address
from dots_server.settings import parse_origin
from dots_server.web.cookies import Cookies, Known
from dots_server.web.site import SITE, Site


@dataclass(frozen=True)
class Visit:
    address: Address
    origin: str
    """This site, as the browser names it."""
    foreign: bool
    """Whether a page of another site sent it."""
    cookies: Cookies
    known: Known | None = None
    """The cookie that opens a profile."""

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
        return cls(_client(request, peer, admission), origin, foreign, Cookies(origin, request.cookies))

    async def recognised(self, site: Site) -> "Visit":
        return replace(self, known=await site.read(self.cookies.find)) if self.cookies else self

    @property
    def key(self) -> str | None:
        return self.known.key.fingerprint if self.known else None


VISIT = web.RequestKey("visit", Visit)


def _client(request: web.Request, address: Address, admission: Admission) -> Address:
    """Each proxy adds whom it heard from, so the list is believed from its end, as far as proxies wrote it."""
    hops = [hop for header in request.headers.getall("X-Forwarded-For", ()) for hop in header.split(",")]
    while hops and admission.is_proxy(address):
        address = plain_address(hops.pop().strip())
    return address
