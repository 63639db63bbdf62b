"""The options of `dots-server run`. Each is also an environment variable, such as `DOTS_PORT`."""

import re
import unicodedata
from collections.abc import Callable
from datetime import time
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

import click
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from yarl import URL

from dots_tui.errors import Refused, quoted
from dots_tui.online.talk import Chat
from dots_tui.paths import dots_home, user_path

Network = IPv4Network | IPv6Network
_PUBLIC_ADDRESS = re.compile(r"(?:(?P<host>\w[\w.-]*)|\[(?P<ipv6>[0-9a-fA-F:.]+)\])(?::(?P<port>\d{1,5}))?")
MAX_MESSAGE = 200
WHEREABOUTS = ("host", "port", "web_port", "public_address", "public_url")
"""The settings that say how to reach a server."""
F = TypeVar("F", bound=Callable[..., object])


def host_message(text: str) -> str:
    """As one line that is safe to send to a terminal."""
    line = " ".join(text.split())
    if not 0 < len(line) <= MAX_MESSAGE:
        raise ValueError(f"it should have 1 to {MAX_MESSAGE} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise ValueError("it should be plain text, with no control characters")
    return line


def parse_origin(text: str) -> str:
    """A site's address, as a browser writes it."""
    scheme, _, rest = text.lower().removesuffix("/").partition("://")
    if scheme not in ("http", "https") or not _PUBLIC_ADDRESS.fullmatch(rest):
        raise ValueError("write it as https://dots.example.org or http://192.0.2.1:8080, with no path")
    return str(URL(f"{scheme}://{rest}"))


def split_public_address(text: str) -> tuple[str, int | None]:
    match = _PUBLIC_ADDRESS.fullmatch(text)
    if not match or not 0 < int(match["port"] or 1) < 65536:
        raise ValueError("write it as dots.example.org, dots.example.org:22 or [2001:db8::1]:2222")
    return match["host"] or match["ipv6"], int(match["port"]) if match["port"] else None


def _networks(value: object) -> object:
    if isinstance(value, str):
        return tuple(ip_network(part, strict=False) for part in value.replace(",", " ").split())
    return value


def _time_of_day(text: str) -> time:
    if not (match := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", text.strip())):
        raise ValueError("write it as 19:00 or 07:30, in UTC")
    return time(int(match[1]), int(match[2]))


def _reachable(address: str) -> str:
    split_public_address(address)
    return address


_ANY_CASE = BeforeValidator(lambda word: word.strip().lower())
_File = Annotated[Path, AfterValidator(user_path)]
_Address = Annotated[str, AfterValidator(_reachable)]
_Origin = Annotated[str, AfterValidator(parse_origin)]
_TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
_Message = Annotated[str, AfterValidator(lambda text: text and host_message(text))]


def _option(default: Any, metavar: str, description: str, **bounds: Any) -> Any:
    return Field(default, description=description, json_schema_extra={"metavar": metavar}, **bounds)


def _seconds(default: float, description: str) -> Any:
    return _option(default, "SECONDS", description, gt=0, allow_inf_nan=False)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DOTS_", env_ignore_empty=True, str_strip_whitespace=True, frozen=True
    )

    host: str = _option("127.0.0.1", "ADDRESS", "Where to listen: 0.0.0.0 for all IPv4, :: for IPv6 too.")
    port: int = _option(2222, "PORT", "The SSH port; 0 picks a free one.", ge=0, le=65535)
    web_port: int | None = _option(None, "PORT", "Also serve browsers, on this port.", ge=0, le=65535)
    database: str | None = _option(None, "URL", "A SQLite file or a postgresql:// URL, instead of server.db.")
    host_key: _File | None = _option(None, "FILE", "The host key, instead of host_key. Made if missing.")
    public_address: _Address | None = _option(
        None, "HOST[:PORT]", "For invitations. Write HOST:22 if port 22 is mapped to this server."
    )
    public_url: _Origin | None = _option(None, "URL", "For links, such as https://dots.example.org.")
    allowed_keys: _File | None = _option(None, "FILE", "An authorized_keys file. Nobody else gets in.")
    members_only: bool = _option(False, "", "Only the roster and the allowed keys get in.")
    open: bool = _option(False, "", "Anyone gets in, and sees the names, though there is a roster.")
    trusted_proxies: Annotated[tuple[Network, ...], NoDecode, BeforeValidator(_networks)] = _option(
        (), "NETWORKS", "Proxies, with commas between. They send a PROXY header, or X-Forwarded-For."
    )

    motd: _Message | None = _option(None, "TEXT", "A message on Home, and in text mode's greeting.")
    daily_arena: _TimeOfDay | None = _option(None, "HH:MM", "Hold a 30-minute arena every day then, in UTC.")
    chat: Annotated[Chat, _ANY_CASE] = _option(
        "phrases", "off|phrases|free", "What players may say at a game."
    )

    max_connections: int = _option(200, "N", "Connections in all.", ge=1)
    max_per_address: int = _option(80, "N", "Connections from one address (for IPv6, one /64).", ge=1)
    connections_per_minute: int = _option(300, "N", "New connections a minute from one address.", ge=1)
    login_seconds: float = _seconds(30, "Time to log in and open a session.")
    max_channels: int = _option(2, "N", "Sessions at once on one connection.", ge=1)
    input_bytes_per_second: int = _option(20_000, "N", "The pace at which a session's input is read.", ge=256)
    input_events_per_second: int = _option(60, "N", "Keys and clicks a second in the app.", ge=1)
    max_line_length: int = _option(1000, "N", "The longest command in text mode.", ge=80)
    max_columns: int = _option(300, "N", "Wider windows are drawn this wide.", ge=80)
    max_rows: int = _option(100, "N", "Taller windows are drawn this tall.", ge=24)
    output_buffer_kb: int = _option(512, "KB", "Unread output at which a client is disconnected.", ge=128)
    idle_seconds: float = _seconds(1800, "Time without input before a player is disconnected.")
    keepalive_seconds: float = _seconds(15, "Time between probes of a silent client. Three misses end it.")
    challenges_per_minute: int = _option(5, "N", "Challenges a minute from one player.", ge=1)
    guest_days: int = _option(
        30, "DAYS", "Absence after which a guest who saved nothing and met nobody is deleted.", ge=1
    )
    engine_seconds_per_minute: float = _seconds(30, "Thinking time a minute for one player.")
    engine_workers: int = _option(1, "N", "Engine processes.", ge=1, le=64)
    engine_table_mb: int = _option(64, "MB", "The size of each engine process's table.", ge=1)

    metrics_port: int | None = _option(None, "PORT", "Serve /metrics and /health here.", ge=0, le=65535)
    metrics_host: str = _option("127.0.0.1", "ADDRESS", "Where /metrics and /health listen.")
    log_format: Annotated[Literal["json", "text"], _ANY_CASE] = _option(
        "json", "json|text", "The form of the log on standard error."
    )

    @property
    def database_location(self) -> str | Path:
        return self.database or dots_home() / "server.db"

    @property
    def behind_https(self) -> bool:
        """Then the web port, which speaks in the clear, is for the proxies alone."""
        return bool(self.trusted_proxies) and (self.public_url or "").startswith("https:")

    @property
    def web_host(self) -> str:
        if self.behind_https and all(network.is_loopback for network in self.trusted_proxies):
            return "127.0.0.1" if any(network.version == 4 for network in self.trusted_proxies) else "::1"
        return self.host


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def load_settings(**given: Any) -> Settings:
    """What is given wins over the environment. None counts as not given."""
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        source = flag(name) if given.get(name) is not None else f"DOTS_{name.upper()}"
        reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise Refused(
            "bad-option", f"{source} cannot be {quoted(str(error['input']), 60)}: {reason}."
        ) from None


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
