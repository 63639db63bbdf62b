"""Backing up, restoring and moving a server's data. Each returns the lines to print."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from shlex import quote

from dots_server.database_file import leave_note, only_server_on, remove_note
from dots_tui.accounts.queries import Players
from dots_tui.accounts.restoring import WaysIn
from dots_tui.errors import Refused
from dots_tui.online.outages import resume_elsewhere
from dots_tui.online.queries.news import AtomTokens
from dots_tui.online.queries.presence import Presence
from dots_tui.paths import dots_home, make_folder
from dots_tui.storage.connector import Connector
from dots_tui.storage.location import Location
from dots_tui.storage.transaction import Transaction
from dots_tui.storage.upkeep.backups import checked_backup, write_backup
from dots_tui.storage.upkeep.copying import begin_snapshot, shut_others_out
from dots_tui.storage.upkeep.opening import PATIENCE_SECONDS, opened
from dots_tui.storage.upkeep.replacing import holds_data, replace_data, summary
from dots_tui.tournaments.timekeeper import allow_for


def back_up(location: Location, file: Path) -> str:
    path = _dated(file, "dots") if os.path.isdir(file) else file  # noqa: PTH112 (Path's raises if denied)

    def copy(tx: Transaction) -> str:
        begin_snapshot(tx)
        write_backup(tx, path)
        return f"Backed up {summary(tx)} to {path}"

    with opened(location) as source:
        return source.run(copy, False, PATIENCE_SECONDS)[0]


def restore(location: Location, file: Path) -> str:
    notes = []

    def keep_safety_copy(tx: Transaction) -> None:
        if holds_data(tx):
            path = _dated(
                location.path.parent if location.path else make_folder(dots_home()), "before-restore"
            )
            write_backup(tx, path)
            notes.append(f"The data that it replaced is in {path}")

    with checked_backup(file) as backup, ExitStack() as held:
        if location.path and not location.exists:
            make_folder(location.path.parent)
            _keep_servers_off(location.path, held, "The database is gone. Stop its server, then restore.")
            notes.append("There was no database there, so a new one was made.")
        elif location.path and location.path.samefile(file):
            raise Refused("bad-backup", f"{file} is the database itself. Name a backup of it.")
        try:
            target = held.enter_context(opened(location, create=True))
        except Refused as refusal:
            if refusal.code != "storage-damaged" or location.path is None:
                raise
            _keep_servers_off(location.path, held, "The database is damaged. Stop its server, then restore.")
            notes.append(f"The damaged database is now {_set_aside(location.path)}")
            target = held.enter_context(opened(location, create=True))
        restored, shut = _replace(target, backup, keep_safety_copy)
    notes += [
        f"{name} was linked to another profile after the backup. To open it: dots-server code -- {quote(name)}"
        for name in shut
    ]
    if location.path:
        remove_note(location.path)
    return "\n".join([f"Restored {restored} to {location}", *notes])


def move(origin: Location, destination: Location) -> str:
    if origin.path is None or destination.postgres_url is None:
        raise Refused(
            "bad-database", "Data moves from SQLite to PostgreSQL: move postgresql://... --database FILE"
        )

    def insist_on_empty(tx: Transaction) -> None:
        if holds_data(tx):
            raise Refused("not-empty", f"{destination} holds data already, and was left as it is.")

    with ExitStack() as held:
        if origin.exists:
            _keep_servers_off(
                origin.path, held, "Stop the server first, or its newest lines would stay behind."
            )
        source = held.enter_context(checked_backup(origin.path, sealed=False))
        moved, _ = _replace(held.enter_context(opened(destination, create=True)), source, insist_on_empty)
        with suppress(OSError):  # The data has moved all the same.
            leave_note(origin.path, destination)
    return f"Copied {moved} to {destination}\nNow run the server with that --database. {origin} is unchanged."


def _replace(
    target: Connector, source: Connector, first: Callable[[Transaction], None]
) -> tuple[str, list[str]]:
    """One transaction, so nothing can be written between `first` and the replacement, and a failure undoes it.

    Returns a summary, and the names of the profiles that need a new code.
    """

    def replace(tx: Transaction, incoming: Transaction) -> tuple[str, list[str]]:
        shut_others_out(tx)
        first(tx)
        ways_in, feed_tokens = WaysIn(tx), AtomTokens(tx).by_feed()
        replace_data(tx, incoming)
        Players(tx).refresh_name_keys()
        shut = ways_in.carry_over()
        AtomTokens(tx).put_back(feed_tokens)
        tx.now = time.time()  # Copying may have taken long.
        resume_elsewhere(tx, max(Presence(incoming).beats().values(), default=0.0), allow_for)
        return summary(tx), shut

    def with_source(incoming: Transaction) -> tuple[str, list[str]]:
        return target.run(lambda tx: replace(tx, incoming), True, PATIENCE_SECONDS)[0]

    return source.run(with_source, False, 0)[0]


def _keep_servers_off(database: Path, held: ExitStack, otherwise: str) -> None:
    try:
        held.enter_context(only_server_on(database))
    except Refused as refusal:
        if refusal.code != "already-running":
            raise
        raise Refused(refusal.code, f"A server is running on {database}. {otherwise}") from None


def _set_aside(database: Path) -> Path:
    database = database.resolve()
    kept = _dated(database.parent, "damaged")
    # The log first: left beside a new database, it would be replayed into it.
    for suffix in ("-wal", "-shm", "-journal", ""):
        if (part := Path(f"{database}{suffix}")).exists():
            part.rename(f"{kept}{suffix}")
    return kept


def _dated(folder: Path, word: str) -> Path:
    stem = f"{word}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}"
    paths = (folder / (f"{stem}-{number}.db" if number else f"{stem}.db") for number in count())
    return next(path for path in paths if not os.path.lexists(path))
