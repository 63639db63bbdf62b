"""The `dots` command. Each branch imports only what it needs, so that the first frame comes quickly."""

import asyncio
import io
import os
import sys
from dataclasses import replace

from dots_tui.accounts.profile import last_profile
from dots_tui.backend import Backend
from dots_tui.commands import Command, parse
from dots_tui.engine import Engine
from dots_tui.engine.cores import local_threads
from dots_tui.errors import Refused
from dots_tui.paths import dots_home
from dots_tui.services import Services
from dots_tui.storage import Database
from dots_tui.text.stdio import discard_output, end_when_unread, standard_console, write_or_drop

INTERRUPTED = 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    end_when_unread()
    try:
        status = _run(parse(sys.argv[1:]))
    except Refused as refusal:
        write_or_drop(f"dots: {refusal.message}\n", sys.stderr)
        status = 2 if refusal.code == "usage" else 1
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        discard_output(sys.stdout)
        status = 0
    except OSError as error:
        write_or_drop(f"dots: {error.strerror or error}.\n", sys.stderr)
        discard_output(sys.stdout)
        status = 1
    sys.exit(status)


def _run(command: Command) -> int:
    if command.name == "print":
        print(command.text, end="", flush=True)
    elif command.name == "engine":
        from dots_tui.engine.protocol import serve

        queries = sys.stdin.buffer if sys.stdin else io.BytesIO()
        serve(queries, sys.stdout, dots_home() / "cache", local_threads())
    else:
        return asyncio.run(_with_services(command))
    return 0


def _has_screen() -> bool:
    streams = (sys.stdin, sys.stdout)
    return (
        all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM", "").lower() != "dumb"
    )


async def _with_services(command: Command) -> int:
    home = dots_home()
    engine, database = Engine(cache_dir=home / "cache", threads=local_threads()), Database(home / "local.db")
    backend, preview = Backend(database, engine), last_profile(home / "local.db")
    services = Services(backend, preview=preview)
    try:
        run = _in_app if command.name == "play" and _has_screen() else _in_text
        if run is _in_app and preview is None:
            engine.warm_up()  # A new install has the kernel to compile. Later starts put the first frame first.
        return await database.unless_outdated(run(command, services))
    finally:
        await services.close()
        await engine.close()
        await database.close()


async def _in_app(command: Command, services: Services) -> int:
    from dots_tui.ui.local import run_app

    destination = command.destination
    if command.file != "-":
        from dots_tui.headless import file_from

        with standard_console(command.file) as console:
            file = await file_from(console, services.backend.database)
        destination = replace(destination, game=file.game, file=file)
    message, status = await run_app(services, destination)
    if message:
        write_or_drop(
            f"dots: {message}\n" if status else f"{message}\n", sys.stderr if status else sys.stdout
        )
    return status


async def _in_text(command: Command, services: Services) -> int:
    from dots_tui.headless import run_headless

    if "export" in (command.name, command.form) and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # It is a file, and must lose no letter.
    with standard_console(command.file) as console:
        return await run_headless(command, services, console)
