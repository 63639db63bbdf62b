"""Live games between text clients of real servers."""

import time

from tests.support.playing import first_empty


async def meet(first, second, terms="3x3 10+0", room="test"):
    """Starts a game that `first` opens, and returns its state."""
    await first.ask(f"room {room} {terms}", type="waiting")
    await second.ask(f"room {room}", type="state")
    return await first.next(type="state")


async def draw_lines(state, players, count=None, watchers=()):
    """Draws that many lines, or all. Everyone must hear of each, in order and once. Returns the last state."""
    last = count and len(state["lines"]) + count
    while state["winner"] is None and len(state["lines"]) != last:
        lines = [*state["lines"], first_empty(state)]
        players[state["turn"] - 1].send(lines[-1])
        for client in (*watchers, *players):
            state = await next_state(client)
            assert state["lines"] == lines
    return state


async def next_state(client):
    while (reply := await client.next())["type"] != "state":
        assert reply["type"] != "error", reply
    return reply


def assert_clock_was_held(before, after, since, outage_seconds):
    """The mover has been charged for no more than the time in which the server served."""
    mover = before["turn"] - 1
    charged = (before["clocks_ms"][mover] - after["clocks_ms"][mover]) / 1000
    assert charged < time.monotonic() - since - outage_seconds + 1
