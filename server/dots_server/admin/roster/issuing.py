"""Codes are shown only once, so they are stored only if their cards could be written."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from dots_server.admin.roster.cards import cards_file, cards_page
from dots_server.admin.roster.enrolling import Pupil
from dots_server.admin.roster.entrance import Entrance
from dots_tui.errors import Refused
from dots_tui.notation.spreadsheet import as_csv
from dots_tui.paths import make_folder
from dots_tui.storage.connector import Connector
from dots_tui.storage.location import Location
from dots_tui.storage.sqlite_files import make_private
from dots_tui.storage.transaction import SqlTransaction
from dots_tui.storage.upkeep.opening import PATIENCE_SECONDS, opened


def open_or_make(location: Location, held: ExitStack, notes: list[str]) -> Connector:
    """A teacher may well print the cards before the server's first run."""
    try:
        return held.enter_context(opened(location))
    except Refused as refusal:
        if refusal.code != "no-database":
            raise
    if location.path:
        make_folder(location.path.parent)
    connector = held.enter_context(opened(location, create=True))
    if location.path:
        make_private(location.path)
    notes.append(f"There was no database at {location}, so a new one was made.")
    return connector


def issue(
    connector: Connector,
    make_codes: Callable[[SqlTransaction], list[Pupil]],
    entrance: Entrance,
    cards: Path | None,
    notes: list[str],
    keep: bool = True,
) -> list[Pupil]:
    """Without `keep` it is a rehearsal, which gives no codes."""
    with ExitStack() as held:
        write = held.enter_context(cards_file(cards, notes)) if cards else None

        def work(tx: SqlTransaction) -> list[Pupil]:
            with tx.connection.begin_nested() as attempt:
                pupils = make_codes(tx)
                if not keep:
                    attempt.rollback()
                    return [Pupil(pupil.listed_as, pupil.name) for pupil in pupils]
            if write and (new := [pupil for pupil in pupils if pupil.code]):
                write(cards_page(new, entrance))
            return pupils

        return connector.run(work, True, PATIENCE_SECONDS)[0]


def codes_csv(pupils: list[Pupil], entrance: Entrance) -> str:
    rows = [(one.name, one.code, entrance.ssh(one.code), entrance.link(one.code)) for one in pupils]
    return as_csv([("name", "code", "ssh", "link"), *rows])
