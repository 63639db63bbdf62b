"""The computer's side of a game: it thinks whenever it is to move, and stops whenever the game changes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from dots_tui.errors import Refused, Unavailable
from dots_tui.games.state import SeatState
from dots_tui.listeners import background
from dots_tui.storage.feeds import RETRY_SECONDS, Trouble

Choose = Callable[[SeatState], Awaitable[int]]
Draw = Callable[[int, int], Awaitable[None]]

log = logging.getLogger(__name__)


class Computer:
    def __init__(self, pace: Callable[[], float], on_trouble: Trouble) -> None:
        self._pace, self._on_trouble = pace, on_trouble
        self._task: asyncio.Task[None] | None = None
        self._trouble: Refused | None = None
        self._rested = asyncio.Event()

    def consider(self, state: SeatState, choose: Choose, draw: Draw) -> None:
        """`draw` takes a slot and a revision, and must lead here again with the new state."""
        self.stop()
        if state.computer_to_move:
            self._rested.clear()
            self._task = background(self._reply(state, choose, draw))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
        if self._trouble:
            self._trouble = None
            self._on_trouble(None)
        self._rested.set()

    async def settled(self) -> None:
        """Waits until it is no longer to move. Raises what holds it up, though it keeps trying."""
        while self._task:
            if self._trouble:
                raise self._trouble
            await self._rested.wait()

    async def _reply(self, state: SeatState, choose: Choose, draw: Draw) -> None:
        """Runs until the next state cancels it."""
        clock = asyncio.get_running_loop().time
        not_before = clock() + self._pace()
        slot = None
        while True:
            try:
                slot = await choose(state) if slot is None else slot
                await asyncio.sleep(not_before - clock())
                await draw(slot, state.revision)
            except Refused as trouble:
                self._held_up(trouble)
            except Exception:
                log.exception("The computer could not move")
                self._held_up(Unavailable("engine-unavailable", "The computer could not move."))
            await asyncio.sleep(RETRY_SECONDS)

    def _held_up(self, trouble: Refused) -> None:
        if self._trouble is None:
            self._on_trouble(trouble)
        self._trouble = trouble
        self._rested.set()
