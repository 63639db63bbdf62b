"""Counts and dates, as every screen and report writes them."""

from collections.abc import Sequence
from datetime import UTC, datetime


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def listed(items: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def day(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).date().isoformat()


def minute(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d at %H:%M} UTC"


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
