"""The note that `move` leaves beside a SQLite database, so that nobody goes on using it by mistake."""

from pathlib import Path

import click

from dots_tui.errors import Refused
from dots_tui.storage.location import Location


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
