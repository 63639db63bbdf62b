"""The event loop runs all that is ready before it looks for input, so a busy crowd would hold up every step of a line.

While the loop is busy, an address with more to do than fits in one pass goes on one connection at a time, and makes way
for others. It loses no time that nobody else wants.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Container, Coroutine, Generator
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any

from typing_extensions import override

from dots_server.session.pacing import TokenBucket
from dots_tui.askers import ASKER, PROCESS, Asker
from dots_tui.storage.shares import RANK, Rank

BUSY_SHARE, BUSY_SECONDS = 0.75, 0.05
"""Taking turns has a cost, so it begins only when tasks have run this far ahead of this share of the time."""
WARY_SECONDS = 3.0
"""It then goes on for so long, since a crowd comes in waves."""
PASS_SECONDS = 0.003
"""Once an address has had this much of a pass, its other connections queue."""
PASSES_MADE_WAY = 4
"""It takes a few for one task to wake the next."""
WAY_SHARE, WAY_SECONDS = 0.5, 0.1
"""The most that queues make way for."""
OLDEST_EVERY = 8
"""So often a turn goes to the longest wait, or a stream of new connections would starve an old one."""
PLAYING_SECONDS = 60.0
"""For so long after a line, a connection goes first in its address's queue."""
POLL_SECONDS = 0.001


@dataclass
class _Address:
    """It is forgotten as soon as a pass leaves it no queue."""

    used: defaultdict[Asker, float] = field(default_factory=lambda: defaultdict(float))
    queue: dict[Asker, list[asyncio.Future[None]]] = field(default_factory=dict)
    """A gate for each task of each connection, the longest wait first."""
    admitted: int = 0

    def has_room_for(self, asker: Asker) -> bool:
        return not self.queue and (asker in self.used or sum(self.used.values()) < PASS_SECONDS)

    def admit_one(self, playing: Container[Asker]) -> None:
        self.admitted += 1
        if self.admitted % OLDEST_EVERY:
            chosen = min(self.queue, key=lambda asker: (asker not in playing, self.used[asker]))
        else:
            chosen = next(iter(self.queue))
        for gate in self.queue.pop(chosen):
            if not gate.done():
                gate.set_result(None)


class Turns:
    def __init__(self, drawing: Callable[[], bool], clock: Callable[[], float] = time.perf_counter) -> None:
        """`drawing` says whether the database is at work on a line."""
        self._drawing, self.clock = drawing, clock
        self._addresses: defaultdict[str, _Address] = defaultdict(_Address)
        self._way = TokenBucket(WAY_SHARE, WAY_SECONDS)
        self._drew_at: dict[Asker, float] = {}
        self._passes_left = 0
        self._rested_at = self._wary_until = clock()
        self.busy = False

    def make_task(
        self, loop: asyncio.AbstractEventLoop, work: Any, context: Context | None = None, **options: Any
    ) -> asyncio.Task[Any]:
        """For `loop.set_task_factory`."""
        asker = ASKER.get() if context is None else context.get(ASKER, PROCESS)
        steps = work if asker == PROCESS else _Steps(work, self)
        return asyncio.Task(steps, loop=loop, context=context, **options)

    def gate(self, asker: Asker) -> asyncio.Future[None] | None:
        """What a task must wait for before its next step, if anything."""
        address = self._addresses[asker.address]
        if is_line := RANK.get() is Rank.LINE:
            self._note_line(asker)
        if is_line or address.has_room_for(asker):
            self._passes_left = PASSES_MADE_WAY
            return None
        gate = asyncio.get_running_loop().create_future()
        address.queue.setdefault(asker, []).append(gate)
        return gate

    def charge(self, began: float) -> None:
        """For the step that has just ended."""
        now = self.clock()
        rested_at = max(self._rested_at, began) + (now - began) / BUSY_SHARE
        self._rested_at = min(rested_at, now + 2 * BUSY_SECONDS)
        if rested_at > now + BUSY_SECONDS:
            self._wary_until = now + WARY_SECONDS
        if not self.busy and now < self._wary_until:
            self.busy = True
            asyncio.get_running_loop().call_soon(self._next_pass, None, context=Context())
        if self.busy:
            asker = ASKER.get()
            self._addresses[asker.address].used[asker] += now - began

    def _note_line(self, asker: Asker) -> None:
        now = self.clock()
        self._drew_at = {one: at for one, at in self._drew_at.items() if now - at < PLAYING_SECONDS}
        self._drew_at[asker] = now

    def _next_pass(self, made_way_at: float | None) -> None:
        loop, now = asyncio.get_running_loop(), self.clock()
        if made_way_at is not None:
            self._way.borrow(now - made_way_at)
        for name in [name for name, address in self._addresses.items() if not address.queue]:
            del self._addresses[name]
        if not self._addresses:
            self.busy = False
            return
        drawing = self._drawing()
        self._passes_left = PASSES_MADE_WAY if drawing else max(0, self._passes_left - 1)
        if not (self._passes_left and self._way.left > 0):
            for address in self._addresses.values():
                address.admit_one(self._drew_at)
            loop.call_soon(self._next_pass, None)
        elif drawing:  # The database's thread needs the interpreter.
            loop.call_later(POLL_SECONDS, self._next_pass, now)
        else:
            loop.call_soon(self._next_pass, now)


class _Steps(Coroutine[Any, Any, Any]):
    """A task's coroutine, which takes turns. A failure or a cancellation never waits."""

    def __init__(self, work: Coroutine[Any, Any, Any], turns: Turns) -> None:
        self._work, self._turns = work, turns
        self._admitted = False

    @override
    def send(self, value: Any, /) -> Any:
        turns = self._turns
        if turns.busy and not self._admitted and (gate := turns.gate(ASKER.get())):
            self._admitted = True
            return next(gate.__await__())
        self._admitted, began = False, turns.clock()
        try:
            return self._work.send(value)
        finally:
            turns.charge(began)

    @override
    def throw(self, *error: Any) -> Any:
        self._admitted = False
        try:
            return self._work.throw(*error)
        finally:
            del error  # Its traceback holds this frame.

    @override
    def close(self) -> None:
        self._work.close()

    @override
    def __await__(self) -> Generator[Any, None, Any]:
        return self._work.__await__()
