"""Database errors, in words for a player."""

import sqlite3

from dots_tui.errors import Refused, Unavailable
from dots_tui.storage.location import Location

_LOCKED = ("storage-locked", "The database is locked by another program. Nothing was changed; try again.")
_FULL = ("storage-full", "The database's disk is full. Nothing was changed; free some space and try again.")
_DAMAGED = ("storage-damaged", "The database is damaged. It was left as it is; restore it from a backup.")
_READ_ONLY = (
    "storage-unavailable",
    "The database cannot be written. Check its permissions, and those of its folder and any -wal and -shm files.",
)
_IO = ("storage-unavailable", "The database could not be read or written. Its disk may be full or failing.")
_UNREACHABLE = ("storage-unavailable", "The database cannot be reached; reconnecting. Try again in a moment.")
_NO_SHARED_MEMORY = (
    "storage-unavailable",
    "The database's folder cannot share memory, as on a network drive. Set DOTS_HOME to a folder on a local disk.",
)
MIGRATED = "storage-migrated"

_SQLITE = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_IOERR: _IO,
    sqlite3.SQLITE_IOERR_SHMMAP: _NO_SHARED_MEMORY,
    sqlite3.SQLITE_IOERR_SHMLOCK: _NO_SHARED_MEMORY,
    sqlite3.SQLITE_PROTOCOL: _LOCKED,
    sqlite3.SQLITE_INTERRUPT: _UNREACHABLE,
}
_POSTGRES = {
    "25P03": _UNREACHABLE,  # This process stood still in a transaction, and was cut off.
    "55P03": _LOCKED,
    "40P01": _LOCKED,
    "53100": _FULL,
    "XX001": _DAMAGED,
    "XX002": _DAMAGED,
    "42P01": _DAMAGED,
    "25006": _READ_ONLY,
    "42501": _READ_ONLY,
}


def damaged() -> Unavailable:
    return Unavailable(*_DAMAGED)


def unreachable() -> Unavailable:
    return Unavailable(*_UNREACHABLE)


def gone() -> Unavailable:
    return Unavailable(
        "storage-unavailable",
        "The database's file was deleted or replaced, so nothing can be stored until Dots is started again.",
    )


def migrated() -> Unavailable:
    return Unavailable(
        MIGRATED, "Another version of Dots has migrated the database, so this one stops. Start the newer one."
    )


def explained(error: BaseException | None, lost: bool = False) -> Unavailable | None:
    """What a driver's error means to a player; None if it is this program's fault. `lost` is of the connection."""
    if isinstance(error, sqlite3.Error):
        missing = str(error).startswith(("no such table", "no such column"))
        code = getattr(error, "sqlite_errorcode", 0)
        words = _DAMAGED if missing else _SQLITE.get(code) or _SQLITE.get(code & 0xFF)
    else:
        operational = lost or any(
            kind.__name__ in ("OperationalError", "InterfaceError") for kind in type(error).__mro__
        )
        words = _POSTGRES.get(getattr(error, "sqlstate", None) or "", _UNREACHABLE if operational else None)
    return Unavailable(*words) if words else None


def on_opening(location: Location, refusal: Refused) -> Refused:
    """At this point the reader is whoever runs the program, and needs to know which database and why."""
    cause = str(refusal.__cause__ or "").partition("\n")[0]
    if refusal.code == "bad-database":  # Nobody can tell which part of a malformed URL is its password.
        return refusal
    detail = cause if location.postgres_url and cause else refusal.message
    return type(refusal)(refusal.code, f"Cannot open {location}: {detail}")
