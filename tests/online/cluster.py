"""Server processes as objects, on a real database and a clock that tests turn by hand."""

from dots_server.live_play import LivePlay
from dots_server.settings import Settings
from dots_tui.accounts.account import Account
from dots_tui.backend import Backend
from dots_tui.storage import Database
from tests.support.play import Clock


class Process:
    def __init__(self, url, clock, engine):
        self.database = Database(url, clock)
        self.backend = Backend(self.database, engine)
        self.live_play = LivePlay(self.backend, Settings())

    async def visit(self, key=None, name=None, address="127.0.0.1"):
        account = Account(self.backend, local=False, key=key)
        services = self.live_play.connect(account, address, "HOST")
        await services.start()
        if name:
            await account.rename(name)
        return services


class Cluster:
    def __init__(self, url, engine):
        self.url, self.engine, self.processes = url, engine, []
        self.clock = Clock()
        self.clock.now = 1_800_000_000.0

    async def start(self):
        process = Process(self.url, self.clock, self.engine)
        self.processes.append(process)
        await process.live_play.process.tick()
        return process

    async def kill(self, process):
        """With no chance to tidy up."""
        self.processes.remove(process)
        await process.database.close()
        for connection in [*process.live_play.connections]:
            await connection.leave()

    async def wait(self, seconds):
        """Lets time pass while every process beats."""
        while seconds > 0:
            self.clock.advance(min(seconds, 2.5))
            seconds -= 2.5
            for process in self.processes:
                await process.live_play.process.tick()

    async def close(self):
        for process in [*self.processes]:
            await self.kill(process)
