"""Settings as command-line options."""

from collections.abc import Callable
from typing import TypeVar, cast

import click

from dots_server.settings import Settings, flag

F = TypeVar("F", bound=Callable[..., object])


def setting_options(*names: str) -> Callable[[F], F]:
    """Gives a command these settings as options. Pass what it receives to `load_settings`."""

    def decorate(command: F) -> F:
        for name in reversed(names):
            field = Settings.model_fields[name]
            default = "" if field.default in (None, ()) else f"  [default: {field.default}]"
            metavar = cast(dict[str, str], field.json_schema_extra)["metavar"]
            if field.annotation is bool:  # None leaves it to the environment.
                option = click.option(flag(name), is_flag=True, default=None, help=field.description)
            else:
                option = click.option(flag(name), metavar=metavar, help=f"{field.description}{default}")
            command = option(command)
        return command

    return decorate
