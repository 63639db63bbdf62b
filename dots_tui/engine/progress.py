"""How a worker tells that it is stuck, though its threads still run."""

import time

from dots_tui.engine.time_limit import TimeLimit

START_SECONDS = 180
_LEAST_CPU_SECONDS = 0.002


class Progress:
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
