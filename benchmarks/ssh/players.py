"""Clients that press keys and time the answers. They emulate no terminal, so they take little of the machine."""

import asyncio
import itertools
import time
from contextlib import suppress

from tests.support.clients import DOWN, ENTER, RIGHT, Terminal, new_key

CLASSIC = "classic --size 5x5 --vs hard"
CARD = "╭".encode()
GIVE_UP_SECONDS = 20
REPAINT = "\x0c"
QUIT = "\x03"
"""A `q` might land in the field that asks for a name."""
SILENCE_SECONDS, PROMPT_MS = 1.0, 100


class Player(Terminal):
    games = 0
    """How many all players have finished."""

    def __init__(self):
        super().__init__()
        self.received = 0
        self._wanted, self._arrival = b"", None
        self._on_card = False

    @classmethod
    async def join(cls, server, command=None, key=None, shown=b"turn"):
        """Returns once the bytes `shown` have arrived."""
        player = cls()
        arrival = player.expect(shown)
        terminal = {"term_type": "xterm-256color", "term_size": (80, 24), "env": {"COLORTERM": "truecolor"}}
        await player._open(server.port, command, key or new_key(), None, **terminal)
        await asyncio.wait_for(arrival, 120)
        return player

    def data_received(self, data, datatype):
        self.received += len(data)
        self._on_card |= CARD in data
        if self._arrival and not self._arrival.done() and any(part in data for part in self._wanted):
            self._arrival.set_result(time.perf_counter())

    def expect(self, *any_of):
        """A future of the time at which output next arrives that has any of these bytes."""
        self._wanted, self._arrival = any_of, asyncio.get_running_loop().create_future()
        return self._arrival

    async def press(self, key, arrival=None):
        """Milliseconds until the next output, or until `arrival`. A key that is never answered counts in full."""
        arrival, sent = arrival or self.expect(b""), time.perf_counter()
        self.type(key)
        with suppress(TimeoutError):
            async with asyncio.timeout(GIVE_UP_SECONDS):
                return 1000 * (await arrival - sent)
        return 1000 * GIVE_UP_SECONDS

    async def answer(self, key, shown=b""):
        """For a key that must have its effect."""
        assert await self.press(key, self.expect(shown)) < 1000 * GIVE_UP_SECONDS, f"No answer to {key!r}."

    async def try_key(self, key):
        """As `press`, for a key that may change nothing, such as an arrow when one slot is left.

        After a silence, a repaint is timed in its place. If that is slow too, the whole wait counts.
        """
        pressing = asyncio.ensure_future(self.press(key))
        if (await asyncio.wait([pressing], timeout=SILENCE_SECONDS))[0]:
            return pressing.result()
        self.type(REPAINT)
        waited = await pressing
        return repaint if (repaint := waited - 1000 * SILENCE_SECONDS) < PROMPT_MS else waited

    async def play(self, random, timings, columns, arrows):
        """Sweeps the board, trying each slot, and begins a new game whenever the result card appears."""
        for key in itertools.cycle([*[RIGHT] * arrows, ENTER] * (columns + 1) + [DOWN]):
            await asyncio.sleep(random.uniform(0.5, 1.5))
            over, self._on_card = self._on_card, False
            Player.games += over
            timings.append(await self.try_key("n" if over else key))

    async def leave(self):
        self.type(QUIT)
        await asyncio.wait_for(self.channel.wait_closed(), 120)
        self.connection.close()
