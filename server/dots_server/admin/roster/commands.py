"""The two commands that give out codes. Each prints them before it writes their cards, which may yet fail."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import click

from dots_server.admin.roster.cards import Entrance, check_writable, write_cards
from dots_server.admin.roster.cells import MAX_NAME_LENGTH
from dots_server.admin.roster.class_list import read_names
from dots_server.admin.roster.sheet import decoded, sheet_of
from dots_server.admin.roster.workbook import MAX_WORKBOOK_BYTES, ZIP_SIGNATURE, read_workbook
from dots_server.database_file import has_server
from dots_server.settings import WHEREABOUTS, load_settings
from dots_tui.accounts.roster import Pupil, enrol, rehearse, replace_code
from dots_tui.errors import Refused, quoted
from dots_tui.notation.spreadsheet import BOM, as_csv
from dots_tui.notation.words import counted
from dots_tui.online.outages import DEAD_AFTER_SECONDS
from dots_tui.online.queries.open_servers import OpenServers
from dots_tui.online.queries.presence import Presence
from dots_tui.paths import make_folder
from dots_tui.storage.connector import Connector
from dots_tui.storage.location import Location
from dots_tui.storage.sqlite_files import make_private
from dots_tui.storage.transaction import Transaction
from dots_tui.storage.upkeep.opening import opened, transact


def read_list(
    file: BinaryIO, notes: list[str], columns: str = "", sheet: str | None = None, encoding: str | None = None
) -> list[str]:
    data = file.read(MAX_WORKBOOK_BYTES + 1)
    wanted = [column.strip() for column in columns.split(",")] if columns else []
    if data.startswith(ZIP_SIGNATURE):
        return read_names(read_workbook(data, sheet), wanted, notes)
    text, guess = decoded(data, encoding)
    listed = read_names(sheet_of(text), wanted, notes)
    if guess:
        _confirm_spelling(listed, guess)
    return listed


def run_roster(
    location: Location,
    listed: list[str],
    namesakes: Sequence[str],
    dry_run: bool,
    cards: Path | None,
    given: dict[str, Any],
) -> list[str]:
    """Returns notes for the host."""
    notes: list[str] = []
    allowed_open = load_settings(open=given["open"]).open

    def work(tx: Transaction) -> tuple[list[Pupil], str | None]:
        warning = _mind_open_servers(tx, location, allowed_open, dry_run)
        return (rehearse if dry_run else enrol)(tx, listed, namesakes), warning

    if cards:
        check_writable(cards)
    with ExitStack() as held:
        connector = _open_or_make(location, held, notes)
        entrance = _entrance(connector, given, notes)
        pupils, warning = transact(connector, work)
    rows = [(one.name, one.code, entrance.ssh(one.code), entrance.link(one.code)) for one in pupils]
    click.echo((BOM + as_csv([("name", "code", "ssh", "link"), *rows])).encode(), nl=False)
    if cards:
        write_cards(cards, pupils, entrance, notes)
    notes += [f"{one.listed_as} plays as {one.name}" for one in pupils if one.name != one.listed_as]
    if kept := [one.listed_as for one in pupils if one.was_enrolled]:
        notes += [
            f"Already on the roster, with no new code or card: {', '.join(kept)}.",
            f"If one is another pupil of the same name, run this again with --another {shlex.quote(kept[0])}.",
        ]
    added = "Nobody was added." if dry_run else f"Added {counted(len(pupils) - len(kept), 'player')}."
    return [*notes, *filter(None, [warning]), added]


def run_code(
    location: Location, name: str, sign_out: bool, cards: Path | None, given: dict[str, Any]
) -> list[str]:
    notes: list[str] = []
    if cards:
        check_writable(cards)
    with opened(location) as connector:
        entrance = _entrance(connector, given, notes) if cards else None
        pupil = transact(connector, lambda tx: replace_code(tx, name, sign_out))
    click.echo(pupil.code)
    if cards and entrance:
        write_cards(cards, [pupil], entrance, notes)
    return notes


def _mind_open_servers(tx: Transaction, location: Location, allowed: bool, dry_run: bool) -> str | None:
    """Refuses to put names where anyone can read them unasked. Returns a warning, if one is due."""
    servers = OpenServers(tx)
    running = servers.heard_within(DEAD_AFTER_SECONDS)
    if not running or (location.path and not has_server(location.path)):
        return None
    exposed = "A server that is open to anyone is running, so anyone could see these names."
    if not allowed:
        advice = f"{exposed} Stop it, or restart it with --members-only. To allow that, add --open."
        if dry_run:
            return advice
        raise Refused("open-server", advice)
    for process_id in () if dry_run else running:
        servers.add(process_id, kept_open=True)
    return f"{exposed} Its next run is for members only, unless given --open."


def _confirm_spelling(names: list[str], guess: str) -> None:
    """A few names are too little to tell one code page from another, but the host can."""
    for name in names:
        click.echo(quoted(name, MAX_NAME_LENGTH), err=True)
    doubt = f"The list is not Unicode, and was read as {guess}."
    otherwise = "save it as UTF-8, or give its own --encoding, such as windows-1252 for Western Europe."
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refused(
            "bad-roster", f"{doubt} If the names above are right, add --encoding {guess}. If not, {otherwise}"
        )
    if not click.confirm(f"{doubt} Are the names above right?", err=True):
        raise Refused("declined", f"Nobody was added. To mend the names, {otherwise}")


def _entrance(connector: Connector, given: dict[str, Any], notes: list[str]) -> Entrance:
    """As the options say, or else as the server last ran, or else as the environment says."""
    last = transact(connector, lambda tx: Presence(tx).whereabouts(), write=False)
    return Entrance.of(load_settings(**{name: given[name] or last.get(name) for name in WHEREABOUTS}), notes)


def _open_or_make(location: Location, held: ExitStack, notes: list[str]) -> Connector:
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
