"""A fault of ours is an error with its traceback, wherever in a connection it happens. A client's is not."""

import asyncio
import socket
import struct
from contextlib import suppress

import aiohttp
import asyncssh
import pytest
from asyncssh import constants
from asyncssh.packet import String
from structlog.testing import capture_logs

from dots_server.session.admission import Admission
from dots_server.session.session import Session
from dots_server.ssh.channel import SshChannel
from dots_server.ssh.connection import SshConnection
from dots_server.ssh.credentials import Credentials
from dots_server.ssh.wire import SshWire
from dots_server.web.channel import BrowserChannel
from dots_server.web.wire import WebWire
from tests.support.clients import connect, new_key
from tests.support.listening import listening, who
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import visitor


@pytest.mark.parametrize(
    "error",
    [TypeError(), FileNotFoundError(), UnicodeDecodeError("ascii", b"\xff", 0, 1, "")],
    ids=lambda error: type(error).__name__,
)
@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Admission, "place_for"),
        (SshWire, "create_connection"),
        (SshConnection, "connection_made"),
        (SshConnection, "begin_auth"),
        (Credentials, "validate"),
        (SshChannel, "__init__"),
        (SshChannel, "session_started"),
        (Session, "__init__"),
    ],
    ids=lambda part: getattr(part, "__name__", part),
)
async def test_over_ssh(port, monkeypatch, owner, name, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(owner, name, fail)
    with capture_logs() as logs:
        with suppress(asyncssh.Error, ConnectionError):
            async with connect(port, new_key()) as connection:
                await asyncio.wait_for(connection.run("hall"), 20)
        await until(lambda: logs)
    assert [(entry["event"], entry["log_level"], type(entry["exc_info"])) for entry in logs] == [
        ("connection crashed", "error", type(error))
    ]


@pytest.mark.parametrize(("owner", "name"), [(WebWire, "__init__"), (BrowserChannel, "_obey")])
async def test_in_a_browser(tmp_path, sqlite_url, monkeypatch, owner, name):
    def fail(*_):
        raise FileNotFoundError

    monkeypatch.setattr(owner, name, fail)
    async with (
        settings_here(tmp_path, database=sqlite_url, web_port=0) as settings,
        visitor(settings.web_port) as browser,
    ):
        with capture_logs() as logs, suppress(aiohttp.ClientError):
            (socket := await browser.socket()).type("a")
            await socket.ended()
    faults = {(entry["event"], entry["log_level"]) for entry in logs if "exc_info" in entry}
    assert faults == {("connection crashed", "error")}


async def test_a_login_that_is_cut_short_is_the_clients_fault():
    class Clumsy(asyncssh.SSHClient):
        def connection_made(self, connection):
            self.connection = connection

        def kbdint_auth_requested(self):
            request = String("me"), String("ssh-connection"), String("publickey")
            self.connection.send_packet(constants.MSG_USERAUTH_REQUEST, *request)
            return asyncio.Future()

    async with listening() as listener:
        with capture_logs() as logs:
            with pytest.raises((asyncssh.Error, ConnectionError)):
                await connect(listener.port, username="me", client_factory=Clumsy)
            await until(lambda: logs)
    assert [(entry["event"], entry["reason"]) for entry in logs] == [("refused", "protocol")]


@pytest.mark.parametrize(("version", "algorithm"), [("é", "curve25519-sha256"), ("1", "é")])
async def test_a_greeting_beyond_ascii_is_the_clients_fault(version, algorithm):
    offer = bytes([constants.MSG_KEXINIT]) + bytes(16) + String(algorithm) * 10 + bytes(5)
    padding = 8 + -(len(offer) + 5) % 8
    async with listening() as listener:
        with capture_logs() as logs:
            _, writer = await asyncio.open_connection("127.0.0.1", listener.port)
            writer.write(
                f"SSH-2.0-{version}\r\n".encode() + String(bytes([padding]) + offer + bytes(padding))
            )
            await until(lambda: logs)
            writer.close()
    assert [(entry["event"], entry.get("reason")) for entry in logs] == [("refused", "protocol")]


async def test_leaving_at_any_point_is_nobodys_fault():
    async with listening() as listener:
        with capture_logs() as logs:
            for greeted in (False, True):
                reader, writer = await asyncio.open_connection("127.0.0.1", listener.port)
                if greeted:
                    await reader.readline()
                with_reset = socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
                writer.get_extra_info("socket").setsockopt(*with_reset)
                writer.transport.abort()
            await asyncssh.get_server_host_key("127.0.0.1", listener.port, config=None)
            for leave in ("close", "abort"):
                await who(connection := await connect(listener.port))
                getattr(connection, leave)()
            await until(lambda: not listener.places._occupants)
    assert logs == []
