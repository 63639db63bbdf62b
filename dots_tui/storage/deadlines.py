"""Frees a thread that waits on the database for too long.

A frozen PostgreSQL still acknowledges every packet, so no timeout of its own or of TCP ends that wait.
"""

import socket
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

CHECK_SECONDS = 0.25


class Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deadlines: dict[Any, float] = {}
        self._awake = False

    @contextmanager
    def watching(self, connection: Any, deadline: float) -> Iterator[None]:
        """After `deadline`, by `time.monotonic`, whatever the driver's connection is doing fails."""
        with self._lock:
            self._deadlines[connection] = deadline
            if not self._awake:
                threading.Thread(target=self._watch, name="database deadlines", daemon=True).start()
                self._awake = True
        try:
            yield
        finally:
            with self._lock:
                del self._deadlines[connection]

    def _watch(self) -> None:
        while True:
            time.sleep(CHECK_SECONDS)
            with self._lock:
                if not self._deadlines:
                    self._awake = False
                    return
                for connection, deadline in self._deadlines.items():
                    if time.monotonic() > deadline:
                        _interrupt(connection)


def _interrupt(connection: Any) -> None:
    with suppress(Exception):  # Each driver has its own error for a connection that is closed already.
        if isinstance(connection, sqlite3.Connection):
            connection.interrupt()
        else:
            with socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as copy:
                copy.shutdown(socket.SHUT_RDWR)
