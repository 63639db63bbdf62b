"""The host's commands, and a look at what they leave in a database."""

import asyncio
import subprocess

from dots_server.cli import dots_server
from dots_tui.storage.location import Location
from dots_tui.storage.upkeep.copying import PARENTS_FIRST
from dots_tui.storage.upkeep.opening import opened
from tests.support.server import DOTS_SERVER, environment


async def admin(database, *words):
    """In this process, which is quicker, but on a connection of its own. Raises `Refused`."""
    arguments = [*map(str, words), f"--database={database}"]
    await asyncio.to_thread(dots_server.main, arguments, standalone_mode=False)


async def admin_process(home, *words, **options):
    """The exit status, output and error output."""
    done = await asyncio.to_thread(
        subprocess.run,
        [*DOTS_SERVER, *words],
        env=environment(home),
        capture_output=True,
        text=True,
        **options,
    )
    return done.returncode, done.stdout, done.stderr


def contents(database, but=("node", "presence", "spectator", "offer", "restore")):
    """Every row, by table."""

    def read(tx):
        return {
            table.name: [
                row._asdict() for row in tx.connection.execute(table.select().order_by(*table.primary_key))
            ]
            for table in PARENTS_FIRST
            if table.name not in but
        }

    with opened(Location.parse(database)) as connector:
        return connector.run(read, False, 30)[0]
