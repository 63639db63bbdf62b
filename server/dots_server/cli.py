"""The `dots-server` command."""

import asyncio
import sys
from typing import Any

import click
from typing_extensions import override

from dots_server.admin.commands import COMMANDS
from dots_server.database_file import check_not_moved
from dots_server.settings import Settings, load_settings, setting_options
from dots_tui import __version__
from dots_tui.errors import Refused
from dots_tui.storage.location import Location, without_passwords

INTERRUPTED = 130
FIRST_NEEDED = ("host", "port", "web_port", "public_address", "public_url", "database", "daily_arena")
_OPTIONS = [*Settings.model_fields]
LIMITS = _OPTIONS[_OPTIONS.index("max_connections") : _OPTIONS.index("metrics_port")]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="dots-server", message="%(prog)s %(version)s")
def dots_server() -> None:
    """Host Dots and Boxes over SSH, and for browsers."""


class _Run(click.Command):
    @override
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {one.name: row for one in self.get_params(ctx) if (row := one.get_help_record(ctx))}
        first, limits = ([rows.pop(name) for name in names] for names in (FIRST_NEEDED, LIMITS))
        for heading, some in ("Common options", first), ("Other options", rows.values()), ("Limits", limits):
            with formatter.section(heading):
                formatter.write_dl([*some])


@dots_server.command(
    cls=_Run, epilog="Each option is also an environment variable: --max-connections is DOTS_MAX_CONNECTIONS."
)
@setting_options(*Settings.model_fields)
def run(**given: Any) -> None:
    """Serve the game until SIGTERM or Ctrl+C."""
    settings = load_settings(**given)
    check_not_moved(Location.parse(settings.database_location), named=bool(given["database"]))

    from dots_server.serve import serve
    from dots_server.telemetry import start_logging

    start_logging(settings.log_format)
    asyncio.run(serve(settings))


for command in COMMANDS:
    dots_server.add_command(command)


def main() -> None:
    try:
        sys.exit(dots_server.main(prog_name="dots-server", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(f"{error.format_message()} Try 'dots-server --help'.", error.exit_code)
    except Refused as refusal:
        _fail(refusal.message, 2 if refusal.code == "bad-option" else 1)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)


def _fail(message: str, status: int) -> None:
    print("dots-server:", *without_passwords(message).split(), file=sys.stderr)
    sys.exit(status)
