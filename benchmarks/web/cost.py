"""A player in a browser beside one over SSH: from a key to its frame's arrival, and the server's memory."""

import argparse
import asyncio
import itertools
import sys
from contextlib import AsyncExitStack

from benchmarks.ssh.bench import dots_server, percentile, run
from benchmarks.ssh.cost import ARROWS, WARM_UP_PLAYERS
from benchmarks.ssh.players import Player
from tests.support.web import visitor

MOST = 1.5


class WebPlayer(Player):
    @classmethod
    async def join(cls, server, closing):
        player, guest = cls(), await closing.enter_async_context(visitor(server.web_port))
        arrival = player.expect(b"turn")
        player._socket = await guest.http.ws_connect(f"{guest.url}/socket/classic?width=80&height=24")
        player._tasks = [asyncio.create_task(player._read())]
        await asyncio.wait_for(arrival, 120)
        return player

    async def _read(self):
        async for message in self._socket:
            if isinstance(message.data, bytes):
                self.data_received(message.data, None)

    def type(self, keys):
        self._tasks.append(asyncio.create_task(self._socket.send_json(["stdin", keys])))


async def press_arrows(player, delay, keys, timings):
    await asyncio.sleep(delay)
    for key in itertools.islice(itertools.cycle(ARROWS), keys):
        timings.append((await asyncio.gather(player.press(key), asyncio.sleep(1)))[0])


async def main(options):
    """Each door has a server of its own, and their players take turns, so both meet the same machine."""
    count, figures, crowds = options.players, {}, {}
    async with AsyncExitStack() as closing:
        doors = {
            "ssh": lambda server: Player.join(server, "classic"),
            "web": lambda server: WebPlayer.join(server, closing),
        }
        for door, join in doors.items():
            server = await closing.enter_async_context(dots_server(web_port=0))
            crowds[door] = [await join(server) for _ in range(WARM_UP_PLAYERS)]
            await server.settled()
            before = server.megabytes
            crowds[door] += [await join(server) for _ in range(count)]
            await server.settled()
            figures[door] = {"Memory a player, MB": (server.megabytes - before) / count}
        timings = {door: [] for door in doors}
        turns = [(door, crowds[door][-1 - number]) for number in range(count) for door in doors]
        await asyncio.gather(
            *(
                press_arrows(player, number / len(turns), options.keys, timings[door])
                for number, (door, player) in enumerate(turns)
            )
        )
    for door, times in timings.items():
        figures[door] |= {f"Key to paint, p{share}, ms": percentile(times, share / 100) for share in (50, 95)}
    print(f"{'':26}{'ssh':>8}{'web':>8}{'ratio':>8}")
    ratios = {name: figures["web"][name] / ssh for name, ssh in figures["ssh"].items()}
    for name, ratio in ratios.items():
        print(f"{name:26}{figures['ssh'][name]:8.2f}{figures['web'][name]:8.2f}{ratio:8.2f}")
    sys.exit(f"More than {MOST} times SSH's." if max(ratios.values()) > MOST else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=25)
    parser.add_argument("--keys", type=int, default=24, help="arrow keys for each player, one a second")
    run(main(parser.parse_args()))
