"""The files beside a SQLite database: the lock of the one server on it, and the note that `move` leaves."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from dots_tui.errors import Refused
from dots_tui.storage.location import Location


@contextmanager
def only_server_on(database: Path) -> Iterator[None]:
    """SQLite carries no notifications between processes. The lock is the kernel's, so it goes with its process."""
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


def has_server(database: Path) -> bool:
    try:
        with only_server_on(database):
            return False
    except Refused:
        return True


def _note(database: Path) -> Path:
    return Path(f"{database.resolve()}.moved")


def leave_note(database: Path, destination: Location) -> None:
    _note(database).write_text(f"{destination}\n", "utf-8")


def remove_note(database: Path) -> None:
    _note(database).unlink(missing_ok=True)


def check_not_moved(location: Location, named: bool) -> None:
    """A host who has `named` the old file on the command line is only warned."""
    if location.path is None:
        return
    try:
        destination = _note(location.path).read_text("utf-8", "replace").strip()
    except OSError:
        return
    news = f"The data in {location} was moved to {destination}"
    if not named:
        raise Refused(
            "database-moved",
            f"{news}. Set DOTS_DATABASE to that, or delete {_note(location.path)} to use the old file again.",
        )
    click.echo(f"dots-server: {news}. This is the old file.", err=True)
