"""Where pupils find the server."""

import socket
from dataclasses import dataclass
from ipaddress import ip_address

from yarl import URL

from dots_server.session.invitation import ssh_target
from dots_server.settings import Settings, split_public_address
from dots_tui.play.online.newcomers import return_command


@dataclass(frozen=True)
class Entrance:
    ssh_address: str
    web_url: str

    @classmethod
    def of(cls, settings: Settings, notes: list[str]) -> "Entrance":
        host, port = URL(settings.public_url or "").raw_host, None
        if settings.public_address:
            host, port = split_public_address(settings.public_address)
        if not host:
            host = socket.gethostname() if _is_everywhere(settings.host) else settings.host.strip("[]")
            notes.append(f"Pupils are sent to {host}. If that is wrong, give --public-address.")
        url = settings.public_url
        if not url and settings.web_port:
            url = str(URL.build(scheme="http", host=host, port=settings.web_port))
        if not url:
            notes.append("There are no links or QR codes without --web-port or --public-url.")
        return cls(ssh_target(host, port or settings.port), url or "")

    def ssh(self, code: str) -> str:
        return code and return_command(self.ssh_address, code)

    def link(self, code: str) -> str:
        return code and self.web_url and f"{self.web_url}/join/{code}"


def _is_everywhere(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_unspecified
    except ValueError:
        return False
