"""Time from starting `dots` in a pseudo-terminal to its first frame, beside an empty Textual app."""

import argparse
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from statistics import median

from benchmarks.release import release_checkout

EMPTY_APP = [sys.executable, "-c", "from textual.app import App; App().run()"]
DOTS = [str(Path(sys.executable).with_name("dots"))]
LIMIT = 2.0
TIMEOUT_SECONDS = 30


def seconds_until(command: list[str], shown: bytes, home: str, variables: dict | None = None) -> float:
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color", "DOTS_HOME": home, **(variables or {})}
    environment.pop(
        "PYTHONDONTWRITEBYTECODE", None
    )  # An installed package has its bytecode, as Textual does.
    start, output = time.perf_counter(), b""
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment) as process:
        try:
            while shown not in output:
                if not select.select([master], [], [], TIMEOUT_SECONDS)[0]:
                    process.kill()
                    raise SystemExit(f"{command} never showed {shown!r}: {output[-500:]!r}")
                output += os.read(master, 65536)
            elapsed = time.perf_counter() - start
            os.write(master, b"\x11")  # Ctrl+Q, which quits both.
            while process.poll() is None:
                if select.select([master], [], [], 0.05)[0]:
                    os.read(master, 65536)
        finally:
            os.close(master)
            os.close(slave)
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as used, release_checkout() as (folder, imports):
        its_home = str(Path(folder, "home"))  # It cannot open a database that has been migrated since.
        seconds_until([*DOTS, "classic"], b"Your turn", its_home, imports)
        seconds_until([*DOTS, "classic"], b"Your turn", used)
        for _ in range(parser.parse_args().rounds):
            with tempfile.TemporaryDirectory() as fresh:
                for name, run in {
                    "empty Textual app": (EMPTY_APP, b"\x1b[24;1H", used),
                    "dots, first run": (DOTS, b"Quit", fresh),
                    "dots": (DOTS, b"Quit", used),
                    "the release": (DOTS, b"Quit", its_home, imports),
                    "dots classic, to the saved board": ([*DOTS, "classic"], b"Your turn", used),
                }.items():
                    times.setdefault(name, []).append(seconds_until(*run))
    ratios = {name: median(taken) / median(times["empty Textual app"]) for name, taken in times.items()}
    for name, taken in times.items():
        print(f"{name:34} {median(taken) * 1000:5.0f} ms {ratios[name]:5.2f}x")
    if max(ratios["dots"], ratios["dots, first run"]) > LIMIT:
        raise SystemExit(f"The first frame took more than {LIMIT:g} times as long as an empty app's.")


if __name__ == "__main__":
    main()
