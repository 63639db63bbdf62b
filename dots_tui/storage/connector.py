"""Blocking access to a database: transactions, and the checks on opening."""

import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from dots_tui.errors import Refused
from dots_tui.storage import faults, schema, sqlite_files
from dots_tui.storage.connections import Watchdog, postgres_engine, sqlite_engine
from dots_tui.storage.location import Location
from dots_tui.storage.notifications import CHANNEL, payloads
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

WHOLE_DATABASE_SECONDS = 1800.0
"""The deadline for work that may touch every row: opening, migrating, backing up and restoring."""

_NOTIFY = text("SELECT pg_notify(:channel, :payload)")
_ALEMBIC = threading.Lock()  # Alembic keeps the running migration in module globals.


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        lost = isinstance(error, DBAPIError) and error.connection_invalidated
        raise faults.explained(cause, lost) or error from cause
    except json.JSONDecodeError as error:
        raise faults.damaged() from error


class Connector:
    def __init__(self, location: Location, connections: int, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._path = location.path and location.path.resolve()
        self._files: object = None
        self._watchdog = Watchdog()
        self.writes_at_opening = 0
        self.origin = secrets.token_hex(4)
        self.engine = (
            sqlite_engine(self._path)
            if self._path
            else postgres_engine(str(location.postgres_url), connections, self._watchdog)
        )

    def prepare(self, patience: float) -> None:
        """Checks the database before the first write to it, then migrates it if it is new or old."""
        seconds = WHOLE_DATABASE_SECONDS if self._path else patience + 10  # Only SQLite is read through.
        current = self.run(self._check, False, patience, seconds)[0]
        if self._path:
            # A write-ahead log needs memory that is shared through the file, which machines cannot do.
            journal = "DELETE" if sqlite_files.on_network(self._path) else "WAL"
            self._use_journal(journal, time.monotonic() + patience)
            self.writes_at_opening = self.outside_writes()
        if not current:
            with _ALEMBIC:
                self.run(self._migrate, True, patience)
        self._files = self._path and sqlite_files.identity(self._path)

    def run(
        self,
        work: Callable[[Transaction], T],
        write: bool,
        patience: float,
        seconds: float = WHOLE_DATABASE_SECONDS,
    ) -> tuple[T, set[str]]:
        """The result, and the topics notified. It waits `patience` for SQLite's lock, and takes `seconds` at most."""
        deadline = time.monotonic() + seconds
        with _explaining(), self.engine.connect() as connection:
            driver = connection.connection.driver_connection
            assert driver
            if self._path:
                driver.execute(f"PRAGMA busy_timeout = {max(0, round(patience * 1000))}")
                driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._watchdog.watching(driver, deadline), connection.begin():
                tx = Transaction(connection, self._clock())
                result = work(tx)
                for payload in () if self._path else payloads(self.origin, tx.topics):
                    connection.execute(_NOTIFY, {"channel": CHANNEL, "payload": payload})
                if time.monotonic() > deadline:  # Whoever asked may have been told that it failed.
                    raise faults.unreachable()
                if write and self._path and self._files not in (None, sqlite_files.identity(self._path)):
                    raise faults.gone()
            return result, tx.topics

    def outside_writes(self) -> int:
        """A number that changes whenever another process writes to this SQLite database."""
        with _explaining(), self.engine.connect() as connection:
            return int(connection.exec_driver_sql("PRAGMA data_version").scalar_one())

    def _use_journal(self, mode: str, give_up_at: float) -> None:
        # This one statement does not wait for a lock, and two programs may open a new database together.
        while True:
            try:
                with _explaining(), self.engine.connect() as connection:
                    connection.exec_driver_sql(f"PRAGMA journal_mode = {mode}").scalar()
                return
            except Refused as refusal:
                if refusal.code != "storage-locked" or time.monotonic() > give_up_at:
                    raise
                time.sleep(0.01)

    def _check(self, tx: Transaction) -> bool:
        if self._path and tx.connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise faults.damaged()
        return schema.is_current(tx.connection)

    def _migrate(self, tx: Transaction) -> None:
        if tx.on_postgres:
            tx.connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        tx.lock("migration")
        if not schema.is_current(tx.connection):
            schema.migrate(tx.connection)
