"""A backup is a SQLite database in one file, whichever kind of database it was taken from."""

import os
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import inspect

from dots_tui.errors import Refused
from dots_tui.storage import schema
from dots_tui.storage.connector import Connector
from dots_tui.storage.location import Location
from dots_tui.storage.repository import stored_game
from dots_tui.storage.tables.accounts import player_key
from dots_tui.storage.tables.games import game
from dots_tui.storage.transaction import Transaction
from dots_tui.storage.upkeep.copying import BATCH, PARENTS_FIRST, copy_rows
from dots_tui.storage.upkeep.opening import unchecked

_SQLITE_HEADER = b"SQLite format 3\0"
_HEADER_BYTES = 100
_FORMAT, _USER_VERSION, _APPLICATION_ID = slice(18, 20), slice(60, 64), slice(68, 72)
_MARK = b"Dots"
_WRITE_AHEAD = b"\2\2"
_DAMAGED = ("bad-backup", "It is damaged.")
_FOREIGN = ("bad-backup", "It is not a backup of Dots.")


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused("bad-file", f"{failure}: {error.strerror}.") from None
    except Refused as refusal:
        raise Refused(refusal.code, f"{failure}: {refusal.message}") from None


def write_backup(source: Transaction, path: Path) -> None:
    """The file appears whole or not at all, for its owner's eyes only, and never in the place of another."""

    def fill(tx: Transaction) -> None:
        schema.migrate(tx.connection)
        copy_rows(source, tx, PARENTS_FIRST)

    with _explaining(f"Cannot write {path}"):
        if os.path.lexists(path):
            raise Refused("file-exists", "It exists already, and was left as it is.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".dots-") as folder:
            draft = Path(folder, "draft.db")
            with unchecked(Location(draft)) as connector:
                connector.run(fill, True, 0)
            seal(draft)
            flush(draft)
            path.touch(0o600, exist_ok=False)  # Claims the name. Not every file system has hard links.
            draft.replace(path)
        flush(path.parent)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def checked_backup(path: Path, sealed: bool = True) -> Iterator[Connector]:
    """A private copy, read through and brought up to this version. The file itself is never written to."""
    with (
        tempfile.TemporaryDirectory(prefix="dots-") as folder,
        unchecked(Location(copy := Path(folder, "backup.db"))) as connector,
    ):
        with _explaining(f"Cannot use {path}"):
            _copy_file(path, copy)
            connector.run(_check, True, 0)
            if sealed and seal_is_broken(path):
                raise Refused("bad-backup", "It is damaged: it does not match its checksum.")
        yield connector


def _copy_file(path: Path, copy: Path) -> None:
    with path.open("rb") as file:
        if file.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER:
            raise Refused(*_FOREIGN)
    # Through SQLite, because a server's own database has its newest rows in a second file.
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(copy)) as private,
        ):
            original.backup(private)
    except sqlite3.OperationalError as error:
        raise Refused("bad-file", f"It could not be copied to {copy.parent.parent} ({error}).") from None
    except sqlite3.DatabaseError:
        raise Refused(*_DAMAGED) from None


def _check(tx: Transaction) -> None:
    try:
        if tx.connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
            raise Refused(*_DAMAGED)
        if not {"alembic_version", player_key.name} <= {*inspect(tx.connection).get_table_names()}:
            raise Refused(*_FOREIGN)
        if not schema.is_current(tx.connection):
            schema.migrate(tx.connection)
        if tx.connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Refused(*_DAMAGED)
        _read_through(tx)
    except Exception as error:  # Damage inside a row can surface as any error at all.
        if isinstance(error, Refused) and error.code in ("bad-backup", "storage-newer"):
            raise
        raise Refused(*_DAMAGED) from None


def _read_through(tx: Transaction) -> None:
    """SQLite checks the shape of its pages, but not what is written on them."""
    for table in PARENTS_FIRST:
        for row in tx.connection.execute(table.select().execution_options(yield_per=BATCH)):
            if table is game:
                stored_game(row.size, row.lines, row.seats)


def seal(path: Path) -> None:
    """Puts a CRC-32 in the two fields that SQLite's header leaves to applications, so it stays a plain database."""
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
