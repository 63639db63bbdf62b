"""The cookies that say who a browser is.

Cookies ignore ports, so each has its server's port in its name: `dots-8080-1`. One that the server does not know is
neither taken up, since it may have been planted, nor written over, since a restore may bring its profile back. The
new one gets the next number. A browser does not send back how long a cookie lasts, so `dots-8080-brief-2` says so.
"""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass

from aiohttp import web
from yarl import URL

from dots_tui.accounts.browsers import fingerprint_of
from dots_tui.accounts.profile import Key
from dots_tui.accounts.queries import Players
from dots_tui.storage.transaction import Transaction

LASTING_SECONDS = 400 * 86_400
"""The longest that browsers allow. Each visit renews it."""
MOST_KEPT, MOST_TRIED = 4, 16
PORTLESS = "dots"
"""The name of the cookies that were given out before they had a port."""
_NAME = re.compile(r"dots-([0-9]{1,5})-(?:brief-)?([0-9]{1,9})")
_BRIEF = "brief-"


@dataclass(frozen=True)
class Known:
    name: str
    value: str
    key: Key


class Cookies:
    def __init__(self, origin: str, sent: Mapping[str, str]) -> None:
        self._secure, self._port = origin.startswith("https:"), str(URL(origin).port)
        self._sent = {
            name: value for name, value in sent.items() if name == PORTLESS or _NAME.fullmatch(name)
        }
        self._own = {
            name: int(found[2])
            for name in sent
            if (found := _NAME.fullmatch(name)) and found[1] == self._port
        }
        self._sign_out_name = f"dots-{self._port}-out"
        self._sign_out = sent.get(self._sign_out_name, "")

    def __bool__(self) -> bool:
        return bool(self._sent)

    @property
    def _newest_first(self) -> list[str]:
        return sorted(self._own, key=self._own.__getitem__, reverse=True)

    def find(self, tx: Transaction) -> Known | None:
        """Other ports' are tried too, so that a server which moves to another keeps its players."""
        for name in [*dict.fromkeys([*self._newest_first, *sorted(self._sent)])][:MOST_TRIED]:
            if key := Players(tx).key(fingerprint_of(self._sent[name])):
                return Known(name, self._sent[name], key)
        return None

    @property
    def stamp(self) -> str:
        """It changes when the browser signs in or out, so a form that holds it cannot be sent again afterwards."""
        values = [self._sign_out, *(self._sent[name] for name in self._newest_first)]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:16]

    def renew(self, response: web.StreamResponse, known: Known) -> None:
        if known.name in self._own and (_BRIEF not in known.name) == known.key.lasting:
            self._set(response, known.name, known.value, known.key.lasting)
        else:
            self.give(response, known.value, known.key.lasting, known)

    def give(self, response: web.StreamResponse, value: str, lasting: bool, instead_of: Known | None) -> None:
        number = max(self._own.values(), default=0) + 1
        self._set(response, f"dots-{self._port}-{_BRIEF * (not lasting)}{number}", value, lasting)
        spent = instead_of.name if instead_of else None
        for name in [name for name in self._newest_first if name != spent][MOST_KEPT - 1 :]:
            response.del_cookie(name)
        if spent and spent in (PORTLESS, *self._own):
            response.del_cookie(spent)
        if self._sign_out:
            response.del_cookie(self._sign_out_name)

    def sign_out(self, response: web.StreamResponse, fingerprint: str, known: Known | None) -> None:
        """Or a restore would sign the browser in again. A lasting cookie of another profile may be its only key."""
        for name in self._sent.keys() - {known and known.name}:
            if fingerprint_of(self._sent[name]) == fingerprint or (name in self._own and _BRIEF in name):
                response.del_cookie(name)
        self._set(response, self._sign_out_name, new_value(), lasting=False)

    def _set(self, response: web.StreamResponse, name: str, value: str, lasting: bool) -> None:
        # Lax, or a link from a chat would open a private server's pages without it.
        response.set_cookie(
            name,
            value,
            max_age=LASTING_SECONDS if lasting else None,
            httponly=True,
            samesite="Lax",
            secure=self._secure,
        )


def new_value() -> str:
    return secrets.token_urlsafe(32)
