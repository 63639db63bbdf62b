"""The worker processes, and whose query each one thinks about for how long."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dots_tui.engine.jobs import Job, Usage
from dots_tui.engine.messages import Hurry, Query, Reply
from dots_tui.engine.process import WorkerProcess
from dots_tui.engine.timing import Allowance
from dots_tui.errors import Unavailable

LEAST_SECONDS = 0.02
"""Neither a crowd nor a spent allowance cuts thinking time below this."""
RETRY_SECONDS = 30
"""After workers have been given up on, so that health returns even if nobody asks."""
TICK_SECONDS = 0.05
_MAX_TRIES = 3


class _Kept(NamedTuple):
    """A review is a run of short queries. Its worker waits a moment for the next, or each would queue anew."""

    job: Job
    until: float


def _after(seconds: float, call: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, call)
    timer.daemon = True
    timer.start()
    return timer


class Pool:
    """Safe to use from any thread."""

    def __init__(self, size: int, table_mb: int, cache_dir: Path | None, allowance: Allowance) -> None:
        self._size, self._table_mb, self._cache_dir, self._allowance = size, table_mb, cache_dir, allowance
        self._lock = threading.RLock()
        self._workers: list[WorkerProcess] = []
        self._jobs: dict[int, Job] = {}
        self._usage = Usage()
        self._kept: dict[WorkerProcess, _Kept] = {}
        self._failed_starts = 0
        self._closed = self._ticking = self.down = False
        self._retry = threading.Timer(RETRY_SECONDS, self.start)

    @property
    def starting(self) -> bool:
        with self._lock:
            return not self._closed and not any(worker.ready for worker in self._workers)

    def start(self) -> None:
        with self._lock:
            while len(self._workers) < self._size and not self._closed:
                callbacks = self._on_ready, self._on_reply, self._on_exit
                patience = 2 ** (self._failed_starts // self._size)  # Perhaps the machine is only slow.
                self._workers.append(WorkerProcess(self._table_mb, self._cache_dir, patience, *callbacks))

    def submit(self, job: Job) -> None:
        with self._lock:
            self._jobs[job.number] = job
            if self._closed:
                self._fail(job, "The engine has been shut down.")
            job.granted = job.seconds
            job.future.add_done_callback(lambda _: self._on_done(job))
            self.start()
            self._schedule()

    def close(self) -> None:
        """Blocks until the workers have gone, or for a moment if one cannot be killed."""
        with self._lock:
            self._closed = True
            self._retry.cancel()
            workers, self._workers = self._workers, []
            for worker in workers:
                worker.kill()
            for job in list(self._jobs.values()):
                self._fail(job, "The engine has been shut down.")
        for worker in workers:
            worker.join()

    def _schedule(self) -> None:
        self._count_usage()
        now = time.monotonic()
        self._kept = {worker: kept for worker, kept in self._kept.items() if kept.until > now}
        ready = [worker for worker in self._workers if worker.ready]
        if not ready:
            return
        self._share_time()
        running = [job for job in self._jobs.values() if job.worker]
        # Pondering leaves a worker idle: a query is sent straight to it, and ends the pondering.
        busy = [job for job in running if job.thinks and not job.ponders]
        idle = [worker for worker in ready if all(job.worker is not worker for job in busy)]
        quick = [worker for worker in ready if all(job.thinks or job.worker is not worker for job in running)]
        preemptible = [job for job in busy if job.background]
        for job in sorted((job for job in self._jobs.values() if not job.worker), key=self._urgency):
            if not job.thinks:
                if quick:
                    quick.remove(worker := max(quick, key=idle.__contains__))
                    self._assign(job, worker)
            elif job.ponders:
                self._offer_spare_time(job, [worker for worker in idle if worker not in self._kept])
            elif free := [worker for worker in idle if not self._kept_from(job, worker)]:
                idle.remove(worker := self._best_for(job, free))
                self._kept.pop(worker, None)
                for pondering in self._pondering(worker):
                    self._hurry(pondering, 0)
                self._assign(job, worker)
            else:
                self._make_way(job, preemptible)
        if not self._ticking and (self._kept or self._anyone_waits()):
            self._ticking = True  # A turn may end with nothing else happening.
            _after(TICK_SECONDS, self._on_tick)

    def _count_usage(self) -> None:
        """Call it before any job takes or leaves a worker."""
        running = (job for job in self._jobs.values() if job.worker)
        self._usage.count([*running, *(kept.job for kept in self._kept.values())])

    def _urgency(self, job: Job) -> tuple[bool, float, bool, float, int]:
        of_address, of_player = self._usage.rank(job)
        spent = self._allowance.seconds_left(job.who) < LEAST_SECONDS
        return job.ponders, of_address, spent, of_player, job.number

    def _anyone_waits(self) -> bool:
        return any(job.thinks and not (job.worker or job.ponders) for job in self._jobs.values())

    def _kept_from(self, job: Job, worker: WorkerProcess) -> bool:
        kept = self._kept.get(worker)
        return bool(kept and kept.job.player != job.player and not self._usage.overtakes(job, kept.job))

    def _make_way(self, job: Job, preemptible: list[Job]) -> None:
        if ahead := [other for other in preemptible if other.yielding or self._usage.overtakes(job, other)]:
            preemptible.remove(other := max(ahead, key=lambda one: (one.yielding, self._usage.rank(one))))
            other.yielding = True
            self._hurry(other, 0)

    def _pondering(self, worker: WorkerProcess) -> list[Job]:
        return [job for job in self._jobs.values() if job.ponders and job.worker is worker]

    def _best_for(self, job: Job, idle: list[WorkerProcess]) -> WorkerProcess:
        """The worker whose table holds this player's proofs, or else one that is not pondering."""
        return max(idle, key=lambda worker: (worker.last_player == job.player, not self._pondering(worker)))

    def _offer_spare_time(self, job: Job, idle: list[WorkerProcess]) -> None:
        """One worker at most for a player, and never the half of their allowance that live queries need."""
        free = [worker for worker in idle if not self._pondering(worker)]
        players = [other.player for worker in self._workers for other in self._pondering(worker)]
        spare = self._allowance.spare_seconds(job.who)
        if free and job.player not in players and spare >= LEAST_SECONDS:
            job.granted = min(job.seconds, spare)
            self._assign(job, self._best_for(job, free))

    def _share_time(self) -> None:
        """The workers are shared equally between addresses, then their players, then a player's queries."""
        live = [job for job in self._jobs.values() if job.kind == "live" and not job.future.done()]
        queries = Counter((job.address, job.player) for job in live)
        players = Counter(address for address, _ in queries)
        for job in live:
            if job.seconds < math.inf:
                share = self._size / len(players) / players[job.address] / queries[job.address, job.player]
                # A running query has not been charged yet, so this is the allowance that it began with.
                allowed = self._allowance.seconds_left(job.who)
                self._hurry(job, max(LEAST_SECONDS, min(job.seconds * share, allowed)))

    def _hurry(self, job: Job, seconds: float) -> None:
        if seconds < job.granted:
            job.granted = seconds
            if job.worker:
                job.worker.send(Hurry(seconds))

    def _assign(self, job: Job, worker: WorkerProcess) -> None:
        job.worker = worker
        if job.thinks:
            for other in self._workers:
                if other.last_player == job.player:
                    other.last_player = None
            worker.last_player = job.player
        worker.send(Query(job.number, job.ask, job.game, job.granted, job.threads))

    def _fail(self, job: Job, message: str) -> None:
        del self._jobs[job.number]
        with suppress(InvalidStateError):
            job.future.set_exception(Unavailable("engine-unavailable", message))

    def _on_done(self, job: Job) -> None:
        with self._lock:
            if not job.worker:
                self._jobs.pop(job.number, None)
            elif job.thinks and job.number in self._jobs:
                self._hurry(job, 0)

    def _on_ready(self, worker: WorkerProcess) -> None:
        with self._lock:
            worker.ready, self._failed_starts, self.down = True, 0, False
            self._schedule()

    def _on_tick(self) -> None:
        with self._lock:
            self._ticking = False
            self._schedule()

    def _on_reply(self, worker: WorkerProcess, reply: Reply) -> None:
        with self._lock:
            if not (job := self._jobs.get(reply.number)):
                return
            self._count_usage()
            if job.thinks:
                self._allowance.charge(job.who, reply.seconds)
            if job.yielding and not job.future.done():
                # The table keeps what was proved, so the search goes on from about where it stopped.
                job.seconds = max(job.seconds - reply.seconds, min(job.seconds, LEAST_SECONDS))
                self._requeue(job)
            else:
                del self._jobs[job.number]
                if job.kind == "background" and not job.future.done() and self._anyone_waits():
                    self._kept[worker] = _Kept(job, time.monotonic() + TICK_SECONDS)
                with suppress(InvalidStateError):
                    job.future.set_result(reply.answer)
            self._schedule()

    def _requeue(self, job: Job) -> None:
        job.worker, job.yielding, job.granted = None, False, job.seconds

    def _on_exit(self, worker: WorkerProcess) -> None:
        with self._lock:
            if self._closed:
                return
            self._count_usage()
            self._workers.remove(worker)
            self.down = not any(other.ready for other in self._workers)
            for job in [job for job in self._jobs.values() if job.worker is worker]:
                job.tries += 1
                self._requeue(job)
                if job.tries == _MAX_TRIES or job.future.done():
                    self._fail(job, "The engine keeps stopping. Try again.")
            self._failed_starts += not worker.ready
            if self._failed_starts < _MAX_TRIES * self._size:
                self.start()
            elif not self._workers:
                self._give_up()
            self._schedule()

    def _give_up(self) -> None:
        self._failed_starts = 0
        for job in list(self._jobs.values()):
            self._fail(job, "The engine could not start. Try again.")
        self._retry.cancel()
        self._retry = _after(RETRY_SECONDS, self.start)
