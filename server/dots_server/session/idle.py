"""A warning and then a goodbye for a player who has walked away."""

import asyncio
import math
import time
from collections.abc import Callable

from dots_server.session.channel import Channel, Ending
from dots_tui.notation.words import counted

WAITING_FACTOR = 4


def _span(seconds: float) -> str:
    return counted(round(seconds / 60), "minute") if seconds >= 120 else counted(math.ceil(seconds), "second")


async def watch_idle(
    channel: Channel,
    limit: float,
    waiting: Callable[[], bool],
    warn: Callable[[str], None],
    on_show: Callable[[], bool] = lambda: False,
) -> None:
    """Time spent waiting for other people counts only towards a longer limit, and time `on_show` not at all."""
    notice = min(60.0, limit / 2)
    active_at = time.monotonic()
    warned_at: float | None = None
    was_waiting = False
    while True:
        await asyncio.sleep(notice / 6)
        now, is_waiting = time.monotonic(), waiting()
        excused_until = channel.last_input + (WAITING_FACTOR - 1) * limit
        active_at = now if on_show() else max(active_at, channel.last_input)
        if is_waiting or was_waiting:
            active_at = max(active_at, min(now, excused_until))
        was_waiting = is_waiting
        if warned_at is None or warned_at < active_at:
            warned_at = None
            if now - active_at >= limit - notice:
                warned_at = now
                warn(f"Still there? Without input you will be disconnected in {_span(notice)}.")
        elif now - warned_at >= notice:
            quiet = limit * (WAITING_FACTOR if active_at >= excused_until else 1)
            line = f"Disconnected after {_span(quiet)} without input. Your game is saved."
            return channel.end(Ending("idle", line))
