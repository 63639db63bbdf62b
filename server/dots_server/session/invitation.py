"""The addresses that a player sends to a friend. Unless the host names one, it is where the player arrived."""

from yarl import URL

from dots_server.session.caller import Caller
from dots_server.settings import Settings, split_public_address

SSH_PORT = 22


def _host_and_port(settings: Settings, caller: Caller) -> tuple[str, int | None]:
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
