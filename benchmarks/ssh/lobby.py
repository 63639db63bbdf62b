"""Whether a move costs more, or a person takes more memory, when the lobby is crowded."""

import argparse
import asyncio
from random import Random

from benchmarks.ssh.bench import dots_server, run
from benchmarks.ssh.players import Player
from benchmarks.ssh.tables import Table
from dots_tui.online.connection import LOBBY_REFRESH_SECONDS
from tests.support.clients import ESCAPE

MOVES_A_GAME = 45


async def measure(people, games):
    async def enter_lobby():
        player = await Player.join(server, shown=b"Online")
        await player.press("o", player.expect(b"Skip"))  # It asks for a name first.
        await player.press(ESCAPE)
        return player

    async with dots_server() as server:
        tables = [await Table().open([server] * 2, f"table{index}", "none") for index in range(games)]
        lobby = [await enter_lobby()]
        await server.settled()
        megabytes = server.megabytes
        lobby += [await enter_lobby() for _ in range(people - 1)]
        await asyncio.sleep(2 * LOBBY_REFRESH_SECONDS)  # The last arrivals are still to be shown.
        await server.settled()
        figures = {"Memory a person, MB": (server.megabytes - megabytes) / (people - 1)}

        random, moves = Random(1), games * MOVES_A_GAME
        cpu, megabytes, received = server.cpu, server.megabytes, sum(player.received for player in lobby)
        for table in tables * MOVES_A_GAME:
            await table.move(random, pause=0.25)
        figures["CPU a move, with its arrows, ms"] = (server.cpu - cpu) / moves
        figures["Memory gained a move, kB"] = 1024 * (server.megabytes - megabytes) / moves
        figures["Bytes to the lobby a move"] = (sum(player.received for player in lobby) - received) / moves
        return figures


async def main(options):
    few, many = [await measure(people, options.games) for people in options.people]
    print(f"{'People in the lobby':34}{options.people[0]:10}{options.people[1]:10}{'ratio':>10}")
    for name in few:
        ratio = f"{many[name] / few[name]:.2f}" if few[name] > 0 else "-"
        print(f"{name:34}{few[name]:10.2f}{many[name]:10.2f}{ratio:>10}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs=2, default=[10, 100])
    parser.add_argument("--games", type=int, default=8)
    run(main(parser.parse_args()))
