"""How a connection to each kind of database is made, and ended when it waits for too long."""

import socket
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, StaticPool, create_engine

from dots_tui.errors import Refused
from dots_tui.paths import make_folder
from dots_tui.storage import sqlite_files
from dots_tui.storage.location import MALFORMED_URL
from dots_tui.storage.notifications import POSTGRES_OPTIONS

CHECK_SECONDS = 0.25
OLDEST_SQLITE = (3, 24)  # The first with ON CONFLICT.
# Any other setting waits for the disk already, and may be waiting for a replica too.
_SYNCED_COMMITS = (
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
)


class Watchdog:
    """A frozen PostgreSQL still acknowledges every packet, so no timeout of its own or of TCP ends a wait for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deadlines: dict[Any, float] = {}
        self._awake = False

    @contextmanager
    def watching(self, connection: Any, deadline: float) -> Iterator[None]:
        """After `deadline`, by `time.monotonic`, whatever the driver's connection is doing fails."""
        with self._lock:
            self._deadlines[connection] = deadline
            if not self._awake:
                threading.Thread(target=self._watch, name="database deadlines", daemon=True).start()
                self._awake = True
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[connection]

    def _watch(self) -> None:
        while True:
            time.sleep(CHECK_SECONDS)
            with self._lock:
                if not self._deadlines:
                    self._awake = False
                    return
                for connection, deadline in self._deadlines.items():
                    if time.monotonic() > deadline:
                        _interrupt(connection)


def _interrupt(connection: Any) -> None:
    with suppress(Exception):  # Each driver has its own error for a connection that is closed already.
        if isinstance(connection, sqlite3.Connection):
            connection.interrupt()
        else:
            with socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as copy:
                copy.shutdown(socket.SHUT_RDWR)


def sqlite_engine(path: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        # No implicit transactions: a writer must take the lock before it reads.
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")  # Or deleted talk stays readable in the file.
        # Whatever anyone has been shown survives a power cut. With a write-ahead log, EXTRA costs what FULL does.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain sync stops at the drive's cache.
        return connection

    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise Refused(
            "bad-database", f"Dots needs SQLite {needed} or later. This Python has {sqlite3.sqlite_version}."
        )
    make_folder(path.parent)
    sqlite_files.create_private(path)
    return create_engine("sqlite://", creator=connect, poolclass=StaticPool, hide_parameters=True)


def postgres_engine(url: str, connections: int, watchdog: Watchdog) -> Engine:
    try:
        import psycopg
    except ImportError:
        raise Refused(
            "bad-database", 'PostgreSQL needs the postgres extra: pip install ".[postgres]"'
        ) from None

    def connect() -> Any:
        try:
            connection = psycopg.connect(url, **POSTGRES_OPTIONS)
        except (psycopg.ProgrammingError, UnicodeError) as error:  # Their messages quote the URL.
            unknown = "invalid URI query parameter" in str(error)
            words = "The URL has a parameter that PostgreSQL does not know." if unknown else MALFORMED_URL
            raise Refused("bad-database", words) from None
        with watchdog.watching(connection, time.monotonic() + POSTGRES_OPTIONS["connect_timeout"]):
            # A frozen process must not hold the others' locks for ever.
            connection.execute("SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '15s'")
            connection.execute(_SYNCED_COMMITS)
            connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://", creator=connect, pool_size=connections, hide_parameters=True
    )
