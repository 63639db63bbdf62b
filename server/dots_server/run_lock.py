"""SQLite carries no notifications between processes, so only one server may run on a file."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dots_tui.errors import Refused


@contextmanager
def only_server_on(database: Path) -> Iterator[None]:
    """The lock is the kernel's, so it goes with the process however that ends."""
    database = database.resolve()
    try:
        lock = database.with_name(f"{database.name}.run-lock").open("a")
    except OSError as error:
        raise Refused("storage-unavailable", f"Cannot use {database}: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refused(
                "already-running",
                f"Another server is running on {database}. A SQLite database serves one process, because"
                " others would not hear of its players' lines; for more, use --database postgresql://...",
            ) from None
        yield
