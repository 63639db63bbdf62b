"""Whether this process has time for courtesies, such as animation and hover. Keys come first."""

import time

BUSY_SHARE = 0.5
_WINDOW_SECONDS = 2.0


class _Gauge:
    def __init__(self) -> None:
        self._since, self._used, self._spare = time.monotonic(), time.thread_time(), True

    def __call__(self) -> bool:
        if (passed := time.monotonic() - self._since) >= _WINDOW_SECONDS:
            self._spare = time.thread_time() - self._used < BUSY_SHARE * passed
            self._since, self._used = time.monotonic(), time.thread_time()
        return self._spare


has_spare_time = _Gauge()
