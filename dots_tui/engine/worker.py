"""The program that a worker process runs. It ends when either pipe does, so it never outlives its parent."""

import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from dots_tui.engine.club import Shortlist
from dots_tui.engine.messages import PULSE_SECONDS, READY, BestPlay, Hurry, Pulse, Query, Reply, is_quick
from dots_tui.engine.timing import TimeLimit

START_SECONDS = 180
_LEAST_CPU_SECONDS = 0.002
_NICENESS = 5
_QUICK_SECONDS = 1
_Inbox = queue.SimpleQueue[tuple[Query, TimeLimit]]
_sending = threading.Lock()


class Progress:
    """How a worker tells that it is stuck, though its threads still run."""

    def __init__(self) -> None:
        self.starting: TimeLimit | None = TimeLimit(START_SECONDS)
        self.deadlines: set[TimeLimit] = set()
        """Those of the queries being answered."""
        self._cpu = 0.0

    def stuck(self) -> bool:
        """Whether a query is overdue, or the start has done no work since the last call from this thread."""
        before, self._cpu = self._cpu, time.process_time() - time.thread_time()
        if starting := self.starting:
            return self._cpu - before < _LEAST_CPU_SECONDS or starting.elapsed > starting.seconds
        return any(limit.elapsed > limit.seconds for limit in self.deadlines.copy())


def main(table_mb: int, cache_dir: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    progress = Progress()
    _in_thread(lambda: _pulse(progress))
    _exit_after(lambda: _work(progress, table_mb, cache_dir))


def _pulse(progress: Progress) -> None:
    while True:
        _send(Pulse(progress.stuck()))
        time.sleep(PULSE_SECONDS)


def _listen(slow: _Inbox, quick: _Inbox) -> None:
    limit = TimeLimit(0)
    while True:
        try:
            message: Query | Hurry = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        if isinstance(message, Hurry):
            limit.seconds = message.seconds
        elif is_quick(message.ask):
            quick.put((message, TimeLimit(_QUICK_SECONDS)))
        else:
            limit = TimeLimit(message.seconds)
            slow.put((message, limit))


def _work(progress: Progress, table_mb: int, cache_dir: Path | None) -> None:
    # Imported late, so that the priority is lowered and the pulse beats while Numba loads.
    from dots_tui.engine import analysis, best_play, counting, expert, tree
    from dots_tui.engine.solver import Solver

    thinkers = {
        "perfect": analysis.perfect_line,
        "value": analysis.value,
        "lines": analysis.line_values,
        "chances": analysis.line_chances,
        "expert": expert.expert_line,
        "hint": expert.hint,
        "ponder": expert.ponder,
    }

    def think(solver: Solver, query: Query, limit: TimeLimit) -> object:
        if isinstance(query.ask, Shortlist):
            return counting.best_of(solver, query.game, query.ask)
        solver.threads = query.threads
        if isinstance(query.ask, BestPlay):
            return best_play.after_each(solver, query.game, query.ask.slots, limit)
        return thinkers[query.ask](solver, query.game, limit)

    def answer(inbox: _Inbox, solver: Solver) -> None:
        while True:
            query, limit = inbox.get()
            progress.deadlines.add(limit)
            _send(Reply(query.number, think(solver, query, limit), limit.elapsed))
            progress.deadlines.remove(limit)

    large, small = Solver(table_mb, cache_dir), Solver(1, cache_dir)
    tree.shared(cache_dir)
    slow, quick = _Inbox(), _Inbox()
    # Only now: on Windows, loading NumPy hangs while another thread waits on a piped standard input.
    _in_thread(lambda: _listen(slow, quick))
    _in_thread(lambda: answer(quick, small))
    progress.starting = None
    _send(READY)
    answer(slow, large)


def _send(message: object) -> None:
    with _sending:
        sys.stdout.buffer.write(pickle.dumps(message))
        sys.stdout.buffer.flush()


def _in_thread(task: Callable[[], None]) -> None:
    threading.Thread(target=_exit_after, args=(task,)).start()


def _exit_after(task: Callable[[], None]) -> NoReturn:
    """The pool replaces a worker that ends, so any thread's failure ends it all."""
    try:
        task()
    except Exception:
        _send(traceback.format_exc())
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2] else None)
