"""One worker process, as its parent sees it. Only threads of its own ever wait on its pipes."""

import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from dots_tui.engine.messages import PULSE_SECONDS, READY, Hurry, Pulse, Query, Reply

MISSED_PULSES = 5
"""Counted, not timed, so that a machine that has slept does not blame its worker."""
_EXIT_SECONDS = 1

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # or Python would print to a terminal that the app is drawing on


class WorkerProcess:
    """Starts the process, and kills it if it hangs. The callbacks run on the thread that watches it.

    `patience` multiplies the time for which it may seem to hang before it is ready.
    """

    def __init__(
        self,
        table_mb: int,
        cache_dir: Path | None,
        patience: int,
        on_ready: Callable[["WorkerProcess"], None],
        on_reply: Callable[["WorkerProcess", Reply], None],
        on_exit: Callable[["WorkerProcess"], None],
    ) -> None:
        self.ready = False
        self.last_player: object = None
        self._arguments = [str(table_mb), str(cache_dir.absolute() if cache_dir else "")]
        self._patience = patience
        self._on_ready, self._on_reply, self._on_exit = on_ready, on_reply, on_exit
        self._to_send = queue.SimpleQueue[bytes]()
        self._heard = queue.SimpleQueue[object]()
        self._thread = threading.Thread(target=self._run, name="engine-worker", daemon=True)
        self._thread.start()

    def send(self, message: Query | Hurry) -> None:
        self._to_send.put(pickle.dumps(message))

    def kill(self) -> None:
        self._heard.put(None)

    def join(self) -> None:
        self._thread.join(2 * _EXIT_SECONDS)

    def _run(self) -> None:
        try:
            process = self._start()
            try:
                threading.Thread(target=self._write, args=(process.stdin,), daemon=True).start()
                threading.Thread(target=self._read, args=(process.stdout,), daemon=True).start()
                self._watch()
            finally:
                process.kill()
                self._to_send.put(b"")
                process.wait(_EXIT_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            _log.warning("An engine worker ended: %r", error)
        finally:
            self._on_exit(self)

    def _start(self) -> "subprocess.Popen[bytes]":
        # -P keeps the current folder off the import path; the worker imports from where this process does.
        path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "dots_tui.engine.worker", *self._arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            process_group=0 if os.name == "posix" else None,  # out of the reach of Ctrl+C
        )

    def _watch(self) -> None:
        missed = 0
        while missed < MISSED_PULSES * (1 if self.ready else self._patience):
            try:
                message = self._heard.get(timeout=1.25 * PULSE_SECONDS)
            except queue.Empty:
                message = Pulse(stuck=True)
            if message is None:
                return
            if isinstance(message, Pulse):
                missed = missed + 1 if message.stuck else 0
            elif isinstance(message, Reply):
                self._on_reply(self, message)
            elif message == READY:
                missed = 0
                self._on_ready(self)
            elif isinstance(message, Exception):
                _log.warning("An engine worker ended: %r", message)
                return
            else:
                _log.error("An engine worker failed:\n%s", message)
        _log.warning("An engine worker hung, and is replaced")

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # It has died, which the reader reports.
            while data := self._to_send.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        try:
            with pipe:
                while True:
                    self._heard.put(pickle.load(pipe))
        except Exception as error:  # Bytes that are no pickle can raise anything.
            self._heard.put(error)
