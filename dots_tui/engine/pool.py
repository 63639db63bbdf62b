"""The worker processes, and whose query each one thinks about for how long."""

import itertools
import math
import random
import threading
from collections import Counter
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dots_tui.engine.messages import Ask, Hurry, Query, Reply, is_quick
from dots_tui.engine.process import WorkerProcess
from dots_tui.engine.timing import Allowance
from dots_tui.errors import Unavailable
from dots_tui.rules import Game

LEAST_SECONDS = 0.02
"""Neither a crowd nor a spent allowance cuts thinking time below this."""
RETRY_SECONDS = 30
"""After workers have been given up on, so that health returns even if nobody asks."""
_MAX_TRIES = 3
_numbers = itertools.count()


@dataclass(eq=False, slots=True)
class Job:
    ask: Ask
    game: Game
    seconds: float
    who: int | None
    background: bool = False
    threads: int = 1
    future: Future[Any] = field(default_factory=Future)
    """Cancelling it stops the search."""
    number: int = field(default_factory=lambda: next(_numbers))
    granted: float = math.inf
    """The time that it gets. It only goes down, so a crowd that arrives together is treated alike."""
    worker: WorkerProcess | None = None
    yielding: bool = False
    tries: int = 0

    @property
    def thinks(self) -> bool:
        """Whether it has a time limit, and a worker's large table."""
        return not is_quick(self.ask)

    @property
    def ponders(self) -> bool:
        return self.ask == "ponder"

    @property
    def player(self) -> object:
        return self if self.who is None else self.who


class Pool:
    """Safe to use from any thread."""

    def __init__(self, size: int, table_mb: int, cache_dir: Path | None, allowance: Allowance) -> None:
        self._size, self._table_mb, self._cache_dir, self._allowance = size, table_mb, cache_dir, allowance
        self._lock = threading.RLock()
        self._workers: list[WorkerProcess] = []
        self._jobs: dict[int, Job] = {}
        self._failed_starts = 0
        self._closed = self.down = False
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
        ready = [worker for worker in self._workers if worker.ready]
        if not ready:
            return
        self._share_time()
        # Pondering leaves a worker idle: a query is sent straight to it, and ends the pondering.
        busy = [job for job in self._jobs.values() if job.worker and job.thinks and not job.ponders]
        idle = [worker for worker in ready if all(job.worker is not worker for job in busy)]
        preemptible = [job for job in busy if job.background]
        preemptible.sort(key=lambda job: job.yielding)
        for job in sorted((job for job in self._jobs.values() if not job.worker), key=self._urgency):
            if not job.thinks:
                self._assign(job, random.choice(idle or ready))
            elif job.ponders:
                self._offer_spare_time(job, idle)
            elif idle:
                idle.remove(worker := self._best_for(job, idle))
                for pondering in self._pondering(worker):
                    self._hurry(pondering, 0)
                self._assign(job, worker)
            elif preemptible and not job.background:
                preemptible[-1].yielding = True
                self._hurry(preemptible.pop(), 0)

    def _urgency(self, job: Job) -> tuple[bool, bool, bool, int]:
        spent = self._allowance.seconds_left(job.who) < LEAST_SECONDS
        return job.ponders, job.background, spent, job.number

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
        """The workers are shared equally between players, and a player's share between their queries."""
        live = [
            job for job in self._jobs.values() if job.thinks and not job.background and not job.future.done()
        ]
        queries = Counter(job.player for job in live)
        for job in live:
            if job.seconds < math.inf:
                share = self._size / len(queries) / queries[job.player]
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

    def _on_reply(self, _worker: WorkerProcess, reply: Reply) -> None:
        with self._lock:
            if not (job := self._jobs.get(reply.number)):
                return
            if job.thinks:
                self._allowance.charge(job.who, reply.seconds)
            if job.yielding and not job.future.done():
                # The table keeps what was proved, so the search goes on from about where it stopped.
                job.seconds = max(job.seconds - reply.seconds, min(job.seconds, LEAST_SECONDS))
                self._requeue(job)
            else:
                del self._jobs[job.number]
                with suppress(InvalidStateError):
                    job.future.set_result(reply.answer)
            self._schedule()

    def _requeue(self, job: Job) -> None:
        job.worker, job.yielding, job.granted = None, False, job.seconds

    def _on_exit(self, worker: WorkerProcess) -> None:
        with self._lock:
            if self._closed:
                return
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
        self._retry = threading.Timer(RETRY_SECONDS, self.start)
        self._retry.daemon = True
        self._retry.start()
