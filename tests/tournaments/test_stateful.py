"""Whatever players and processes do, in any order: each round is paired once, and each result counts once."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

import pytest

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.tournaments.director import advance
from dots_tui.tournaments.queries import StoredTournaments
from tests.tournaments.club import play_to_end

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gil"]
STEPS = 50


class Walk:
    """The steps, and what has been seen so far."""

    def __init__(self, club, chance, processes):
        self.club, self.cluster, self.chance, self.processes = club, club.cluster, chance, processes
        self.rounds, self.results, self.kills = {}, {}, 0

    async def join(self, name):
        if name not in self.club.players:
            await self.club.arrive(name, self.chance.choice(self.cluster.processes))
        await self.club.player(name).join("cup")

    async def leave(self, name):
        if name in self.club.players:
            await self.club.player(name).leave("cup")

    async def drop(self, name):
        if name in self.club.players:
            await self.club.drop(name)
        await self.tick(seconds=self.chance.choice([2.5, 40]))

    async def play(self, _):
        node = self.chance.choice(self.cluster.processes).live_play.process
        for game in (await self.club.show()).in_play[: self.chance.randint(1, 3)]:
            await node.write(lambda tx, game=game: play_to_end(tx, game.id, self.chance.choice))

    async def tick(self, _=None, seconds=2.5):
        """Every process, twice over and all at once."""
        await self.cluster.wait(seconds)
        await asyncio.gather(*(one.live_play.timekeeper.tick() for one in self.cluster.processes * 2))

    async def kill(self, _):
        """Perhaps in the middle of pairing: the transaction has written its games, and never commits."""

        def die(tx):
            advance("cup", tx)
            raise Refused("killed", "")

        victim = self.chance.choice(self.cluster.processes)
        await self.cluster.wait(2.5)
        with suppress(Refused):
            await victim.database.write(die)
        lost = [name for name, one in self.club.players.items() if one.backend is victim.backend]
        await self.cluster.kill(victim)
        if not self.cluster.processes:
            self.cluster.clock.advance(self.chance.choice([0, 1000]))
        await self.cluster.start()
        for name in lost:
            await self.club.arrive(name, self.chance.choice(self.cluster.processes))
        self.club.organiser, self.kills = self.club.player("Org"), self.kills + 1

    async def check(self):
        def read(tx):
            ids = tx.connection.exec_driver_sql("SELECT id FROM game ORDER BY id").scalars().all()
            return Games(tx).several(ids), StoredTournaments(tx).meetings(StoredTournaments(tx).get("cup"))

        records, meetings = await self.club.process.database.read(read)
        assert [record.id for record in records] == sorted(one.game_id for one in meetings if not one.bye)
        for number in {one.round for one in meetings}:
            pairs = [one.entrant_ids for one in meetings if one.round == number and not one.bye]
            assert self.rounds.setdefault(number, pairs) == pairs
        assert max(Counter((m.round, one) for m in meetings for one in m.entrant_ids).values()) == 1
        seated = [name for record in records if not record.over for name in record.names]
        assert len(seated) == len(set(seated))

        points, boxes = Counter(), Counter()
        for record in (record for record in records if record.over and record.reason != "void"):
            assert self.results.setdefault(record.id, record.winner) == record.winner
            for side, name in enumerate(record.names, 1):
                points[name] += 1 if record.winner == side else 0 if record.winner else 0.5
                boxes[name] += record.game.score[side - 1]
        tournament = await self.club.show()
        assert +Counter({row.entrant.name: row.points - row.byes for row in tournament.rows}) == +points
        assert +Counter({row.entrant.name: row.boxes for row in tournament.rows}) == +boxes
        if tournament.summary.plan.format != "arena":
            assert max(Counter(frozenset(record.names) for record in records).values()) == 1
        return tournament


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("seed", "plan"), [(0, "swiss 5 2x2 none"), (1, "robin 1 2x2 1+0"), (2, "arena 2 2x2 1+0")]
)
async def test_each_round_is_paired_once_and_each_result_counts_once(club, database_url, seed, plan):
    chance = random.Random(seed)
    walk = Walk(club, chance, 3 if database_url.startswith("postgres") else 1)
    for _ in range(walk.processes - 1):
        await club.cluster.start()
    await club.start(plan, " ".join(NAMES[:-1]))
    weights = {walk.join: 5, walk.leave: 0.5, walk.drop: 1, walk.play: 4, walk.tick: 3, walk.kill: 1}
    for step in chance.choices([*weights], [*weights.values()], k=STEPS):
        with suppress(Refused):
            await step(chance.choice(NAMES))
        await walk.check()

    for _ in range(40):
        if (await walk.check()).summary.status == "over":
            break
        await walk.play(None)
        await walk.tick(seconds=15)
    over = await walk.check()
    assert over.summary.status == "over" and not over.in_play
    assert walk.kills and len(walk.rounds) >= 3, "the walk should get somewhere"
