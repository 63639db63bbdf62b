"""Real SSH clients: one with a terminal emulator behind it, and one that speaks text mode."""

import asyncio
import codecs
import json

import asyncssh

from tests.support.emulator import Emulator
from tests.support.waiting import PATIENCE, until

UP, DOWN, RIGHT, LEFT, ENTER, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\r", "\x1b"


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


def connect(port, key=None, **options):
    """Await it or use it in `async with`. Without a key it is `guest@`. It reads nothing from ~/.ssh."""
    defaults = {
        "username": "player" if key else "guest",
        "client_keys": [key] if key else None,
        "known_hosts": None,
        "agent_path": None,
        "config": None,
        "gss_host": None,
    }
    return asyncssh.connect("127.0.0.1", port, **{**defaults, **options})


class _Session(asyncssh.SSHClientSession):
    def __init__(self):
        self.raw, self.stderr = bytearray(), ""
        self.closed = False

    async def _open(self, port, command, key, connection, **options):
        self.connection = connection or await connect(port, key)
        self.channel, _ = await self.connection.create_session(
            lambda: self, command, encoding=None, **options
        )
        return self

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        self.drop()

    def data_received(self, data, datatype):
        if datatype is None:
            self.raw += data
        else:
            self.stderr += data.decode()

    def eof_received(self):
        return True

    def connection_lost(self, exc):
        self.closed = True

    def type(self, keys):
        self.channel.write(keys if isinstance(keys, bytes) else keys.encode())

    def drop(self):
        """Cuts the connection without a goodbye."""
        self.connection.abort()

    async def ended(self):
        """Waits for the server to end the session, and returns its exit status."""
        await until(lambda: self.closed, lambda: repr(self.raw[-2000:]))
        return self.channel.get_exit_status()


class Screen:
    """What a terminal shows after the bytes in `self.raw`, and the keys and taps that `self.type` sends it."""

    closed = False
    """Whether nothing more can come."""

    def start_screen(self, size):
        self._screen, self._fed = Emulator(*size), 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    @property
    def screen(self):
        self._screen.feed(self._decoder.decode(self.raw[self._fed :]))
        self._fed = len(self.raw)
        return self._screen

    @property
    def text(self):
        screen = self.screen
        if screen.dirty:
            screen.dirty.clear()
            self._text = "\n".join(screen.display)
        return self._text

    @property
    def after_app(self):
        """What was printed once the main screen was back."""
        return self.raw.rpartition(b"\x1b[?1049l")[2].decode()

    @property
    def restored(self):
        """Main screen, cursor on, mouse off, no bracketed paste, and lines wrap."""
        on, off = (25, 7), (1049, 1000, 1003, 1006, 2004)
        last = {
            mode: self.raw.rfind(b"\x1b[?%dh" % mode) > self.raw.rfind(b"\x1b[?%dl" % mode)
            for mode in on + off
        }
        return all(last[mode] for mode in on) and not any(last[mode] for mode in off)

    async def sees(self, *texts):
        """Waits until one of the texts is on the screen, and returns it."""

        def seen():
            shown = self.text
            found = next((text for text in texts if text in shown), None)
            assert found or not self.closed, f"The session ended without {texts}.\n{shown}"
            return found

        return await until(seen, lambda: f"{texts}\n{self.text}")

    async def skip_name(self):
        await self.tap_on("Esc Skip")
        return self

    def tap(self, column, row):
        self.type(f"\x1b[<0;{column + 1};{row + 1}M\x1b[<0;{column + 1};{row + 1}m")

    async def tap_on(self, text):
        await self.sees(text)
        self.tap(*self.place_of(text))

    def place_of(self, text):
        """The middle of the lowest place where the text is shown."""
        row, line = [(row, line) for row, line in enumerate(self.text.split("\n")) if text in line][-1]
        return line.index(text) + len(text) // 2, row


class Terminal(_Session, Screen):
    """`async with await Terminal.open(port, "streak", key) as terminal`."""

    @classmethod
    async def open(
        cls, port, command=None, key=None, *, term="xterm-256color", size=(80, 24), connection=None, **options
    ):
        terminal = cls()
        terminal.start_screen(size)
        return await terminal._open(port, command, key, connection, term_type=term, term_size=size, **options)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.channel.change_terminal_size(columns, rows)


class TextClient(_Session):
    """`async with await TextClient.open(port, key) as client` speaks `text --json`; `hello` is its greeting."""

    @classmethod
    async def open(cls, port, key=None, *, connection=None):
        client = cls()
        client._replies, client._taken = asyncio.Queue(), 0
        await client._open(port, "text --json", key, connection)
        client.hello = await client.next()
        return client

    def data_received(self, data, datatype):
        super().data_received(data, datatype)
        while (end := self.raw.find(b"\n", self._taken)) >= 0:
            self._replies.put_nowait(json.loads(self.raw[self._taken : end]))
            self._taken = end + 1

    def connection_lost(self, exc):
        super().connection_lost(exc)
        self._replies.put_nowait(None)

    def send(self, line):
        self.type(f"{line}\n")

    async def next(self, **fields):
        """The next reply that has these fields. Others are passed over."""
        async with asyncio.timeout(PATIENCE):
            while reply := await self._replies.get():
                if all(reply.get(name) == value for name, value in fields.items()):
                    return reply
        raise ConnectionError(f"The session ended. {self.stderr}")

    async def ask(self, line, **fields):
        self.send(line)
        return await self.next(**fields)
