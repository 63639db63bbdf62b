"""The list of keys that makes a server private, in OpenSSH's authorized_keys format."""

import codecs
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import asyncssh
import structlog

from dots_tui.errors import Refused

log = structlog.get_logger(__name__)
_PUTTY_BLOCK = re.compile(r"---- BEGIN SSH2 PUBLIC KEY ----.*?---- END SSH2 PUBLIC KEY ----", re.DOTALL)


class AllowedKeys:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._content = path.read_bytes()
        except OSError as error:
            raise Refused("allowed-keys", f"Cannot read the allowed keys {path}: {error.strerror}.") from None
        self._keys, count, unusable = _parse(self._content)
        if not count:
            raise Refused("allowed-keys", f"{path} holds no public key, so nobody could get in.")
        self._report(count, unusable)

    def allows(self, key: asyncssh.SSHKey, address: str) -> bool:
        options = self._keys.validate(key, address, address)
        return options is not None and not any(map(_has_passed, _expiry_times(options)))

    def reload(self) -> bool:
        """Whether the file has changed. One that cannot be read lets nobody in."""
        try:
            content = self._path.read_bytes()
        except OSError:
            content = b""
        if content == self._content:
            return False
        self._content = content
        self._keys, count, unusable = _parse(content)
        self._report(count, unusable)
        return True

    def _report(self, count: int, unusable: list[int]) -> None:
        log.info("allowed keys read", file=str(self._path), keys=count)
        if unusable:
            log.warning("allowed keys skipped", file=str(self._path), lines=unusable)


def _parse(content: bytes) -> tuple[asyncssh.SSHAuthorizedKeys, int, list[int]]:
    """The keys, how many there are, and the numbers of the lines that are neither keys nor comments."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8", "replace").replace("\ufeff", "")
    keys, count, unusable = asyncssh.SSHAuthorizedKeys(), 0, []
    for number, line in enumerate(_PUTTY_BLOCK.sub(_on_one_line, text).splitlines(), 1):
        # asyncssh wants ASCII, and only a comment can be anything else.
        line = " ".join(line.split()).encode("ascii", "replace").decode()
        if line and not line.startswith("#"):
            try:
                _check(line)
            except ValueError:
                unusable.append(number)
            else:
                keys.load(line)
                count += 1
    return keys, count, unusable


def _check(line: str) -> None:
    asyncssh.import_authorized_keys(line)
    if re.match(r"(\S*,)?cert-authority[, ]", line):
        raise ValueError("certificates are not accepted")


def _on_one_line(block: re.Match[str]) -> str:
    try:
        line = asyncssh.import_public_key(block[0] + "\n").export_public_key().decode().strip()
    except ValueError:
        return block[0]
    return line + "\n" * block[0].count("\n")


def _expiry_times(options: Mapping[str, object]) -> list[str]:
    times = options.get("expiry-time")
    return times if isinstance(times, list) else []


def _has_passed(expiry: str) -> bool:
    """YYYYMMDD[HHMM[SS]], in local time unless it ends in Z."""
    try:
        moment = datetime.strptime(expiry.rstrip("Zz").ljust(14, "0"), "%Y%m%d%H%M%S")
    except ValueError:
        return True
    return (moment.replace(tzinfo=UTC) if expiry[-1] in "Zz" else moment.astimezone()) <= datetime.now(UTC)
