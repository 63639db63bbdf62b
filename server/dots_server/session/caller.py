"""What a door knows of whoever it lets in, and the addresses that they can send to a friend."""

import itertools
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from yarl import URL

from dots_server.session.admission import Route
from dots_server.session.channel import Channel
from dots_server.settings import Settings, split_public_address

next_number = itertools.count(1).__next__
SSH_PORT = 22


@dataclass(frozen=True)
class Caller:
    number: int
    """Ties together the log lines of one connection."""
    route: Route
    key: str | None
    """The fingerprint of a key that has signed, or of a browser's cookie; None for a guest over SSH."""
    user_name: str = field(default="", repr=False)
    """It may be a resume code, so it is never logged."""
    origin: str | None = None
    """The address of the site, as a browser reached it."""
    as_pupil: bool = False
    """Whether it is the roster that let them in over SSH."""
    cookie: str = field(default="", repr=False)
    private: bool = False
    """Whether a browser had to be a member's to get in."""


Serve = Callable[[Channel, Caller], Coroutine[Any, Any, None]]


def _host_and_port(settings: Settings, caller: Caller) -> tuple[str, int | None]:
    """Unless the host names one, it is where the player arrived."""
    if settings.public_address:
        return split_public_address(settings.public_address)
    return URL(caller.origin or "").raw_host or str(caller.route.server), None


def ssh_address(settings: Settings, caller: Caller) -> str:
    host, port = _host_and_port(settings, caller)
    return ssh_target(host, port or caller.route.port)


def ssh_target(host: str, port: int) -> str:
    return host if port == SSH_PORT else f"-p {port} {host}"


def web_url(settings: Settings, caller: Caller) -> str:
    """Empty if the server has no web door."""
    url = settings.public_url or caller.origin
    if url or settings.web_port is None:
        return url or ""
    return str(URL.build(scheme="http", host=_host_and_port(settings, caller)[0], port=settings.web_port))
