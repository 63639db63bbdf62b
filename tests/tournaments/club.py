"""Players in the tournament `cup`, on a real database and a clock that tests turn by hand."""

from dots_tui.accounts.queries import Players
from dots_tui.online.referee import Referee
from dots_tui.tournaments.plan import parse_plan


def play_to_end(tx, game_id, choose=min):
    referee = Referee(tx, game_id)
    while not (record := referee.record).over:
        referee.play(
            record.player_ids[record.turn - 1], choose(record.game.empty_slots), record.revision, False
        )


class Club:
    def __init__(self, cluster):
        self.cluster, self.players = cluster, {}

    @property
    def process(self):
        return self.cluster.processes[-1]

    async def restart(self, down_for=0):
        """As after kill -9. Only the organiser comes back."""
        await self.cluster.close()
        self.cluster.clock.advance(down_for)
        await self.cluster.start()
        self.players.clear()
        self.organiser = await self.arrive("Org")

    async def arrive(self, name, process=None):
        self.players[name] = await (process or self.process).visit(name, name)
        return self.player(name)

    async def drop(self, name):
        await self.players.pop(name).close()

    def player(self, name):
        return self.players[name].tournaments

    async def open(self, plan, names, code="cup"):
        await self.organiser.create(code, parse_plan(plan))
        for name in names.split():
            await (self.player(name) if name in self.players else await self.arrive(name)).join(code)

    async def start(self, plan, names, code="cup"):
        await self.open(plan, names, code)
        return await self.organiser.start(code)

    async def wait(self, seconds=2.5):
        """Every process beats throughout, and looks at its tournaments at the end."""
        await self.cluster.wait(seconds)
        for process in self.cluster.processes:
            await process.live_play.timekeeper.tick()
        return await self.show()

    async def show(self, code="cup"):
        return await self.organiser.show(code)

    async def rows(self, *fields):
        rows = (await self.show()).rows
        return {row.entrant.name: tuple(getattr(row, field) for field in fields) for row in rows}

    async def states(self):
        return {row.entrant.name: row.entrant.state for row in (await self.show()).rows}

    async def playing(self, code="cup"):
        return [{player.name for player in game.players} for game in (await self.show(code)).in_play]

    async def at_game_of(self, name, act):
        """`act` gets the referee and that player's id."""

        def work(tx):
            player_id = Players(tx).with_key(name).id
            act(Referee.of_player(tx, player_id), player_id)

        await self.process.live_play.process.write(work)

    async def resign(self, *names):
        for name in names:
            await self.at_game_of(name, Referee.resign)

    async def draw_line(self, name):
        await self.at_game_of(
            name, lambda at, who: at.play(who, at.record.game.empty_slots[0], at.record.revision, False)
        )

    async def finish_games(self, code="cup"):
        for game in (await self.show(code)).in_play:
            await self.process.live_play.process.write(lambda tx, game=game: play_to_end(tx, game.id))

    async def play_out(self):
        for _ in range(40):
            await self.finish_games()
            if (tournament := await self.wait()).summary.status == "over":
                return tournament
        raise AssertionError("It never ended.")
