"""A backup's CRC-32, in the two fields that SQLite's header leaves to applications. It stays a plain database."""

import zlib
from pathlib import Path
from typing import BinaryIO

_HEADER_BYTES = 100
_FORMAT, _USER_VERSION, _APPLICATION_ID = slice(18, 20), slice(60, 64), slice(68, 72)
_MARK = b"Dots"
_WRITE_AHEAD = b"\2\2"


def seal(path: Path) -> None:
    with path.open("r+b") as file:
        header = bytearray(file.read(_HEADER_BYTES))
        header[_APPLICATION_ID] = _MARK
        header[_USER_VERSION] = _checksum(header, file)
        file.seek(0)
        file.write(header)


def seal_is_broken(path: Path) -> bool:
    """An early backup has none. Nor has one that has since been used as a database, which a write-ahead log shows."""
    with path.open("rb") as file:
        header = bytearray(file.read(_HEADER_BYTES))
        if header[_FORMAT] == _WRITE_AHEAD or not any(header[_USER_VERSION] + header[_APPLICATION_ID]):
            return False
        return header[_USER_VERSION] != _checksum(header, file)


def _checksum(header: bytearray, rest: BinaryIO) -> bytes:
    value = zlib.crc32(header[: _USER_VERSION.start] + header[_USER_VERSION.stop :])
    while chunk := rest.read(1 << 20):
        value = zlib.crc32(chunk, value)
    return value.to_bytes(4)
