"""The address that a player sends to a friend."""

from dots_server.session.admission import Route
from dots_server.settings import split_public_address

SSH_PORT = 22


def ssh_address(public_address: str | None, route: Route) -> str:
    """Unless the host says otherwise, the friend is sent where this player's own connection arrived."""
    host, port = split_public_address(public_address) if public_address else (str(route.server), None)
    port = port or route.port
    return host if port == SSH_PORT else f"-p {port} {host}"
