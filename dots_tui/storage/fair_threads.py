"""A pool of threads that takes work in a fair order.

Lines go first. Otherwise the address that has had least of late goes first, and within it the connection that has.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dots_tui.askers import ASKER, PROCESS, Asker
from dots_tui.storage.shares import LONGEST_REST_SECONDS, RANK, Rank, Shares

T = TypeVar("T")

WAITING_WEIGHT = 0.5
"""Waiting for a disk or for PostgreSQL holds a thread, but not the interpreter."""
FEW_LINES = 2


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    asker: Asker
    rank: Rank
    future: Future[Any] = field(default_factory=Future)

    @property
    def address(self) -> str:
        return PROCESS.address if self.rank in (Rank.AT_ONCE, Rank.NEWS) else self.asker.address


class FairThreads:
    def __init__(self, shares: Shares, threads: int, name: str) -> None:
        self._shares, self._threads = shares, ThreadPoolExecutor(threads, name)
        self._all_but_one = max(1, threads - 1)
        self._changed = threading.Condition()
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._oldest_next: set[str] = set()
        self._closing = False

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """For the caller's `ASKER`, at the caller's `RANK`."""
        job = _Job(work, ASKER.get(), RANK.get())
        with self._changed:
            # The threads choose for themselves. A busy event loop would keep them idle between two jobs.
            self._threads.submit(self._run_next)
            self._waiting.append(job)
            self._changed.notify_all()
        return job.future

    @property
    def drawing(self) -> bool:
        """Whether it has a line to store or to show."""
        return any(job.rank in (Rank.LINE, Rank.AT_ONCE) for job in (*self._waiting, *self._running))

    @property
    def flooded_with_lines(self) -> bool:
        waiting = sum(job.rank is Rank.LINE for job in [*self._waiting])
        return waiting >= FEW_LINES or not self._shares.lines_first

    def shutdown(self) -> None:
        """Finishes what has been submitted, whatever the shares."""
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._threads.shutdown()

    def _run_next(self) -> None:
        with self._changed:
            while isinstance(job := self._choose(), float):
                self._changed.wait(job)
            self._waiting.remove(job)
            if not job.future.set_running_or_notify_cancel():
                return
            self._running.append(job)
        began, cpu = self._shares.clock(), time.thread_time()
        try:
            try:
                result = job.work()
            finally:
                seconds = max(time.thread_time() - cpu, WAITING_WEIGHT * (self._shares.clock() - began))
                self._shares.charge(seconds, job.asker, job.rank)
                with self._changed:
                    self._running.remove(job)
                    self._changed.notify_all()
        except BaseException as error:
            job.future.set_exception(error)
            del job  # The error's traceback holds this frame.
        else:
            job.future.set_result(result)

    def _choose(self) -> _Job | float:
        """The next job, or the seconds after which there may be one."""
        queues: defaultdict[str, list[_Job]] = defaultdict(list)
        for job in self._waiting:
            if job.rank is Rank.AT_ONCE or job.future.cancelled():
                return job
            queues[job.address].append(job)
        self._oldest_next.intersection_update(queues)
        # The last thread is kept for a line, from an address that does not have all the others.
        lines_only = sum(job.rank is not Rank.LINE for job in self._running) >= self._all_but_one
        # A request's cost is known only when it ends, so an address has one at a time.
        asking = {job.address for job in self._running if job.rank is Rank.REQUEST} - {PROCESS.address}
        lines_first, pause = self._shares.lines_first, LONGEST_REST_SECONDS
        ready: dict[tuple[bool, float, str], list[_Job]] = {}
        for address, jobs in queues.items():
            if sum(job.address == address for job in self._running) >= self._all_but_one:
                continue
            lines = [job for job in jobs if job.rank is Rank.LINE]
            rest = 0.0 if self._closing else self._shares.rest(address)
            pause = min(pause, rest or pause)
            in_front = lines_first and bool(lines)
            if allowed := lines if in_front or lines_only or rest or address in asking else jobs:
                ready[not in_front, self._shares.used_by_address(address), address] = allowed
        return self._within_address(ready[min(ready)]) if ready else pause

    def _within_address(self, jobs: list[_Job]) -> _Job:
        """Every other turn goes to the longest wait, or a stream of new connections would starve an old one."""
        self._oldest_next ^= {jobs[0].address}
        if jobs[0].address not in self._oldest_next:
            return jobs[0]
        return min(jobs, key=lambda job: (job.rank is not Rank.LINE, self._shares.used_by(job.asker)))
