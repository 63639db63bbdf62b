"""The command line of each. What they need is imported late, so that `--help` is quick."""

import json
import os
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from rich.cells import cell_len, set_cell_size

from dots_server.admin.forwarding import check_not_moved
from dots_server.options import setting_options
from dots_server.settings import load_settings
from dots_tui.errors import Refused, quoted
from dots_tui.storage.location import Location

if TYPE_CHECKING:
    from dots_tui.storage.transaction import SqlTransaction

T = TypeVar("T")

_database = setting_options("database")
_kind = click.argument("kind", type=click.Choice(["player", "address"], case_sensitive=False))
_path = click.Path(path_type=Path, readable=False)


def _location(database: str | None) -> Location:
    location = Location.parse(load_settings(database=database).database_location)
    check_not_moved(location, named=bool(database))
    return location


def _transact(database: str | None, work: "Callable[[SqlTransaction], T]", write: bool = True) -> T:
    from dots_tui.storage.upkeep.opening import PATIENCE_SECONDS, opened

    with opened(_location(database)) as connector:
        return connector.run(work, write, PATIENCE_SECONDS, 2 * PATIENCE_SECONDS)[0]


def _print_table(*rows: Sequence[str]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(map(set_cell_size, row, widths)).rstrip())


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@_database
def who(as_json: bool, database: str | None) -> None:
    """List who is connected, to any process."""
    from dots_server.admin.moderation import connected

    present = _transact(database, connected, write=False)
    if as_json:
        rows = [
            {
                "name": one.name,
                "address": one.address,
                "since": datetime.fromtimestamp(one.since, UTC).isoformat(timespec="seconds"),
                "process": one.node_id,
            }
            for one in present
        ]
        click.echo(json.dumps(rows))
    elif present:
        _print_table(
            ("NAME", "ADDRESS", "MINUTES", "PROCESS"),
            *(
                (one.name, one.address, str(int((time.time() - one.since) / 60)), one.node_id)
                for one in present
            ),
        )
    else:
        click.echo("Nobody is connected.")


@click.command(epilog="For example: ban player Mallory, ban address 203.0.113.0/24")
@_kind
@click.argument("target")
@_database
def ban(kind: str, target: str, database: str | None) -> None:
    """Ban a player, or an address or network."""
    from dots_server.admin.moderation import ban_network, ban_player

    action = ban_player if kind == "player" else ban_network
    click.echo(_transact(database, lambda tx: action(tx, target)))


@click.command()
@_kind
@click.argument("target")
@_database
def unban(kind: str, target: str, database: str | None) -> None:
    """Lift a ban."""
    from dots_server.admin.moderation import unban_network, unban_player

    action = unban_player if kind == "player" else unban_network
    click.echo(_transact(database, lambda tx: action(tx, target)))


@click.command()
@_database
def bans(database: str | None) -> None:
    """List the bans."""
    names, networks = _transact(database, lambda tx: (tx.bans.players(), tx.bans.networks()), write=False)
    rows = [("player", name) for name in names] + [("address", network) for network in networks]
    if rows:
        _print_table(*rows)
    else:
        click.echo("Nobody is banned.")


@click.command()
@click.argument("name")
@click.argument("new_name")
@_database
def rename(name: str, new_name: str, database: str | None) -> None:
    """Rename a player."""
    from dots_server.admin.moderation import rename_player

    click.echo(_transact(database, lambda tx: rename_player(tx, name, new_name)))


@click.command()
@click.argument("name")
@click.argument("streak", metavar="STREAK|all")
@_database
def remove_score(name: str, streak: str, database: str | None) -> None:
    """Take a player's score out of the Hall of Fame."""
    from dots_server.admin.moderation import remove_scores

    click.echo(_transact(database, lambda tx: remove_scores(tx, name, streak)))


@click.command(epilog="Given a folder, it names the file after the time.")
@click.argument("file")
@_database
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
@_database
def restore(file: Path, database: str | None) -> None:
    """Replace all data with a backup's, while serving."""
    from dots_server.admin import data

    click.echo(data.restore(_location(database), file))


@click.command()
@click.argument("url")
@_database
def move(url: str, database: str | None) -> None:
    """Copy a stopped SQLite server's data to PostgreSQL."""
    from dots_server.admin import data

    click.echo(data.move(_location(database), Location.parse(url)))


COMMANDS = (who, ban, unban, bans, rename, remove_score, backup, restore, move)
