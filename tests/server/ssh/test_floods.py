"""Whatever a client sends, only so much of it is kept or worked on."""

import asyncio
import unicodedata
from contextlib import asynccontextmanager
from ipaddress import ip_address

import asyncssh
import pytest
from asyncssh import constants
from asyncssh.packet import Boolean, String, UInt32
from structlog.testing import capture_logs

from dots_server.session import meter
from dots_server.session.admission import Admission
from dots_server.session.console import KEYS_AT_ONCE, Keyboard
from dots_server.settings import load_settings
from dots_server.ssh.requests import INPUT_WINDOW, MAX_VARIABLES
from tests.support.clients import connect, new_key
from tests.support.listening import listening, who
from tests.support.server import until


@asynccontextmanager
async def session(**options):
    """Both ends of a session in which the server does nothing."""
    channels = []

    async def serve(channel, _caller):
        channels.append(channel)
        await channel.ending

    async with listening(serve) as listener, connect(listener.port) as connection:
        process = await connection.create_process(encoding=None, **options)
        await until(lambda: channels)
        yield connection, process, channels[0]


async def all_heard(connection):
    await connection._make_global_request(b"keepalive@openssh.com")


async def test_only_so_many_variables_are_kept_and_no_large_one():
    large, small = {f"L{n}": "x" * 30_000 for n in range(20)}, {f"S{n}": "x" for n in range(300)}
    async with session(env={**large, "COLORTERM": "truecolor", **small}) as (_, _, channel):
        assert list(channel.environment) == ["COLORTERM", *small][:MAX_VARIABLES]


@pytest.mark.parametrize(
    "request_",
    [
        (b"pty-req", String("x" * 2000), bytes(16), String("")),
        (b"x11-req", Boolean(False), String("a"), String("00"), UInt32(0)),
        (b"auth-agent-req@openssh.com",),
        (b"signal", String("KILL")),
        (b"break", UInt32(1)),
        (b"\xff" * 100_000,),
    ],
    ids=lambda request: repr(request[0][:8]),
)
async def test_other_requests_fail_without_forming_a_queue(request_):
    async with session() as (_, process, channel):
        kind, *content = request_
        for _ in range(20):
            process.channel._send_request(kind, *content)
        channel._channel._request_queue = queue = Peak()
        assert not await process.channel._make_request(kind, *content)
        assert (queue.peak, channel.closed, channel.term) == (1, False, None)


class Peak(list):
    peak = 0

    def append(self, item):
        super().append(item)
        self.peak = max(self.peak, len(self))


async def test_global_requests_form_no_queue():
    async with session() as (connection, _, channel):
        channel._channel.get_connection()._global_request_queue = queue = Peak()
        for _ in range(500):
            connection._send_global_request(b"tcpip-forward", String(""), UInt32(0))
        await all_heard(connection)
        assert (queue.peak, channel.closed) == (0, False)


async def test_input_that_is_read_slowly_does_not_pile_up():
    async with session() as (connection, process, channel):
        for _ in range(2000):
            process.stdin.write(b"x" * 256)
        for _ in range(150):
            await channel.read()
            await all_heard(connection)
        assert 2000 * 256 - process.channel.get_write_buffer_size() <= 150 * 256 + INPUT_WINDOW


async def test_replies_do_not_pile_up_behind_a_key_exchange_that_is_never_finished():
    async with session() as (connection, _, channel):
        connection._transport.pause_reading()
        connection._send_kexinit()
        connection._kex_complete = True
        with capture_logs() as logs:
            for _ in range(5000):
                connection._send_global_request(b"x", want_reply=True)
            await until(lambda: channel.closed)
        assert [entry["reason"] for entry in logs] == ["not-reading"]


async def test_output_goes_on_after_each_key_exchange_until_there_are_too_many():
    heard = 0
    async with session() as (connection, process, channel):
        with capture_logs() as logs:
            for _ in range(200):
                connection._send_kexinit()
                connection._kexinit_sent = True
                channel.write("x")
                await all_heard(connection)
                if not await process.stdout.read(1):
                    break
                heard += 1
        assert heard >= 29 and "Too many key exchanges" in logs[0]["error"]


async def test_login_attempts_are_limited(tmp_path):
    keys = [new_key() for _ in range(120)]
    (tmp_path / "allowed").write_bytes(keys[-1].export_public_key())
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        assert await who(await connect(listener.port, username="me", client_keys=keys[-50:]))
        with pytest.raises(asyncssh.DisconnectError, match=r"Too many login attempts \(the limit is 100"):
            await connect(listener.port, username="me", client_keys=keys)


async def test_a_password_is_never_normalised_and_a_huge_one_is_refused(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    async with listening() as listener:
        options = {"username": "me", "preferred_auth": "password"}
        connection = await connect(listener.port, password="\u0301" * 5000 + "\u0316" * 5000, **options)
        assert (await who(connection))[0] == "guest" and max(lengths) < 10
        with pytest.raises(asyncssh.DisconnectError, match="message is too long"):
            await connect(listener.port, password="x" * 40_000, **options)


async def test_output_is_not_sent_in_crumbs():
    async with listening() as listener, connect(listener.port) as connection:
        connection.send_packet(
            constants.MSG_CHANNEL_OPEN, String("session"), UInt32(0), UInt32(2**31), UInt32(1)
        )
        with capture_logs() as logs:
            await connection.wait_closed()
            await until(lambda: logs)
        assert "packets are too small" in logs[0]["error"]


async def test_the_line_editor_keeps_no_redrawings_and_gives_way_between_dear_keys():
    async with session(term_type="xterm") as (connection, process, channel):
        keyboard = Keyboard(channel, 1000)
        reading, redraws = asyncio.ensure_future(keyboard.read()), []
        process.stdin.write(b"x" * 1000)
        await process.stdout.readexactly(1000)
        for width in range(80, 90):
            process.change_terminal_size(width, 24)
        await all_heard(connection)
        assert keyboard._editor._outbuf == []
        channel.write = lambda text: redraws.append(text.count("x") / 1000)
        process.stdin.write(b"\x12" * 64 + b"\r")
        assert await reading == b"x" * 1000 + b"\n"
        assert sum(redraws) == 64 and max(redraws) <= KEYS_AT_ONCE


def test_the_connections_of_one_address_share_its_part_of_the_processor(monkeypatch):
    ticks = iter(range(1000))
    monkeypatch.setattr(meter.time, "thread_time", lambda: next(ticks))
    admission = Admission(load_settings(), lambda: 0)
    with (
        admission.place_for(ip_address("2001:db8::1")) as busy,
        admission.place_for(ip_address("2001:db8::2")) as neighbour,
        admission.place_for(ip_address("192.0.2.1")) as stranger,
    ):
        for _ in range(100):
            with busy.running():
                pass
        assert busy.rest > neighbour.rest > stranger.rest == 0


def test_one_address_cannot_fill_the_log():
    admission = Admission(load_settings(), lambda: 0)
    with capture_logs() as logs:
        for address in [*["192.0.2.1"] * 500, "192.0.2.2"]:
            admission.note_refusal("too-fast", ip_address(address))
    assert (len(logs), logs[-1]["address"]) == (61, "192.0.2.2")
