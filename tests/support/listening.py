"""The SSH layer alone, in this process, serving a session of the test's choosing."""

import asyncio
from contextlib import asynccontextmanager

from textual.widgets import Static

from dots_server.session.app_runner import AppRunner
from dots_server.session.door import bind
from dots_server.session.places import Places
from dots_server.session.tenant import Tenant
from dots_server.settings import load_settings
from dots_server.ssh.door import SshDoor
from tests.support.clients import Terminal, new_key


async def tell_caller(channel, caller):
    channel.write(f"{caller.key or 'guest'} {caller.route.client}")
    await channel.ending
    channel.say(channel.ending.result().line)
    channel.exit(0)


async def who(connection):
    """The key and the address that `tell_caller` reports. The session stays open."""
    process = await connection.create_process()
    return tuple((await process.stdout.read(200)).split())


@asynccontextmanager
async def listening(serve=tell_caller, **options):
    settings = load_settings(**options)
    places = Places(settings)
    listener, sock = SshDoor(settings, new_key(), places, serve), bind("127.0.0.1", 0)
    listener.port, listener.places = sock.getsockname()[1], places
    places.open()
    listener.start(sock)
    try:
        yield listener
    finally:
        await listener.stop()


class Probe(Tenant):
    """Keeps the input that reaches it. `q` quits, `!` crashes."""

    def __init__(self):
        super().__init__()
        self.keys, self.clicks, self.pastes = [], [], []

    def compose(self):
        yield Static("probe")

    def on_key(self, event):
        self.keys.append(event.character if event.is_printable else event.key)
        if event.character == "q":
            self.exit("result")
        if event.character == "!":
            raise RuntimeError("secret")

    def on_click(self, event):
        self.clicks.append((event.screen_x, event.screen_y))

    def on_paste(self, event):
        self.pastes.append(event.text)

    def show(self, text):
        self.query_one(Static).update(text)


class Probes:
    """Serves a `Probe` to each terminal, and keeps what came of it."""

    def __init__(self, **options):
        self._runner, self._options = AppRunner(load_settings(**options)), options
        self.apps, self.channels, self.outcomes = [], [], []

    async def __aenter__(self):
        self._listening = listening(self._serve, **self._options)
        self.port = (await self._listening.__aenter__()).port
        return self

    async def __aexit__(self, *error):
        await self._listening.__aexit__(*error)

    async def open(self, **options):
        terminal = await Terminal.open(self.port, **options)
        await terminal.sees("probe")
        return terminal, self.apps[-1]

    def _make_app(self):
        self.apps.append(Probe())
        return self.apps[-1]

    async def _serve(self, channel, _caller):
        self.channels.append(channel)
        running = asyncio.create_task(self._runner.run(channel, self._make_app))
        await asyncio.wait([running, channel.ending], return_when=asyncio.FIRST_COMPLETED)
        running.cancel()
        self.outcomes += await asyncio.gather(running, return_exceptions=True)
        channel.exit(0)
