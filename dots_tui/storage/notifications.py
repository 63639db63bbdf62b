"""How processes on one PostgreSQL database tell each other to read again."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from typing import Any

from dots_tui.storage.topics import EVERYTHING

CHANNEL = "dots"
RECONNECT_SECONDS = 0.5
TOPICS_PER_PAYLOAD = 200  # PostgreSQL allows a payload 8,000 bytes.

POSTGRES_OPTIONS: dict[str, Any] = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 2,
    "tcp_user_timeout": 10_000,
    "client_encoding": "utf8",
    "fallback_application_name": "dots",
}


def payloads(origin: str, topics: Collection[str]) -> Iterator[str]:
    ordered = sorted(topics)
    for start in range(0, len(ordered), TOPICS_PER_PAYLOAD):
        yield " ".join([origin, *ordered[start : start + TOPICS_PER_PAYLOAD]])


async def listen(
    url: str, origin: str, wake: Callable[[str | None], None], on_loss: Callable[[], object]
) -> None:
    """Passes on what other processes announce, for ever. Around any gap, says that anything may have changed."""
    import psycopg

    while True:
        try:
            async with await psycopg.AsyncConnection.connect(
                url, autocommit=True, **POSTGRES_OPTIONS
            ) as connection:
                await connection.execute(f"LISTEN {CHANNEL}")
                wake(None)
                async for notification in connection.notifies():
                    sender, *topics = notification.payload.split(" ")
                    for topic in topics if sender != origin else ():
                        wake(None if topic == EVERYTHING else topic)
        except psycopg.Error:
            on_loss()
            wake(None)
        await asyncio.sleep(RECONNECT_SECONDS)
