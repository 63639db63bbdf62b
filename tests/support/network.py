"""A network between a client and a server, which can fail."""

import asyncio
from contextlib import suppress


class Network:
    """Relays a port. As for a phone that was locked, `forget` leaves connections open with nothing arriving."""

    def __init__(self, target):
        self._target, self._ends, self.down = target, [], False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.go_down()

    def forget(self):
        for end in self._ends:
            end.transport.pause_reading()

    def go_down(self):
        """Cuts every connection, and those that come while `down` is set."""
        self.down = True
        for end in self._ends:
            end.transport.abort()

    async def _relay(self, reader, writer):
        if self.down:
            return writer.transport.abort()

        async def pump(source, sink):
            with suppress(ConnectionError):
                while data := await source.read(65536):
                    sink.write(data)
            sink.close()

        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
        self._ends += writer, far_writer
        return await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))
