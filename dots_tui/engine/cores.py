"""How many threads a local search may use."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from dots_tui.errors import Refused, quoted

MOST_THREADS = 8
_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def local_threads() -> int:
    """One for each usable core, or fewer if `DOTS_THREADS` says so. Their low priority keeps them to idle time."""
    asked = os.environ.get("DOTS_THREADS", "").strip() or str(MOST_THREADS)
    if not (asked.isdecimal() and len(asked) < 5 and int(asked)):
        raise Refused("usage", f"DOTS_THREADS must be a number from 1, not {quoted(asked)}.")
    return min(int(asked), _usable_cores())


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # A container sees every core, but is frozen once past its quota.
        quota, period = map(int, _QUOTA.read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores
