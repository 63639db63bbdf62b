"""Blocking access to a database: connections, transactions, and the checks on opening."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Engine, StaticPool, create_engine, text
from sqlalchemy.exc import DBAPIError

from dots_tui.errors import Refused
from dots_tui.paths import make_folder
from dots_tui.storage import faults, schema
from dots_tui.storage.location import Location
from dots_tui.storage.notifications import CHANNEL, POSTGRES_OPTIONS, payloads
from dots_tui.storage.transaction import SqlTransaction

T = TypeVar("T")

_NOTIFY = text("SELECT pg_notify(:channel, :payload)")
_ALEMBIC = threading.Lock()  # Alembic keeps the running migration in module globals.


def _sqlite_engine(path: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        # No implicit transactions: a writer must take the lock before it reads.
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")
        return connection

    make_folder(path.parent)
    return create_engine("sqlite://", creator=connect, poolclass=StaticPool, hide_parameters=True)


def _postgres_engine(url: str, connections: int) -> Engine:
    try:
        import psycopg
    except ImportError:
        raise Refused(
            "bad-database", 'PostgreSQL needs the postgres extra: pip install ".[postgres]"'
        ) from None

    def connect() -> Any:
        connection = psycopg.connect(url, **POSTGRES_OPTIONS)
        # A frozen process must not hold the others' locks for ever.
        connection.execute("SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '15s'")
        connection.commit()
        return connection

    return create_engine(
        "postgresql+psycopg://", creator=connect, pool_size=connections, hide_parameters=True
    )


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise faults.explained(cause) or error from cause
    except json.JSONDecodeError as error:
        raise faults.damaged() from error


class Connector:
    def __init__(self, location: Location, connections: int, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._sqlite = location.path is not None
        self.writes_at_opening = 0
        self.origin = secrets.token_hex(4)
        self.engine = (
            _sqlite_engine(location.path)
            if location.path
            else _postgres_engine(str(location.postgres_url), connections)
        )

    def prepare(self, patience: float) -> None:
        """Checks the database before the first write to it, then migrates it if it is new or old."""
        current = self.run(self._check, False, patience)[0]
        if self._sqlite:
            self._use_write_ahead_log(time.monotonic() + patience)
            self.writes_at_opening = self.outside_writes()
        if not current:
            with _ALEMBIC:
                self.run(self._migrate, True, patience)

    def run(self, work: Callable[[SqlTransaction], T], write: bool, patience: float) -> tuple[T, set[str]]:
        """The result, and the topics notified. `patience` is how long to wait for SQLite's lock, in seconds."""
        with _explaining(), self.engine.connect() as connection:
            if self._sqlite:
                driver = connection.connection.driver_connection
                assert driver
                driver.execute(f"PRAGMA busy_timeout = {max(0, round(patience * 1000))}")
                driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with connection.begin():
                tx = SqlTransaction(connection, self._clock())
                result = work(tx)
                for payload in () if self._sqlite else payloads(self.origin, tx.topics):
                    connection.execute(_NOTIFY, {"channel": CHANNEL, "payload": payload})
            return result, tx.topics

    def outside_writes(self) -> int:
        """A number that changes whenever another process writes to this SQLite database."""
        with _explaining(), self.engine.connect() as connection:
            return int(connection.exec_driver_sql("PRAGMA data_version").scalar_one())

    def _use_write_ahead_log(self, give_up_at: float) -> None:
        # This one statement does not wait for a lock, and two programs may open a new database together.
        while True:
            try:
                with _explaining(), self.engine.connect() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except Refused as refusal:
                if refusal.code != "storage-locked" or time.monotonic() > give_up_at:
                    raise
                time.sleep(0.01)

    def _check(self, tx: SqlTransaction) -> bool:
        if self._sqlite and tx.connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise faults.damaged()
        return schema.is_current(tx.connection)

    def _migrate(self, tx: SqlTransaction) -> None:
        if tx.on_postgres:
            tx.connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        tx.lock("migration")
        if not schema.is_current(tx.connection):
            schema.migrate(tx.connection)
