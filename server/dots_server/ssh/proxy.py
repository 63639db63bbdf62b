"""The PROXY protocol header, with which a load balancer says whom a connection is from."""

import asyncio
import socket
import struct

from proxyprotocol import ProxyProtocolChecksumError, ProxyProtocolSyntaxError
from proxyprotocol.detect import ProxyProtocolDetect
from proxyprotocol.reader import ProxyProtocolReader

from dots_server.session.admission import Route, plain_address
from dots_tui.errors import Refused

_LONGEST_LINE = 107


class _ExactReader:
    """Reads no byte beyond the header, because what follows belongs to SSH."""

    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock

    async def readexactly(self, n: int) -> bytes:
        data = b""
        while len(data) < n:
            more = await asyncio.get_running_loop().sock_recv(self._sock, n - len(data))
            if not more:
                raise ConnectionResetError
            data += more
        return data

    async def readline(self) -> bytes:
        line = b""
        while not line.endswith(b"\n"):
            if len(line) > _LONGEST_LINE:
                raise ValueError("no end of line")
            line += await self.readexactly(1)
        return line


async def read_route(sock: socket.socket) -> Route | None:
    """None when the proxy speaks for itself, as in a health check."""
    try:
        header = await ProxyProtocolReader(ProxyProtocolDetect()).read(_ExactReader(sock))
    except (ProxyProtocolSyntaxError, ProxyProtocolChecksumError, ValueError, struct.error):
        raise Refused(
            "proxy-header", "This address is listed as a proxy, and must begin with a PROXY header."
        ) from None
    source, target = header.source, header.dest
    if isinstance(source, tuple) and isinstance(target, tuple):
        return Route(plain_address(str(source[0])), plain_address(str(target[0])), target[1])
    return None
