"""The list of keys that makes a server private, in OpenSSH's authorized_keys format."""

import codecs
import re
import time
from pathlib import Path

import asyncssh
import structlog

from dots_server.session.admission import Address
from dots_server.session.key_rows import ALL_FLAGS, KeyRow, parse_row
from dots_tui.errors import Refused

log = structlog.get_logger(__name__)
_PUTTY_BLOCK = re.compile(
    r"^---- BEGIN SSH2 PUBLIC KEY ----\n(?:(?!----).*+\n)*+---- END SSH2 PUBLIC KEY ----", re.M
)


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

    def allows(self, fingerprint: str, address: Address, flags: int = ALL_FLAGS) -> bool:
        """Any of the key's rows will do. `flags` are those of a FIDO key's signature."""
        return any(row.allows(address, flags, time.time()) for row in self._keys.get(fingerprint, ()))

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


def _parse(content: bytes) -> tuple[dict[str, list[KeyRow]], list[int]]:
    """Each key's rows, and the numbers of the lines that are neither keys nor comments."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8", "replace").replace("\ufeff", "")
    text = "\n".join(" ".join(line.split()) for line in re.split("\r\n?|\n", text))
    keys: dict[str, list[KeyRow]] = {}
    unusable = []
    for number, line in enumerate(_PUTTY_BLOCK.sub(_on_one_line, text).split("\n"), 1):
        if line and not line.startswith("#"):
            try:
                row = parse_row(line)
            except ValueError:
                unusable.append(number)
            else:
                keys.setdefault(row.fingerprint, []).append(row)
    return keys, unusable


def _on_one_line(block: re.Match[str]) -> str:
    try:
        line = asyncssh.import_public_key(block[0] + "\n").export_public_key().decode().strip()
    except ValueError:
        return block[0]
    return line + "\n" * block[0].count("\n")
