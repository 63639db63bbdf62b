"""Where pupils find the server, and a page of cards that says so, to print and cut out."""

import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import ip_address
from itertools import count
from pathlib import Path

import jinja2
import segno
from yarl import URL

from dots_server.session.caller import ssh_target
from dots_server.settings import Settings, split_public_address
from dots_tui.accounts.roster import Pupil
from dots_tui.errors import Refused
from dots_tui.online.wording import return_command
from dots_tui.storage.upkeep.backups import flush

_TEMPLATE = Path(__file__).with_name("cards.html")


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


def _page(pupils: list[Pupil], entrance: Entrance) -> str:
    def qr_code(link: str) -> str:
        # Choosing the best of the eight masks would take most of the time.
        return str(segno.make_qr(link, error="m", mask=0).svg_inline(omitsize=True, border=4, light="#fff"))

    template = jinja2.Template(_TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True)
    return str(template.render(pupils=pupils, entrance=entrance, qr_code=qr_code))


def check_writable(path: Path) -> None:
    """Before any code is made, because a code can be shown only once."""
    with _explaining(path):
        if path.exists() and not path.is_file():
            raise Refused("bad-file", f"{path} is not a file. Name one, such as cards.html.")
        tempfile.TemporaryFile(dir=path.parent).close()


def write_cards(path: Path, pupils: list[Pupil], entrance: Entrance, notes: list[str]) -> None:
    """For those with a new code. Earlier cards are kept, since their codes are nowhere else."""
    if not (new := [pupil for pupil in pupils if pupil.code]):
        return
    page = _page(new, entrance)
    with _explaining(path):
        if os.path.lexists(path):
            names = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            notes.append(f"The earlier {path.name} is now {kept.name}.")
        path.touch(0o600, exist_ok=False)
        path.write_text(page, "utf-8")
        flush(path)
        flush(path.parent)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused("bad-file", f"Cannot write {path}: {error.strerror}.") from None
