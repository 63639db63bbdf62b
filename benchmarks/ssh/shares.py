"""How long a line takes to reach the opponent while 75 guests of one address repeat a command, beside alone."""

import argparse
import asyncio
import itertools
import tempfile
import time
from contextlib import AsyncExitStack
from random import Random
from statistics import mean

from benchmarks.ssh.bench import dots_server, percentile, run
from benchmarks.ssh.crowd import ADDRESS, LINES, crowd_at
from dots_tui.accounts.queries import Players
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord, Live
from dots_tui.rules import Game
from dots_tui.storage import Database
from dots_tui.tournaments.plan import parse_plan
from dots_tui.tournaments.queries import StoredTournaments
from dots_tui.tournaments.records import Meeting
from tests.support.clients import TextClient, connect
from tests.support.databases import Postgres
from tests.support.live import meet, next_state

ENTRANTS, ARENA_GAMES = 30, 495
MOST_TIMES = 5


def store_arena(tx):
    random, plan, stored = Random(1), parse_plan("arena 60 5x5 3+2"), StoredTournaments(tx)
    players = [Players(tx).add(f"Entrant {number}", [f"entrant{number}"]).id for number in range(ENTRANTS)]
    stored.add("cup", plan, players[0])
    summary = stored.get("cup")
    for player_id in players:
        stored.add_entrant(summary, player_id, False)
    entrants = stored.entrants(summary)
    for number in range(ARENA_GAMES):
        round_before, table = divmod(number, ENTRANTS // 2)
        entrants = entrants if table else random.sample(entrants, ENTRANTS)
        red, blue = entrants[2 * table : 2 * table + 2]
        slots = Game.of(plan.terms.start).empty_slots
        game = Game.of(plan.terms.start, random.sample(slots, len(slots)))
        pair, live = (red.player_id, blue.player_id), Live(None, tournament="cup")
        record = GameRecord(0, "online", game, pair, "person", live=live).ended(game.winner, "boxes", tx.now)
        game_id = Games(tx).add(record).id
        stored.add_meetings(summary, [Meeting(round_before + 1, (red.id, blue.id), game_id)])
        stored.settle(game_id, game.score)
    stored.update(summary, status="over", round=round_before + 1)


class Table:
    """Two players, who draw a line about every tenth of a second."""

    async def sit(self, server, *addresses):
        connections = [await connect(server.port, local_addr=(address, 0)) for address in addresses]
        self._players = [await TextClient.open(server.port, connection=one) for one in connections]
        self._state = None
        return self

    async def begin(self, room):
        if self._state:
            self._players[0].send("resign")
            for player in self._players:
                await next_state(player)
        self._state = await meet(*self._players, "9x9 10+0", room)

    async def play(self, seconds, random):
        timings, until = [], time.perf_counter() + seconds
        while time.perf_counter() < until and len(self._state["lines"]) < len(LINES) - 1:
            await asyncio.sleep(random.uniform(0.03, 0.15))
            mover, opponent = self._players[:: 1 if self._state["turn"] == 1 else -1]
            began = time.perf_counter()
            mover.send(LINES[len(self._state["lines"])])
            self._state = await next_state(opponent)
            timings.append(1000 * (time.perf_counter() - began))
            await next_state(mover)
        return timings


async def measure(crowd, tables, command, options, rooms):
    """Lines are timed from the moment that the guests begin, with their address's whole burst still to spend."""
    random, served = Random(1), 0
    alone, loaded = ({name: [] for name in tables} for _ in range(2))

    async def play(timings, seconds):
        played = await asyncio.gather(*(table.play(seconds, random) for table in tables.values()))
        for name, more in zip(tables, played, strict=True):
            timings[name] += more

    for _ in range(options.rounds):
        await asyncio.sleep(options.rest)
        for table in tables.values():
            await table.begin(next(rooms))
        await play(alone, options.seconds / 3)
        crowd.tell("repeat", command)
        await play(loaded, options.seconds)
        served += await crowd.ask("stop")
    print(f"{command}: {served / options.rounds / options.seconds:.1f} served a second")
    ratios = []
    for name in tables:
        cells = []
        for label, figure in (
            ("median", lambda timings: percentile(timings, 0.5)),
            ("mean", mean),
            ("p95", lambda timings: percentile(timings, 0.95)),
        ):
            before, after = figure(alone[name]), figure(loaded[name])
            cells.append(f"{label} {before:.1f} -> {after:.1f} ms ({after / before:.1f}x)")
            ratios.append(after / before)
        print(f"  {name:15}", *cells, f"worst {max(loaded[name]):.0f} ms of {len(loaded[name])}", sep="  ")
    return max(ratios)


async def cost(server, crowd, command, times=10):
    await crowd.ask("prepare", command)
    await crowd.ask("once", command)
    cpu = server.cpu
    for _ in range(times):
        await crowd.ask("once", command)
    return (server.cpu - cpu) / times


async def main(options):
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = stack.enter_context(Postgres()).new_database() if options.postgres else f"{folder}/shares.db"
        await (database := Database(url)).write(store_arena)
        await database.close()
        server = await stack.enter_async_context(dots_server(database=url, web_port=0))
        crowd = await stack.enter_async_context(crowd_at(server))
        tables = {
            "other addresses": await Table().sit(server, "127.0.0.3", "127.0.0.4"),
            "same address": await Table().sit(server, ADDRESS, ADDRESS),
        }
        costs = [f"{command} {await cost(server, crowd, command):.0f}" for command in options.commands]
        print("The server's CPU for each, ms:", "; ".join(costs))
        rooms = (f"room{number}" for number in itertools.count())
        worst = max([await measure(crowd, tables, one, options, rooms) for one in options.commands])
    print(f"At worst, a line took {worst:.1f} times as long as alone. The most allowed is {MOST_TIMES}.")
    raise SystemExit(worst > MOST_TIMES)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["tournament show cup", "/standings/cup", "lobby", "help", "lines"]
    usual += ["ssh tournament cup --games", "app f"]
    parser.add_argument(
        "commands", nargs="*", default=usual, help="of text mode; `ssh COMMAND`; `app KEY`; or a /page"
    )
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--seconds", type=float, default=6, help="of each flood")
    parser.add_argument("--rounds", type=int, default=2, help="of a quiet spell and a flood")
    parser.add_argument(
        "--rest", type=float, default=9, help="seconds in which the address regains its burst"
    )
    run(main(parser.parse_args()))
