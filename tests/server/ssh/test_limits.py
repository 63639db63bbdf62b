import asyncio
import socket
import time
from contextlib import suppress
from ipaddress import ip_network
from types import SimpleNamespace

import asyncssh
import pytest
from proxyprotocol.result import ProxyResultIPv4, ProxyResultLocal
from proxyprotocol.v2 import ProxyProtocolV2

from dots_server.session.admission import plain_address
from dots_tui.accounts.bans import FOR_GOOD
from dots_tui.online import limits
from tests.support.clients import connect, new_key
from tests.support.listening import listening, who
from tests.support.waiting import until


def proxied(port, header):
    sock = socket.create_connection(("127.0.0.1", port))
    sock.sendall(header)
    return connect(port, sock=sock)


def header_from(address):
    family, target = ("TCP6", "::1") if ":" in address else ("TCP4", "127.0.0.1")
    return f"PROXY {family} {address} {target} 50000 22\r\n".encode()


async def gets_in(port):
    """A closed connection's place is free a moment later."""

    async def attempt():
        with suppress(asyncssh.DisconnectError):
            return await connect(port)

    return await until(attempt)


@pytest.mark.parametrize(
    ("option", "message"), [("max_connections", "server is full"), ("max_per_address", "from your address")]
)
async def test_a_cap_explains_itself_and_frees_its_places(option, message):
    async with listening(**{option: 2}) as listener:
        first, _second = await connect(listener.port), await connect(listener.port)
        with pytest.raises(asyncssh.DisconnectError, match=rf"{message} \(the limit is 2"):
            await connect(listener.port)
        first.abort()
        assert await who(await gets_in(listener.port)) == ("guest", "127.0.0.1")


async def test_the_rate_counts_connections_and_further_sessions():
    async with listening(connections_per_minute=2, max_channels=9) as listener:
        connection = await connect(listener.port)
        await who(connection), await who(connection)
        with pytest.raises(asyncssh.ChannelOpenError, match="too often"):
            await who(connection)
        with pytest.raises(asyncssh.DisconnectError, match="too often"):
            await connect(listener.port)


async def test_the_rate_passes_in_a_minute_whatever_the_wall_clock_says(monkeypatch):
    async with listening(connections_per_minute=1) as listener:
        (await connect(listener.port)).abort()
        with pytest.raises(asyncssh.DisconnectError, match="too often"):
            await connect(listener.port)
        monkeypatch.setattr(time, "time", lambda: 0.0)
        monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 60))
        (await connect(listener.port)).abort()


async def test_a_class_may_log_in_at_the_same_moment_each_with_an_agent_full_of_keys(tmp_path):
    class Waiting(asyncssh.SSHClient):
        async def public_key_auth_requested(self):
            await all_connected.wait()
            return [*spare, own]

    own, *spare = (new_key() for _ in range(8))
    own.write_public_key(tmp_path / "allowed")
    all_connected = asyncio.Barrier(40)
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        options = {
            "username": "me",
            "client_keys": None,
            "client_factory": Waiting,
            "preferred_auth": "publickey",
        }
        pupils = await asyncio.gather(*(connect(listener.port, **options) for _ in range(40)))
        assert {(await who(pupil))[0] for pupil in pupils} == {own.get_fingerprint()}


async def test_a_host_may_allow_many_channels():
    async with listening(max_channels=12) as listener, connect(listener.port) as connection:
        assert [(await who(connection))[0] for _ in range(12)] == ["guest"] * 12


async def test_channels_are_capped():
    async with listening() as listener, connect(listener.port) as connection:
        await who(connection), await who(connection)
        with pytest.raises(asyncssh.ChannelOpenError, match=r"Too many sessions .*limit is 2"):
            await who(connection)


async def test_a_client_that_never_logs_in_is_told_and_dropped():
    async with listening(login_seconds=0.2) as listener:
        reader, writer = await asyncio.open_connection("127.0.0.1", listener.port)
        assert b"within 0.2 seconds" in await reader.read()
        writer.close()


@pytest.mark.slow
async def test_a_connection_without_a_session_is_dropped_and_one_with_a_session_is_not():
    async with listening(login_seconds=2) as listener:
        playing = await connect(listener.port)
        await who(playing)
        await asyncio.wait_for((await connect(listener.port)).wait_closed(), 60)
        assert not playing.is_closed()


async def test_a_client_that_has_gone_silent_is_reaped():
    async def serve(channel, _caller):
        endings.append(await channel.ending)

    endings = []
    async with listening(serve, keepalive_seconds=0.2) as listener, connect(listener.port) as connection:
        await connection.create_process()
        connection._transport.pause_reading()
        await until(lambda: endings)
        assert endings[0].reason == "dropped"


@pytest.mark.parametrize("window", [1024, 2**31], ids=["in the channel", "in the transport"])
async def test_unread_output_is_bounded(window):
    async def serve(channel, _caller):
        await channel.read()
        while not channel.closed:
            channel.write("x" * 16_384)
            peaks.append(channel.unsent + channel._wire.unsent)
            await asyncio.sleep(0)

    peaks = []
    async with listening(serve) as listener, connect(listener.port) as connection:
        process = await connection.create_process(window=window)
        connection._transport.pause_reading()
        process.stdin.write("go")
        await until(lambda: not listener.places._occupants)
        assert 400_000 < max(peaks) < (512 + 64) * 1024


async def test_a_flood_of_packets_is_read_a_little_at_a_time():
    async def serve(channel, _caller):
        channel.resizes.add(sizes.append)
        channel.write("ready")
        await channel.ending

    sizes, per_turn = [], []
    async with listening(serve) as listener, connect(listener.port) as connection:
        process = await connection.create_process(term_type="xterm")
        await process.stdout.read(5)
        for _ in range(1000):
            process.change_terminal_size(90, 30)
        while len(sizes) < 1000:
            before = len(sizes)
            await asyncio.sleep(0)
            per_turn.append(len(sizes) - before)
        assert max(per_turn) < 100


async def test_a_ban_ends_sessions_and_refuses_new_ones_until_it_is_lifted():
    async with listening() as listener, connect(listener.port) as connection:
        process = await connection.create_process()
        await process.stdout.read(5)
        listener.places.set_bans({ip_network("127.0.0.0/8"): FOR_GOOD})
        assert "address is banned" in await process.stderr.read()
        with pytest.raises(asyncssh.DisconnectError, match="address is banned"):
            await connect(listener.port, new_key())
        listener.places.set_bans({ip_network("2001:db8::/32"): FOR_GOOD})
        assert await who(await connect(listener.port))


V2 = ProxyProtocolV2().pack(
    ProxyResultIPv4((plain_address("192.0.2.7"), 5), (plain_address("127.0.0.1"), 22))
)


@pytest.mark.parametrize(
    ("header", "address"),
    [
        (header_from("192.0.2.7"), "192.0.2.7"),
        (header_from("2001:db8::7"), "2001:db8::7"),
        (header_from("::ffff:192.0.2.7"), "192.0.2.7"),
        (V2, "192.0.2.7"),
    ],
)
async def test_a_trusted_proxy_says_whom_a_connection_is_from(header, address):
    async with listening(trusted_proxies="10.0.0.0/8, 127.0.0.1") as listener:
        assert await who(await proxied(listener.port, header)) == ("guest", address)


async def test_a_header_from_anyone_else_is_not_believed():
    async with listening(trusted_proxies="10.0.0.0/8") as listener:
        with pytest.raises((asyncssh.DisconnectError, ConnectionError)):
            await proxied(listener.port, header_from("192.0.2.7"))


@pytest.mark.parametrize(
    "header", [b"", b"PROXY TCP4 nonsense\r\n", b"PROXY " + b"x" * 200, V2[:12] + b"\xff" * 4]
)
async def test_a_trusted_proxy_must_send_a_proper_header(header):
    async with listening(trusted_proxies="127.0.0.1") as listener:
        with pytest.raises(asyncssh.DisconnectError, match="PROXY header"):
            await proxied(listener.port, header)


async def test_limits_apply_to_the_client_and_not_to_the_proxy():
    async with listening(trusted_proxies="127.0.0.1", max_per_address=1) as listener:
        for address in ("192.0.2.1", "192.0.2.2", "2001:db8:0:1::1", "2001:db8:0:2::1"):
            await proxied(listener.port, header_from(address))
        for address in ("192.0.2.1", "2001:db8:0:1::2"):
            with pytest.raises(asyncssh.DisconnectError, match="from your address"):
                await proxied(listener.port, header_from(address))


async def test_a_proxys_health_checks_use_up_no_limit():
    async with listening(trusted_proxies="127.0.0.1", connections_per_minute=1) as listener:
        for _ in range(3):
            reader, writer = await asyncio.open_connection("127.0.0.1", listener.port)
            writer.write(ProxyProtocolV2().pack(ProxyResultLocal()))
            assert await reader.readline() == b"SSH-2.0-Dots\r\n"
            writer.close()
        assert await who(await proxied(listener.port, header_from("127.0.0.1")))


async def test_no_filler_packets_are_sent_and_no_cipher_that_needs_them_is_offered():
    async with listening() as listener:
        with pytest.raises(asyncssh.KeyExchangeFailed):
            await connect(listener.port, encryption_algs=["aes128-cbc", "aes256-cbc"])
        async with connect(listener.port) as connection:
            kinds = []
            connection.log_received_packet = lambda kind, *_: kinds.append(kind)
            await who(connection)
            assert asyncssh.constants.MSG_CHANNEL_OPEN_CONFIRMATION in kinds
            assert asyncssh.constants.MSG_IGNORE not in kinds
