"""One worker process, as its parent sees it."""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dots_tui.engine.messages import READY, Hurry, Query, Reply

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # or Python would print to a terminal that the app is drawing on


class WorkerProcess:
    """Starts the process. The callbacks run on a thread that reads its output."""

    def __init__(
        self,
        table_mb: int,
        cache_dir: Path | None,
        on_ready: Callable[["WorkerProcess"], None],
        on_reply: Callable[["WorkerProcess", Reply], None],
        on_exit: Callable[["WorkerProcess"], None],
    ) -> None:
        self.ready = False
        self._arguments = [str(table_mb), str(cache_dir.absolute() if cache_dir else "")]
        self._on_ready, self._on_reply, self._on_exit = on_ready, on_reply, on_exit
        self._process: subprocess.Popen[bytes] | None = None
        self._killed = False
        self._thread = threading.Thread(target=self._run, name="engine-worker", daemon=True)
        self._thread.start()

    def send(self, message: Query | Hurry) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError, ValueError):  # it has died, and `on_exit` follows
            self._process.stdin.write(pickle.dumps(message))

    def kill(self) -> None:
        self._killed = True
        if self._process:
            self._process.kill()

    def join(self) -> None:
        self._thread.join()

    def _run(self) -> None:
        try:
            with self._start() as process:
                self._process = process
                try:
                    self._read(process)
                finally:
                    process.kill()
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            if not self._killed:
                _log.warning("An engine worker ended: %r", error)
        finally:
            self._on_exit(self)

    def _start(self) -> "subprocess.Popen[bytes]":
        # -P keeps the current folder off the import path; the worker imports from where this process does.
        path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "dots_tui.engine.worker", *self._arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
            process_group=0 if os.name == "posix" else None,  # out of the reach of Ctrl+C
        )

    def _read(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout
        with open(process.stdout.fileno(), "rb", closefd=False) as output:
            while not self._killed:
                message = pickle.load(output)
                if isinstance(message, Reply):
                    self._on_reply(self, message)
                elif message == READY:
                    self._on_ready(self)
                else:
                    _log.error("An engine worker failed:\n%s", message)
