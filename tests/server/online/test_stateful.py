"""Whatever players and servers do, in any order: no line is lost or doubled, and every game ends with one result."""

import asyncio
import shutil
from contextlib import suppress
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from dots_tui.errors import Refused
from dots_tui.play.online import parse_terms
from tests.server.online.cluster import Cluster

KEYS = ["a", "b", "c"]
keys = st.sampled_from(KEYS)
terms = st.sampled_from(["2x2 0.1+1", "2x2 none", "5x5 0.2+0"]).map(parse_terms)


class LivePlay(RuleBasedStateMachine):
    def __init__(self, url, engine, endings):
        super().__init__()
        self.runner = asyncio.Runner()
        self.cluster, self.endings = Cluster(url, engine), endings
        self.process = self.runner.run(self.cluster.start())
        self.connected = {}
        self.acknowledged = {}
        self.results = {}

    def act(self, key, action):
        async def attempt():
            if key not in self.connected:
                self.connected[key] = await self.process.visit(key)
            with suppress(Refused):
                await action(self.connected[key].online)

        self.runner.run(attempt())

    def at_seat(self, key, action):
        async def sit(online):
            seat = await online.seat(online.inbox.game_id or 0)
            try:
                await action(seat)
            finally:
                seat.close()

        self.act(key, sit)

    def games(self):
        def read(tx):
            return [
                tx.games.get(row.id) for row in tx.connection.exec_driver_sql("SELECT id FROM game").all()
            ]

        return self.runner.run(self.process.database.read(read))

    @initialize(terms=terms)
    def begin_with_a_game(self, terms):
        self.offer("a", terms)
        self.offer("b", terms)
        self.play_on(3, 0)

    @rule(key=keys)
    def join_or_return(self, key):
        self.act(key, lambda online: online.join())

    @rule(key=keys)
    def drop(self, key):
        if key in self.connected:
            self.runner.run(self.connected.pop(key).close())

    @rule(key=keys, terms=terms)
    def offer(self, key, terms):
        self.act(key, lambda online: online.seek(terms))

    @rule(key=keys)
    def rematch(self, key):
        self.act(key, lambda online: online.rematch())

    @rule(key=keys)
    def accept(self, key):
        async def accept_any(online):
            for offer in (*online.inbox.challenges, *(await online.lobby()).offers)[:1]:
                await online.accept(offer.id)

        self.act(key, accept_any)

    @rule(key=keys, choice=st.integers(0, 59), lag=st.sampled_from([0, 0, 1]), taps=st.integers(1, 2))
    def play(self, key, choice, lag, taps):
        async def tap(seat):
            state = seat.state
            slots = state.game.empty_slots or [0]
            slot = slots[choice % len(slots)]
            attempts = (seat.play(slot, state.revision - lag) for _ in range(taps))
            for result in await asyncio.gather(*attempts, return_exceptions=True):
                if result is None:
                    assert state.your_turn and not lag
                    self.acknowledged.setdefault(state.record.id, []).append(slot)
                else:
                    assert isinstance(result, Refused), result

        self.at_seat(key, tap)

    @rule(rounds=st.integers(1, 6), choice=st.integers(0, 59))
    def play_on(self, rounds, choice):
        for key in [*self.connected] * rounds:
            self.play(key, choice, 0, 1)

    @rule(key=keys, claim=st.booleans())
    def resign_or_claim(self, key, claim):
        self.at_seat(key, lambda seat: seat.claim() if claim else seat.resign())

    @rule(seconds=st.sampled_from([1, 15, 65]))
    def time_passes(self, seconds):
        self.runner.run(self.cluster.wait(seconds))

    @rule(downtime=st.sampled_from([0, 2, 1000]))
    def restart(self, downtime):
        unfinished = [game.id for game in self.games() if not game.over]
        self.runner.run(self.cluster.kill(self.process))
        self.connected.clear()
        self.cluster.clock.advance(downtime)
        self.process = self.runner.run(self.cluster.start())
        self.time_passes(15)
        assert [game.id for game in self.games() if not game.over] == unfinished

    @invariant()
    def games_are_whole(self):
        games = self.games()
        assert {game.id: [*game.game.lines] for game in games if game.game.lines} == self.acknowledged
        seated = [player_id for game in games if not game.over for player_id in game.player_ids]
        assert len(seated) == len(set(seated))
        for game in games:
            if game.over or game.id in self.results:
                result = (game.winner, game.reason, game.revision, game.live.rating_changes)
                assert self.results.setdefault(game.id, result) == result
                assert (game.reason == "void") == ({*game.game.movers} != {1, 2})
        skills = self.runner.run(self.process.database.read(lambda tx: tx.ratings.top(False, 9)))
        assert sum(skill.games for _, skill in skills) == 2 * sum(
            bool(game.live.rating_changes) for game in games
        )

    def teardown(self):
        try:
            for key in KEYS:
                self.resign_or_claim(key, claim=False)
            self.games_are_whole()
            assert all(game.over for game in self.games())
            self.endings.update(game.reason for game in self.games())
        finally:
            self.runner.run(self.cluster.close())
            self.runner.close()


def test_live_play_keeps_every_line_and_one_result(database_url, engine, request, migrated_sqlite, tmp_path):
    numbers, endings = count(), set()

    def machine():
        if database_url.startswith("postgres"):
            return LivePlay(request.getfixturevalue("postgres").new_database(), engine, endings)
        return LivePlay(shutil.copy(migrated_sqlite, tmp_path / f"{next(numbers)}.db"), engine, endings)

    run_state_machine_as_test(machine, settings=settings(max_examples=15, stateful_step_count=30))
    assert {"resign", "time"} <= endings
