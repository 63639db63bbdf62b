"""The web door is held to the SSH door's limits, and to some of its own."""

import asyncio
import json
from contextlib import suppress

import asyncssh
import pytest
from aiohttp import WSServerHandshakeError
from prometheus_client import REGISTRY
from yarl import URL

from dots_server.web.browser_socket import BURST_FRAMES
from dots_server.web.channel import MAX_FRAME_BYTES
from dots_server.web.door import SOCKETS_PER_PLACE
from tests.support.admin import admin, contents
from tests.support.clients import TextClient, connect
from tests.support.server import ServerProcess
from tests.support.waiting import until
from tests.support.web import visitor


def refusals(reason):
    return REGISTRY.get_sample_value("dots_refusals_total", {"reason": reason}) or 0


async def raw(guest):
    return await asyncio.open_connection("127.0.0.1", URL(guest.url).port)


async def read_to_end(reader):
    with suppress(ConnectionResetError):
        return await reader.read()
    return b""


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null"])
async def test_a_socket_from_another_origin_is_refused(serve, sqlite_url, origin):
    _, visit = await serve()
    with pytest.raises(WSServerHandshakeError, match="403"):
        await (await visit()).socket(origin=origin)
    assert contents(sqlite_url)["player"] == []


async def test_both_doors_fill_an_addresss_places(serve):
    port, visit = await serve(max_per_address=2)
    async with connect(port):
        await (await (await visit()).socket()).sees("Streak")
        assert "Too many connections" in (await (await (await visit()).socket()).ended())["line"]
        with pytest.raises(asyncssh.DisconnectError, match="Too many connections"):
            await connect(port)


async def test_on_a_full_server_whoever_only_waits_gives_way_to_either_door(serve):
    port, visit = await serve(max_connections=1)
    async with await TextClient.open(port) as waiting:
        await waiting.ask("room tea", type="waiting")
        phone = await (await visit()).socket("/room/cake")
        await waiting.ended()
    await phone.tap_on("Skip")
    await phone.sees("Waiting in room")
    async with await TextClient.open(port):
        assert (await phone.ended())["reason"] == "gave-way"
        assert "full" in (await (await (await visit()).socket()).ended())["line"]


@pytest.mark.slow
async def test_pings_do_not_keep_an_idle_browser(serve):
    _, visit = await serve(idle_seconds=1)
    app = await (await visit()).socket()
    with suppress(ConnectionError):
        while "ended" not in app.told:
            await app.socket.send_json(["ping", "1"])
            await asyncio.sleep(0.05)
    assert (await app.ended())["reason"] == "idle" and app.told["pong"] == "1"


async def test_a_browser_that_answers_no_probe_is_dropped(serve):
    _, visit = await serve(keepalive_seconds=0.2)
    assert await (await (await visit()).socket(autoping=False)).ended() is None


@pytest.mark.slow_variants
@pytest.mark.parametrize(("proxies", "client"), [(None, "127.0.0.1"), ("127.0.0.1,10.0.0.0/8", "192.0.2.7")])
async def test_only_a_trusted_proxy_says_who_the_client_is(serve, sqlite_url, proxies, client):
    _, visit = await serve(trusted_proxies=proxies)
    guest = await visit(headers={"X-Forwarded-For": "198.51.100.1, 192.0.2.7, 10.0.0.1"})
    app = await guest.socket()
    (listed,) = await until(lambda: contents(sqlite_url, but=())["presence"])
    assert listed["address"] == client
    await admin(sqlite_url, "ban", "address", client)
    assert (await app.ended())["reason"] == "banned"
    assert (await guest.get("/hall"))[0] == 403


async def test_an_address_gets_only_so_many_pages(serve):
    _, visit = await serve(connections_per_minute=2)
    guest = await visit()
    assert [(await guest.get("/hall"))[0] for _ in range(6)] == [200] * 5 + [429]


async def test_a_request_has_a_size_and_a_deadline(serve):
    _, visit = await serve(login_seconds=0.5)
    guest = await visit()
    assert (await guest.post("/join", data=b"x" * 2000)).status == 413
    head = b"GET /hall HTTP/1.1\r\nHost: a\r\n"
    for request in (head, head + (b"X: " + b"x" * 4000 + b"\r\n") * 20 + b"\r\n"):
        reader, writer = await raw(guest)
        writer.write(request)
        assert await read_to_end(reader) == b""
        writer.close()


@pytest.mark.parametrize("limit", ["max_connections", "max_per_address"])
async def test_requests_that_never_finish_are_bounded(serve, limit):
    _, visit = await serve(login_seconds=600, **{limit: 1})
    guest = await visit()
    stalled = [await raw(guest) for _ in range(SOCKETS_PER_PLACE + 1)]
    assert await read_to_end(stalled[0 if limit == "max_connections" else -1][0]) == b""
    if limit == "max_connections":
        assert (await guest.get("/hall"))[0] == 200
    for _, writer in stalled:
        writer.close()


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        (["{"], "protocol"),
        (["[" * 5000], "protocol"),
        (['["resize", {"width": -1, "height": 1e9}]'], "protocol"),
        (['["focus"]'] * 20 * BURST_FRAMES, "excess"),
        ([json.dumps(["stdin", "\x7f" * 2000], ensure_ascii=False)] * 200, "excess"),
        (["x" * (MAX_FRAME_BYTES + 1)], None),
    ],
    ids=["not JSON", "nested", "no size", "many frames", "much input", "a long frame"],
)
async def test_what_no_browser_sends_ends_that_session_alone(serve, frames, reason):
    _, visit = await serve()
    app, neighbour, before = await (await visit()).socket(), await (await visit()).socket(), refusals(reason)
    await app.sees("Streak")
    with suppress(ConnectionError):
        for frame in frames:
            await app.socket.send_str(frame)
    await app.ended()
    assert refusals(reason) == before + bool(reason)
    await neighbour.tap_on("Profile")
    await neighbour.sees("Sign out")


@pytest.mark.slow
async def test_a_browser_that_stops_reading_misses_frames_and_then_catches_up(serve):
    _, visit = await serve(input_events_per_second=1000)
    app = await (await visit()).socket("/classic")
    await app.sees("turn")
    transport, before = app.socket._conn.transport, REGISTRY.get_sample_value("dots_dropped_frames_total")
    transport.pause_reading()
    await app.socket.send_json(["resize", {"width": 10**6, "height": 10**6}])
    while REGISTRY.get_sample_value("dots_dropped_frames_total") == before:
        app.type("\x0c")
        await asyncio.sleep(0.02)
    app.type("?")
    transport.resume_reading()
    await until(lambda: b"Rules" in app.raw[-200_000:])


@pytest.mark.slow
async def test_no_code_or_cookie_reaches_the_log_and_a_stop_is_announced(tmp_path):
    async with ServerProcess(tmp_path, web_port=0) as server, visitor(server.web_port) as guest:
        async with await TextClient.open(server.port) as other:
            code = other.hello["resume"]
        await guest.get(f"/join/{code}")
        await guest.post(f"/join/{code}", "http://elsewhere.example")
        await guest.post(f"/join/{code}")
        reader, writer = await raw(guest)
        writer.write(f"GET /join/{code} \x00 HTTP/1.1\r\n\r\n".encode())
        assert b" 400 " in await reader.read()
        writer.close()
        app = await guest.socket("/room/hidden-room", protocols=[code])
        await app.sees("Your name")
        assert await server.stop() == 0
        assert (await app.ended())["reason"] == "shutdown"
        assert [event["door"] for event in server.events("session began")] == ["ssh", "web"]
        assert server.events("session ended")[-1]["reason"] == "shutdown"
        assert not any(secret in server.log for secret in (code, "hidden-room", guest.cookie, "traceback"))
