"""The command line of each. What they need is imported late, so that `--help` is quick."""

import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click
from rich.cells import cell_len, set_cell_size

from dots_server.database_file import check_not_moved
from dots_server.settings import WHEREABOUTS, host_message, load_settings, setting_options
from dots_tui.accounts.bans import Ban, parse_span
from dots_tui.errors import Refused, quoted
from dots_tui.notation.words import moment
from dots_tui.storage.location import Location

if TYPE_CHECKING:
    from dots_tui.storage.transaction import Transaction

T = TypeVar("T")

_kind = click.argument("kind", type=click.Choice(["player", "address"], case_sensitive=False))
_path = click.Path(path_type=Path, readable=False)
_cards = click.option("--cards", type=_path, metavar="FILE.html", help="Write cards to print.")
_json_list = click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
_whereabouts = setting_options(*WHEREABOUTS)


def _location(database: str | None) -> Location:
    location = Location.parse(load_settings(database=database).database_location)
    check_not_moved(location, named=bool(database))
    return location


def _transact(database: str | None, work: "Callable[[Transaction], T]", write: bool = True) -> T:
    from dots_tui.storage.upkeep.opening import opened, transact

    with opened(_location(database)) as connector:
        return transact(connector, work, write)


def _for_players(text: str, complaint: str) -> str:
    try:
        return host_message(text)
    except ValueError as error:
        raise Refused("bad-option", f"{complaint}: {error}.") from None


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(note, err=True)


def _print_table(*rows: Sequence[str]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(set_cell_size, row, widths)).rstrip())


def _print_list(rows: list[dict[str, Any]], as_json: bool, columns: str, if_empty: str) -> None:
    if as_json or not rows:
        click.echo(json.dumps(rows) if as_json else if_empty)
    else:
        names = columns.split()
        cells = (["-" if row[name] is None else str(row[name]) for name in names] for row in rows)
        _print_table([name.replace("_", " ").upper() for name in names], *cells)


@click.command()
@_json_list
def who(as_json: bool, database: str | None) -> None:
    """List who is connected, to any process."""
    from dots_tui.online.presence import connected

    present = _transact(database, connected, write=False)
    if as_json:
        rows = [
            {
                "name": one.name,
                "address": one.address,
                "since": moment(one.since),
                "process": one.process_id,
            }
            for one in present
        ]
        click.echo(json.dumps(rows))
    elif present:
        _print_table(
            ("NAME", "ADDRESS", "MINUTES", "PROCESS"),
            *(
                (one.name, one.address, str(int((time.time() - one.since) / 60)), one.process_id)
                for one in present
            ),
        )
    else:
        click.echo("Nobody is connected.")


@click.command()
@_json_list
def players(as_json: bool, database: str | None) -> None:
    """List every player, newest first."""
    from dots_server.admin import lists

    rows = _transact(database, lists.players, write=False)
    _print_list(rows, as_json, "name first_seen last_seen games", "Nobody has come yet.")


@click.command()
@_json_list
def reports(as_json: bool, database: str | None) -> None:
    """List the open reports, with their games' talk."""
    from dots_server.admin import lists

    found = _transact(database, lists.reports, write=False)
    click.echo(
        json.dumps(found) if as_json else "\n\n".join(map(lists.report_text, found)) or "No report is open."
    )


@click.command()
@click.argument("ids", metavar="ID...", type=click.IntRange(0, 2**31 - 1), nargs=-1, required=True)
def close_report(ids: tuple[int, ...], database: str | None) -> None:
    """Delete reports that you have dealt with."""
    from dots_tui.online.reports import close_reports

    click.echo(_transact(database, lambda tx: close_reports(tx, set(ids))))


@click.command()
@_json_list
def tournaments(as_json: bool, database: str | None) -> None:
    """List the unfinished tournaments."""
    from dots_server.admin import lists

    rows = _transact(database, lists.tournaments, write=False)
    _print_list(rows, as_json, "code organiser format status round players", "No tournament is unfinished.")


@click.command()
@click.argument("code")
def stop_tournament(code: str, database: str | None) -> None:
    """Stop anyone's tournament. Games in progress become void."""
    from dots_tui.tournaments.plan import parse_code
    from dots_tui.tournaments.requests import stop_by_host

    click.echo(_transact(database, lambda tx: stop_by_host(tx, parse_code(code))))


@click.command()
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object.")
def whois(name: str, as_json: bool, database: str | None) -> None:
    """Show a player's number, keys and recent addresses."""
    from dots_server.admin.moderation import as_rows, facts_about

    facts = _transact(database, lambda tx: facts_about(tx, name), write=False)
    if as_json:
        click.echo(json.dumps(facts))
    else:
        _print_table(*as_rows(facts))


@click.command(
    epilog="FILE has a name on each line, or is CSV or .xlsx. Addresses default to the server's last run."
)
@click.argument("file", type=click.File("rb"))
@_cards
@click.option("--dry-run", is_flag=True, help="Only show the names that players would get.")
@click.option(
    "--columns", metavar="FIRST,LAST", default="", help="The names' headings or numbers, such as 6,5."
)
@click.option("--sheet", metavar="NAME", help="Which of a workbook's.")
@click.option("--encoding", metavar="NAME", help="The file's, such as windows-1250, if it is not Unicode.")
@click.option(
    "--another", metavar="NAME", multiple=True, help="Add this NAME, though the roster has one. Repeatable."
)
@setting_options("open")
@_whereabouts
def roster(
    file: BinaryIO,
    cards: Path | None,
    dry_run: bool,
    columns: str,
    sheet: str | None,
    encoding: str | None,
    another: tuple[str, ...],
    database: str | None,
    **given: Any,
) -> None:
    """Make a player for each name in a list, and print their codes."""
    from dots_server.admin.roster.commands import read_list, run_roster

    location, notes = _location(database), list[str]()
    listed = read_list(file, notes, columns, sheet, encoding)
    _print_notes(notes + run_roster(location, listed, another, dry_run, cards, given))


@click.command()
@click.argument("name")
@click.option("--sign-out", is_flag=True, help="Also remove their browsers and keys, as after a theft.")
@_cards
@_whereabouts
def code(name: str, sign_out: bool, cards: Path | None, database: str | None, **given: Any) -> None:
    """Print a new resume code for a player, and end the old one."""
    from dots_server.admin.roster.commands import run_code

    _print_notes(run_code(_location(database), name, sign_out, cards, given))


@click.command()
@click.argument("name")
def delete_player(name: str, database: str | None) -> None:
    """Delete a player for good, with their scores."""
    from dots_tui.belongings import delete_by_host

    click.echo(_transact(database, lambda tx: delete_by_host(tx, name)))


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
def announce(words: tuple[str, ...], database: str | None) -> None:
    """Show a line to everyone who is connected."""
    from dots_server.admin.moderation import announce_to_all

    text = _for_players(" ".join(words), "That cannot be announced")
    click.echo(_transact(database, lambda tx: announce_to_all(tx, text)))


@click.command(epilog="For example: ban player Mallory, ban address 203.0.113.0/24")
@_kind
@click.argument("target")
@click.option("--yes", is_flag=True, help="Do not ask, though an address has several players.")
@click.option("--for", "span", metavar="7d", help="Let it lapse after so many s, m, h, d or w.")
@click.option("--reason", metavar="TEXT", help="What they are told.")
def ban(
    kind: str, target: str, yes: bool, span: str | None, reason: str | None, database: str | None
) -> None:
    """Ban a player, or an address or network."""
    from dots_server.admin.moderation import ban_network, hit_by_ban
    from dots_tui.accounts.moderation import ban_player

    seconds = None if span is None else parse_span(span)
    told = None if reason is None else _for_players(reason, "That cannot be a reason")
    if kind == "address" and not yes and sys.stdin and sys.stdin.isatty():
        hit = _transact(database, lambda tx: hit_by_ban(tx, target), write=False)
        if sum(hit) > 1 and not click.confirm(f"That would hit {hit}. Ban it?", err=True):
            raise Refused("declined", "Nothing was banned.")
    action = ban_player if kind == "player" else ban_network
    click.echo(_transact(database, lambda tx: action(tx, target, Ban(seconds and tx.now + seconds, told))))


@click.command()
@_kind
@click.argument("target")
def unban(kind: str, target: str, database: str | None) -> None:
    """Lift a ban."""
    from dots_server.admin.moderation import unban_network
    from dots_tui.accounts.moderation import unban_player

    action = unban_player if kind == "player" else unban_network
    click.echo(_transact(database, lambda tx: action(tx, target)))


@click.command()
def bans(database: str | None) -> None:
    """List the bans."""
    from dots_server.admin.moderation import banned

    if rows := _transact(database, banned, write=False):
        _print_table(*rows)
    else:
        click.echo("Nobody is banned.")


@click.command()
@click.argument("name")
@click.argument("new_name")
@click.option("--lock/--unlock", default=None, help="Whether only the host can change it from now on.")
@click.option("--free", is_flag=True, help="Let others take the player's earlier names.")
def rename(name: str, new_name: str, lock: bool | None, free: bool, database: str | None) -> None:
    """Rename a player."""
    from dots_tui.accounts.moderation import rename_player

    click.echo(_transact(database, lambda tx: rename_player(tx, name, new_name, lock, free)))


@click.command()
@click.argument("name")
@click.argument("streak", metavar="STREAK|all")
def remove_score(name: str, streak: str, database: str | None) -> None:
    """Take a player's score out of the Hall of Fame."""
    from dots_tui.solo.hall import remove_scores

    click.echo(_transact(database, lambda tx: remove_scores(tx, name, streak)))


@click.command(epilog="Given a folder, it names the file after the time.")
@click.argument("file")
def backup(file: str, database: str | None) -> None:
    """Write all data to a new file, while serving."""
    from dots_server.admin.data import back_up

    if file == "-" or (file.endswith("/") and not os.path.isdir(file)):  # noqa: PTH112 (Path's raises if denied)
        raise Refused(
            "bad-file", f"{quoted(file, 200)} is neither a new file's name nor a folder that exists."
        )
    click.echo(back_up(_location(database), Path(file)))


@click.command(epilog="The present data is saved first. Players are asked to connect again.")
@click.argument("file", type=_path)
def restore(file: Path, database: str | None) -> None:
    """Replace all data with a backup's, while serving."""
    from dots_server.admin import data

    click.echo(data.restore(_location(database), file))


@click.command()
@click.argument("url")
def move(url: str, database: str | None) -> None:
    """Copy a stopped SQLite server's data to PostgreSQL."""
    from dots_server.admin import data

    click.echo(data.move(_location(database), Location.parse(url)))


_ABOUT_PLAYERS = (who, whois, players, roster, code, announce, rename, remove_score, delete_player)
_ABOUT_CONDUCT = (ban, unban, bans, reports, close_report, tournaments, stop_tournament)
COMMANDS = [*map(setting_options("database"), (*_ABOUT_PLAYERS, *_ABOUT_CONDUCT, backup, restore, move))]
