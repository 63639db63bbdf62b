"""Whatever a client sends, only so much of it is kept or worked on."""

import asyncio
import random
import unicodedata
from contextlib import asynccontextmanager, contextmanager, nullcontext
from ipaddress import ip_address

import asyncssh
import pytest
from asyncssh import constants
from asyncssh.packet import Boolean, String, UInt32
from structlog.testing import capture_logs

from dots_server.session import pacing
from dots_server.session.admission import Admission
from dots_server.session.console import Keyboard
from dots_server.settings import load_settings
from dots_server.ssh import wire
from dots_server.ssh.channel import INPUT_WINDOW
from tests.support.clients import connect, new_key
from tests.support.listening import listening, who
from tests.support.waiting import until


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


async def test_only_the_variables_that_the_app_reads_are_kept_and_no_large_one():
    large, small = {f"L{n}": "x" * 30_000 for n in range(20)}, {f"S{n}": "x" for n in range(300)}
    wanted = {"COLORTERM": "truecolor", "NO_COLOR": "1", "STY": "1", "LC_ALL": "C", "LC_CTYPE": "C"}
    async with session(env={**large, **wanted, **small, "LANG": "x" * 30_000}) as (_, _, channel):
        assert channel.environment == wanted
        assert len(channel.ssh_channel.get_environment()) == len(wanted) + 1


@pytest.mark.parametrize(
    "request_",
    [
        (b"pty-req", String("x" * 2000), bytes(16), String("")),
        (b"x11-req", Boolean(False), String("a"), String("00"), UInt32(0)),
        (b"auth-agent-req@openssh.com",),
        (b"env", String("COLORTERM"), String("too late")),
        (b"break", UInt32(1)),
        (b"x" * 100_000,),
    ],
    ids=lambda request: repr(request[0][:8]),
)
async def test_other_requests_fail(request_):
    async with session() as (_, process, channel):
        kind, *content = request_
        for _ in range(20):
            process.channel._send_request(kind, *content)
        assert not await process.channel._make_request(kind, *content)
        assert (channel.closed, channel.term, channel.environment) == (False, None, {})


async def test_a_signal_has_no_effect():
    async with session() as (connection, process, channel):
        process.kill()
        await all_heard(connection)
        assert not channel.ending.done()


@pytest.mark.parametrize("kind", ["global", "channel"])
async def test_requests_that_are_refused_slowly_form_no_endless_queue(kind):
    async with session() as (connection, process, channel):
        with capture_logs() as logs:
            for _ in range(2000):
                if kind == "global":
                    connection._send_global_request(b"tcpip-forward", String(""), UInt32(0))
                else:
                    process.channel._send_request(b"auth-agent-req@openssh.com")
            await until(lambda: channel.closed)
        assert [(entry["event"], entry["reason"]) for entry in logs] == [("refused", "protocol")]


@pytest.mark.slow
@pytest.mark.parametrize("size", [256, INPUT_WINDOW])
async def test_input_that_is_read_slowly_does_not_pile_up_and_none_is_lost(size):
    sent, received = random.Random(1).randbytes(40 * INPUT_WINDOW), b""
    async with session() as (connection, process, channel):
        for start in range(0, len(sent), size):
            process.stdin.write(sent[start : start + size])
        process.stdin.write_eof()
        for _ in range(200):
            received += await channel.read()
            await all_heard(connection)
            assert len(sent) - process.channel.get_write_buffer_size() <= len(received) + 3 * INPUT_WINDOW
        while more := await channel.read(paced=False):
            received += more
        assert received == sent


async def test_a_connection_may_drop_while_its_input_waits():
    async with session() as (connection, process, channel):
        process.stdin.write(b"x" * (INPUT_WINDOW + 100))
        process.stdin.write_eof()
        await until(lambda: not process.channel.get_write_buffer_size())
        await all_heard(connection)
        connection.abort()
        await until(lambda: channel.closed)
        assert await channel.read() == b""


@pytest.mark.slow_variants
@pytest.mark.parametrize("begun_by", ["client", "server"])
async def test_output_does_not_pile_up_behind_a_key_exchange_that_is_never_finished(begun_by):
    async with session() as (connection, _, channel):
        connection._transport.pause_reading()
        with capture_logs() as logs:
            if begun_by == "client":
                connection._send_kexinit()
                await until(lambda: channel.write("x" * 4000) or channel.closed or channel.behind)
                for _ in range(130):
                    channel.write("x" * 4000)
            else:
                channel.ssh_channel.get_connection()._send_kexinit()
                for _ in range(5000):
                    connection._send_global_request(b"x", want_reply=True)
            await until(lambda: channel.closed, seconds=20)
        assert [entry["reason"] for entry in logs] == ["not-reading"]


async def test_output_that_waited_for_a_key_exchange_counts_no_longer_after_it():
    async with session() as (connection, process, channel):
        connection._transport.pause_reading()
        connection._send_kexinit()
        connection._kexinit_sent = True
        await until(lambda: channel.write("x" * 4000) or channel.behind)
        connection._transport.resume_reading()
        await all_heard(connection)
        assert not channel.behind and await process.stdout.read(1) == b"x"


async def test_a_key_exchange_is_charged_to_its_connection(monkeypatch):
    async with session() as (connection, _, channel):
        charged, choose = [], asyncssh.SSHServerConnection._choose_alg
        running, depth = channel.meter.running, []

        @contextmanager
        def watched():
            depth.append(1)
            with running():
                yield
            depth.pop()

        monkeypatch.setattr(channel.meter, "running", watched)
        monkeypatch.setattr(
            asyncssh.SSHServerConnection, "_choose_alg", lambda *a: charged.append(bool(depth)) or choose(*a)
        )
        connection._send_kexinit()
        connection._kexinit_sent = True
        await all_heard(connection)
        assert set(charged) == {True}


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
        with pytest.raises(asyncssh.PermissionDenied, match="Too many authentication failures"):
            await connect(listener.port, username="me", client_keys=keys)


async def test_a_login_that_goes_on_and_on_is_charged_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(pacing.Meter, "running", lambda _: nullcontext())
    charges, keys = [], [new_key() for _ in range(90)]
    monkeypatch.setattr(pacing.Meter, "charge", lambda _, seconds: charges.append(seconds))
    (tmp_path / "allowed").write_bytes(keys[-1].export_public_key())
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        connection = await connect(listener.port, username="me", client_keys=keys[-7:])
        process = await connection.create_process(encoding=None)
        process.stdin.write(bytes(wire.LOGIN_BYTES))
        await all_heard(connection)
        assert charges == []
        await connect(listener.port, username="me", client_keys=keys)
        assert sum(charges) > 4000 * wire.SECONDS_PER_LOGIN_BYTE


async def test_a_password_is_never_normalised_and_a_huge_one_is_refused(monkeypatch):
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text)
    )
    async with listening() as listener:
        options = {"username": "me", "preferred_auth": "password"}
        connection = await connect(listener.port, password="\u0301" * 5000 + "\u0316" * 5000, **options)
        assert (await who(connection))[0] == "guest" and max(lengths) < 10
        with capture_logs() as logs:
            with pytest.raises((asyncssh.DisconnectError, ConnectionError)):
                await connect(listener.port, password="x" * 300_000, **options)
            await until(lambda: logs)
        assert (logs[0]["reason"], logs[0]["error"]) == ("protocol", "ProtocolError")


async def test_output_is_not_sent_in_crumbs():
    async with listening() as listener, connect(listener.port) as connection:
        connection.send_packet(
            constants.MSG_CHANNEL_OPEN, String("session"), UInt32(0), UInt32(2**31), UInt32(1)
        )
        with capture_logs() as logs:
            await connection.wait_closed()
            await until(lambda: logs)
        assert (logs[0]["reason"], logs[0]["error"]) == ("protocol", "ProtocolError")


async def test_keys_that_each_change_a_whole_line_share_an_echo_or_give_way():
    async with session(term_type="xterm") as (_, process, channel):
        keyboard, echoes = Keyboard(channel, 1000), []
        reading = asyncio.ensure_future(keyboard.read())
        process.stdin.write(b"x" * 1000)
        await process.stdout.readexactly(1000)
        channel.write = lambda text: echoes.append((turns, text.count("x")))
        process.stdin.write(b"\x01\x05" * 64 + b"\x12" * 64 + b"\r")
        turns = 0
        while not reading.done():
            turns += 1
            await asyncio.sleep(0)
        assert await reading == b"x" * 1000 + b"\n"
        redraws = [turn for turn, count in echoes if count]
        assert len(redraws) == len(set(redraws)) == 64


def test_the_connections_of_one_address_share_its_part_of_the_processor(monkeypatch):
    ticks = iter(range(1000))
    monkeypatch.setattr(pacing.time, "thread_time", lambda: next(ticks))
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
