"""One row of an authorized_keys file, as sshd(8) reads it."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from ipaddress import ip_address, ip_network

import asyncssh

from dots_server.settings import Network
from dots_server.ssh.admission import Address

TOUCHED, VERIFIED = 0x01, 0x04
"""The flags in a FIDO key's signature."""

_VALUE = r'"((?:\\"|[^"])*+)"'
_OPTION = re.compile(rf"([\w-]*+)(?:={_VALUE})?(?:,|$)")
_OPTIONS = re.compile(rf'(?:[^\s"]|{_VALUE})*+')
_KEY = re.compile(r"\s*+([\w@.-]++)\s++(AAAA[\w+/=]++)(?!\S)", re.ASCII)
_EXPIRY = re.compile(r"(\d{8}|\d{12}|\d{14})(z|utc)?", re.IGNORECASE)
# These govern what this server does not offer. `cert-authority` and `principals` are left out on purpose.
_PERMISSIONS = ("agent-forwarding", "port-forwarding", "pty", "user-rc", "x11-forwarding")
_IDLE_FLAGS = ("", "restrict", *_PERMISSIONS, *(f"no-{name}" for name in _PERMISSIONS))
_IDLE_VALUES = ("command", "environment", "permitlisten", "permitopen", "tunnel")


@dataclass
class KeyRow:
    key: bytes
    sources: list[tuple[bool, Network | str]] | None = None
    """The patterns of `from`, each with whether it admits or excludes."""
    expires: float = math.inf
    flags: int = TOUCHED

    def allows(self, address: Address, flags: int, now: float) -> bool:
        if now > self.expires or self.flags & ~flags:
            return False
        return self.sources is None or {
            admits
            for admits, source in self.sources
            if (fnmatchcase(str(address), source) if isinstance(source, str) else address in source)
        } == {True}


def parse_row(line: str) -> KeyRow:
    """Raises ValueError for a row that lets nobody in. A misspelt restriction must not open the door."""
    options = _OPTIONS.match(line)
    assert options
    bare = _KEY.match(line)
    if not (key := bare or _KEY.match(line, options.end())):
        raise ValueError("no key")
    row, position = KeyRow(_public_data(key[1], key[2])), 0
    while not bare and position < options.end():
        if not (option := _OPTION.match(line, position, options.end())):
            raise ValueError("not an option")
        _apply(row, option[1].lower(), option[2])
        position = option.end()
    return row


def _public_data(kind: str, encoded: str) -> bytes:
    try:
        return asyncssh.import_public_key(f"{kind} {encoded}").public_data
    except (OverflowError, asyncssh.Error) as error:
        raise ValueError("not a key") from error


def _apply(row: KeyRow, name: str, value: str | None) -> None:
    match name, value:
        case "from", str(patterns) if row.sources is None:
            parts = patterns.lower().split(",")
            row.sources = [(not part.startswith("!"), _source(part.removeprefix("!"))) for part in parts]
        case "expiry-time", str(moment):
            row.expires = min(row.expires, _expiry(moment))
        case "touch-required" | "no-touch-required" | "verify-required" | "no-verify-required", None:
            flag = TOUCHED if "touch" in name else VERIFIED
            row.flags = row.flags & ~flag if name.startswith("no-") else row.flags | flag
        case _ if name not in (_IDLE_FLAGS if value is None else _IDLE_VALUES):
            raise ValueError("unknown option")


def _source(pattern: str) -> Network | str:
    if not pattern:
        raise ValueError("empty pattern")
    try:
        return ip_network(pattern)
    except ValueError:
        address, _, bits = pattern.partition("/")
    try:
        ip_address(address)
        wrong_mask = bits.isdecimal() and int(bits) <= 128
    except ValueError:
        wrong_mask = False
    if wrong_mask:  # sshd refuses the row for that, and takes any other slip for a pattern.
        raise ValueError("not a network")
    return pattern.replace("[", "[[]")  # Only * and ? are special.


def _expiry(text: str) -> float:
    """YYYYMMDD[HHMM[SS]], in local time unless it ends in Z."""
    if not (match := _EXPIRY.fullmatch(text)):
        raise ValueError("not a time")
    moment = datetime.strptime(match[1].ljust(14, "0"), "%Y%m%d%H%M%S")
    return moment.replace(tzinfo=UTC if match[2] else None).timestamp()
