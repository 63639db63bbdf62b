"""Who may enter a private server: the keys in an authorized_keys file and, if it is for members only, the roster."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import asyncssh
import structlog

from dots_server.session.admission import Address
from dots_server.settings import Settings
from dots_tui.accounts.codes import CARD
from dots_tui.accounts.roster import is_pupil
from dots_tui.errors import Refused
from dots_tui.notation.encodings import text_of
from dots_tui.storage import Database

NO_TOUCH, VERIFY = "no-touch-required", "verify-required"
# asyncssh passes over any other option, but a misspelt restriction must not open the door.
_KNOWN_OPTION = re.compile(
    r"|from|expiry-time|(no-)?(touch|verify)-required|restrict|command|environment|permit(listen|open)|tunnel"
    r"|(no-)?(pty|user-rc|(agent|port|x11)-forwarding)",
    re.IGNORECASE,
)
_IDLE_OPTION = re.compile(r"(?<![^,])(?=(permit(listen|open)|environment)=)", re.IGNORECASE)
_QUOTED = re.compile(r'"(?>\\"|[^"])*+"')
_OPTIONS_AND_KEY = re.compile(r"(?:(\S+) )??(\S+ AAAA\S+)")
_UTC = re.compile(r'(?<=\d{8})(?:z|utc)"', re.IGNORECASE)
_PUTTY_BLOCK = re.compile(
    r"^---- BEGIN SSH2 PUBLIC KEY ----\n(?>(?!----).*+\n)*+---- END SSH2 PUBLIC KEY ----", re.M
)

log = structlog.get_logger(__name__)


class Members:
    def __init__(self, settings: Settings, database: Database | None) -> None:
        self.keys = AllowedKeys(settings.allowed_keys) if settings.allowed_keys else None
        self._roster = database if settings.members_only else None

    @property
    def admits_roster(self) -> bool:
        return self._roster is not None

    def allows(self, fingerprint: str, address: Address) -> bool:
        """Whether this key makes a member of its holder."""
        if fingerprint.startswith(CARD):
            return self.admits_roster
        return self.keys is not None and self.keys.allows(fingerprint, address)

    async def is_pupil(self, fingerprint: str) -> bool:
        """Whether the roster gets in, and this key opens a profile on it."""
        return self._roster is not None and await self._roster.read(partial(is_pupil, fingerprint))


class _Row(NamedTuple):
    key: asyncssh.SSHKey
    rules: asyncssh.SSHAuthorizedKeys


class AllowedKeys:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._content = path.read_bytes()
        except OSError as error:
            raise Refused("allowed-keys", f"Cannot read the allowed keys {path}: {error.strerror}.") from None
        self._keys, unusable = _parse(self._content)
        if not self._keys:
            raise Refused("allowed-keys", f"{path} holds no public key, so nobody could get in.")
        self._report(unusable)

    def allows(self, fingerprint: str, address: Address) -> bool:
        return self.demands(fingerprint, address) is not None

    def demands(self, fingerprint: str, address: Address) -> Mapping[str, bool] | None:
        """What a FIDO key must vouch for, by the mildest of the rows that admit it. None if no row does."""
        demands = [
            {name: name in options for name in (NO_TOUCH, VERIFY)}
            for key, rules in self._keys.get(fingerprint, ())
            if (options := rules.validate(key, "", str(address))) is not None
        ]
        return min(demands, key=lambda each: (each[VERIFY], not each[NO_TOUCH]), default=None)

    def reload(self) -> bool:
        """Whether the file has changed. One that cannot be read lets nobody in."""
        try:
            content = self._path.read_bytes()
        except OSError:
            content = b""
        if content == self._content:
            return False
        self._content = content
        self._keys, unusable = _parse(content)
        self._report(unusable)
        return True

    def _report(self, unusable: list[int]) -> None:
        log.info("allowed keys read", file=str(self._path), keys=len(self._keys))
        if unusable:
            log.warning("allowed keys skipped", file=str(self._path), lines=unusable)


def _parse(content: bytes) -> tuple[dict[str, list[_Row]], list[int]]:
    """Each key's rows, and the numbers of the lines that are neither keys nor comments."""
    text = "\n".join(" ".join(line.split()) for line in re.split("\r\n?|\n", text_of(content)))
    keys: dict[str, list[_Row]] = {}
    unusable = []
    for number, line in enumerate(_PUTTY_BLOCK.sub(_on_one_line, text).split("\n"), 1):
        if line and not line.startswith("#"):
            try:
                row = _import_row(line)
            except ValueError:
                unusable.append(number)
            else:
                keys.setdefault(row.key.get_fingerprint(), []).append(row)
    return keys, unusable


def _import_row(line: str) -> _Row:
    """One at a time, because asyncssh fails a whole file for one bad row."""
    if not (parts := _OPTIONS_AND_KEY.match(_QUOTED.sub("", line))):
        raise ValueError("no key")
    options, key = parts.groups("")
    if not all(_KNOWN_OPTION.fullmatch(option.partition("=")[0]) for option in options.split(",")):
        raise ValueError("unknown option")
    # asyncssh takes no comment beyond ASCII, and only one of sshd's ways to write UTC.
    plain = _UTC.sub('Z"', line.encode("ascii", "replace").decode())
    # It would also refuse some values of options that have no effect here. Renamed, they are passed over.
    plain = _IDLE_OPTION.sub("idle-", plain)
    return _Row(asyncssh.import_public_key(key), asyncssh.import_authorized_keys(plain))


def _on_one_line(block: re.Match[str]) -> str:
    try:
        line = asyncssh.import_public_key(block[0] + "\n").export_public_key().decode().strip()
    except ValueError:
        return block[0]
    return line + "\n" * block[0].count("\n")
