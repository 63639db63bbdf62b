"""Each connection is an open file, and the usual limits, 256 or 1,024, are too few for a full server."""

import resource

import structlog

MOST = 2**20

log = structlog.get_logger(__name__)


def allow_many_open_files() -> None:
    """macOS calls its hard limit unlimited, and refuses whatever passes a maximum that `getrlimit` does not tell."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST if hard == resource.RLIM_INFINITY else hard
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return
    while wanted > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return
        except (ValueError, OSError):
            wanted = wanted * 7 // 8
    log.warning("open files limited", limit=soft)
