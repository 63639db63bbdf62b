"""Opening a database from outside the server, where a mistyped name must not make a new one."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import inspect

from dots_tui.errors import Refused
from dots_tui.storage import faults, schema
from dots_tui.storage.connector import Connector
from dots_tui.storage.location import Location
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

PATIENCE_SECONDS = 30.0


@contextmanager
def unchecked(location: Location) -> Iterator[Connector]:
    connector = Connector(location, 1, time.time)
    try:
        yield connector
    finally:
        connector.engine.dispose()


@contextmanager
def opened(location: Location, create: bool = False) -> Iterator[Connector]:
    """Without `create` it neither makes nor migrates: a server of an older version may be running on it."""
    if location.path and not create and not location.exists:
        raise Refused("no-database", f"There is no database at {location}. Check --database and DOTS_HOME.")
    with unchecked(location) as connector:
        try:
            if not create:
                transact(connector, _check_current, write=False)
            connector.prepare(PATIENCE_SECONDS)
        except Refused as refusal:
            raise faults.on_opening(location, refusal) from None
        yield connector


def _check_current(tx: Transaction) -> None:
    if schema.is_current(tx.connection):
        return
    if inspect(tx.connection).get_table_names():
        raise Refused(
            "storage-older", "It is from an older version. Start this version's server on it first."
        )
    raise Refused("no-database", "No server has ever run on it. Check --database.")


def transact(connector: Connector, work: Callable[[Transaction], T], write: bool = True) -> T:
    return connector.run(work, write, PATIENCE_SECONDS, 2 * PATIENCE_SECONDS)[0]
