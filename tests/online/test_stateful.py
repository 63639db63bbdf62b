"""Whatever players and servers do, in any order: no line is lost or doubled, and every game ends with one result."""

import asyncio
import random
import secrets
from contextlib import closing, suppress

import pytest

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.online.queries.ratings import Ratings
from dots_tui.online.terms import parse_terms
from dots_tui.storage import topics

KEYS = "abc"
TERMS = ["2x2 0.1+1", "2x2 none", "5x5 0.2+0"]
STEPS = 200


class LivePlay:
    """The steps, and a model of what the server has acknowledged."""

    def __init__(self, cluster, process, chance):
        self.cluster, self.process, self.chance = cluster, process, chance
        self.connected, self.acknowledged, self.results = {}, {}, {}

    async def join(self, key):
        if key not in self.connected:
            self.connected[key] = await self.process.visit(key)
        online = self.connected[key].online
        await self.process.backend.feeds.caught_up(topics.inbox(online.player_id))
        return online

    async def seat(self, key):
        online = await self.join(key)
        return closing(await online.seat(online.inbox.game_id or 0))

    async def drop(self, key):
        if key in self.connected:
            await self.connected.pop(key).close()

    async def offer(self, key):
        online = await self.join(key)
        await (
            online.seek(parse_terms(self.chance.choice(TERMS)))
            if self.chance.random() < 0.8
            else online.rematch()
        )

    async def accept(self, key):
        online = await self.join(key)
        for offer in (*online.inbox.challenges, *(await online.lobby()).offers)[:1]:
            await online.accept(offer.id)

    async def play(self, key):
        """Sometimes out of turn, stale or twice at once."""
        lag, taps = self.chance.random() < 0.1, self.chance.randint(1, 2)
        with await self.seat(key) as seat:
            state = seat.state
            slot = self.chance.choice(state.game.empty_slots or [0])
            attempts = (seat.play(slot, state.revision - lag) for _ in range(taps))
            for result in await asyncio.gather(*attempts, return_exceptions=True):
                if result is None:
                    assert state.your_turn and not lag
                    self.acknowledged.setdefault(state.record.id, []).append(slot)
                else:
                    assert isinstance(result, Refused), result

    async def play_on(self, _):
        for key in [*self.connected] * 3:
            with suppress(Refused):
                await self.play(key)

    async def resign(self, key):
        with await self.seat(key) as seat:
            await seat.resign()

    async def stay_away(self, key):
        await self.drop(key)
        await self.cluster.wait(self.chance.choice([1, 15, 65]))
        for other in [*self.connected]:
            with suppress(Refused), await self.seat(other) as seat:
                await seat.claim()

    async def restart(self, _):
        unfinished = [game.id for game in await self.games() if not game.over]
        await self.cluster.kill(self.process)
        self.connected.clear()
        self.cluster.clock.advance(self.chance.choice([0, 2, 1000]))
        self.process = await self.cluster.start()
        await self.cluster.wait(15)
        assert [game.id for game in await self.games() if not game.over] == unfinished

    async def games(self):
        def read(tx):
            rows = tx.connection.exec_driver_sql("SELECT id FROM game ORDER BY id").all()
            return [Games(tx).get(row.id) for row in rows]

        return await self.process.database.read(read)

    async def check(self):
        games = await self.games()
        assert {game.id: [*game.game.lines] for game in games if game.game.lines} == self.acknowledged
        seated = [player_id for game in games if not game.over for player_id in game.player_ids]
        assert len(seated) == len(set(seated))
        for game in games:
            if game.over or game.id in self.results:
                result = (game.winner, game.reason, game.revision, game.live.rating_changes)
                assert self.results.setdefault(game.id, result) == result
                assert (game.reason == "void") == ({*game.game.movers} != {1, 2})
        skills = await self.process.database.read(lambda tx: Ratings(tx).top(False, len(KEYS)))
        changes = [change for game in games for change in game.live.rating_changes or () if change]
        assert sum(skill.games for _, skill in skills) == len(changes)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
async def test_live_play_keeps_every_line_and_one_result(cluster, process, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(secrets, "randbits", chance.getrandbits)
    live = LivePlay(cluster, process, chance)
    weights = {live.join: 3, live.drop: 1, live.offer: 4, live.accept: 5, live.play: 3, live.play_on: 5}
    weights |= {live.resign: 1, live.stay_away: 2, live.restart: 0.7}
    for step in chance.choices([*weights], [*weights.values()], k=STEPS):
        with suppress(Refused):
            await step(chance.choice(KEYS))
        await live.check()

    for key in KEYS:
        with suppress(Refused):
            await live.resign(key)
    await live.check()
    games = await live.games()
    assert all(game.over for game in games)
    assert len({game.reason for game in games}) >= 3, "the walk should reach several kinds of ending"
