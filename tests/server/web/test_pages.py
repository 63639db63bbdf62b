"""What can be fetched without a session."""

import re
from xml.etree import ElementTree

import aiohttp
import pytest
import segno

from dots_server.settings import load_settings
from dots_server.web.rendering import FILES
from dots_tui.solo.keyboard import initials, seats_text
from tests.support.admin import contents
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.clients import connect as connect_ssh
from tests.support.live import draw_lines, meet
from tests.support.play import refused, win_match
from tests.support.waiting import until
from tests.support.web import MARKUP


async def test_a_game_has_pages_once_it_has_ended(serve):
    port, visit = await serve()
    reader, paths = await visit(), ("/game/1", "/game/1.txt", "/game/1.svg")
    async with await TextClient.open(port) as red, await TextClient.open(port) as blue:
        await red.ask(f"name {MARKUP}")
        state = await draw_lines(await meet(red, blue, "2x3 none"), (red, blue), 5)
        assert [(await reader.get(path))[0] for path in paths] == [404] * 3
        state = await draw_lines(state, (red, blue))
    page, file, picture = [(await reader.get(path))[1] for path in paths]
    async with connect_ssh(port) as ssh:
        assert file == (await ssh.run("export 1")).stdout
    svg = ElementTree.fromstring(picture)
    assert MARKUP in svg.findtext("{*}title")
    letters = [text.text for text in svg.findall(".//{*}text")]
    assert [letters.count("R"), letters.count("B")] == state["score"]
    assert sum(path.get("d").count("M") for path in svg.findall("{*}path")[1:3]) == len(state["lines"])
    assert "<script" not in page and "<b>" not in page and 'href="/replay/1"' in page
    await (await reader.socket("/replay/1")).sees("Replay")


async def test_the_hall_is_the_same_as_over_ssh(serve, connect, engine):
    seat = await (await connect("key")).streak()
    await win_match(seat, engine)
    await seat.save("José")
    port, visit = await serve()
    reader = await visit()
    async with connect_ssh(port) as ssh:
        assert (await reader.get("/hall.json"))[1] == (await ssh.run("hall --json")).stdout
    for path in ("/hall", "/hall?week"):
        assert re.search('og:description" content=".*José leads with 1', (await reader.get(path))[1])


async def test_fetching_makes_no_player_takes_no_seat_and_spends_no_code(serve, sqlite_url):
    port, visit = await serve()
    crawler = await visit()
    async with await TextClient.open(port) as host:
        await host.ask("room tea", type="waiting")
        codes = host.hello["resume"], (await host.ask("link"))["code"]
        before = contents(sqlite_url, but=("node",))
        paths = ["/", "/streak", "/classic", "/puzzle", "/room/tea", "/hall", "/hall.json"]
        for path in (*paths, *(f"/join/{code}" for code in codes)):
            for method in ("GET", "HEAD"):
                async with crawler.http.request(method, crawler.url + path) as reply:
                    assert reply.status == 200 and reply.headers["Referrer-Policy"] == "no-referrer"
                    assert (
                        "default-src 'none'; script-src 'self';" in reply.headers["Content-Security-Policy"]
                    )
        assert (await crawler.get("/socket/room/tea"))[0] == 400
        assert contents(sqlite_url, but=("node",)) == before and crawler.cookie is None


async def test_a_rooms_terms_are_in_the_path_that_a_reload_opens(serve):
    _, visit = await serve()
    app = await (await visit()).socket("/room/TEA/3x3/5+3")
    await app.tap_on("Skip")
    await app.sees("3×3 · 5+3")
    await until(lambda: app.told.get("path") == "/room/tea/3x3/5+3", lambda: app.told)


@pytest.mark.slow
async def test_a_browser_gets_its_room_back_from_a_connection_that_is_not_yet_missed(serve, sqlite_url):
    port, visit = await serve()
    phone = await visit()
    asleep = await phone.socket("/room/tea/3x3/5+3")
    await asleep.tap_on("Skip")
    await asleep.sees("Waiting in room")
    awake = await phone.socket("/room/tea")
    await awake.sees("3×3 · 5+3")
    await asleep.socket.close()
    await until(lambda: len(contents(sqlite_url, but=())["presence"]) == 1)
    async with await TextClient.open(port) as friend:
        await friend.ask("room tea", type="state")
        await until(lambda: awake.told.get("path") == "/watch/1")


async def test_wrong_paths_are_told_so(serve):
    _, visit = await serve()
    reader = await visit()
    wrong = [
        "/game/x",
        "/game/" + "9" * 30,
        "/watch/-1",
        "/room/%3Cb%3E",
        "/join/%00%ff",
        "/static/..%2Fsite.py",
    ]
    for path in (*wrong, "/room/a/0x0/none", "/nothing"):
        status, page = await reader.get(path)
        assert status == 404 and "<b>" not in page, path
    assert (await reader.get("/", Host='a"><b>'))[0] == 400


async def test_static_files_are_packed_kept_and_guarded(serve):
    _, visit = await serve()
    reader = await visit()
    [path] = re.findall(r"/static/\w+/textual\.js", (await reader.get("/"))[1])
    async with aiohttp.ClientSession(reader.url) as client:

        async def get(path, **headers):
            async with client.get(path, headers=headers) as reply:
                return reply.status, reply.headers, await reply.read()

        status, headers, script = await get(path, **{"Accept-Encoding": "gzip"})
        assert (status, script) == (200, FILES["textual.js"].read_bytes())
        assert headers["Content-Type"].endswith("/javascript") and headers["Content-Encoding"] == "gzip"
        assert headers["Cache-Control"] == "max-age=31536000"
        assert (headers["X-Content-Type-Options"], headers["Connection"]) == ("nosniff", "close")
        assert (await get(path, **{"Accept-Encoding": "identity"}))[2] == script
        assert (await get(path, **{"If-None-Match": headers["ETag"]}))[0] == 304
        async with client.head(path) as reply:
            assert reply.content_length == len(script)
        status, headers, part = await get(path, Range="bytes=10-19")
        assert (status, part) == (206, script[10:20]) and "Content-Encoding" not in headers
        status, headers, _ = await get("/robots.txt")
        assert (status, headers["Cache-Control"]) == (200, "max-age=86400")


async def test_a_large_file_counts_as_several_requests(serve):
    _, visit = await serve(connections_per_minute=1)
    reader = await visit()
    paths = ["/static/textual.js", "/static/dots.css", "/static/textual.js"]
    assert [(await reader.get(path))[0] for path in paths] == [200, 200, 429]


def modules_on(screen, size):
    """From the first white cell on, with 1 for dark."""
    cells = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    top, left = next(
        (y, x) for y, row in enumerate(cells) for x, cell in enumerate(row) if cell.bg == "ffffff"
    )
    rows = [row[left : left + size] for row in cells[top:]]
    return [[int(cell.data == half or cell.bg != "ffffff") for cell in row] for row in rows for half in "▀▄"][
        :size
    ]


@pytest.mark.slow_variants
@pytest.mark.parametrize("public_url", [None, "https://Dots.example.org:443/"])
async def test_a_waiting_room_shows_the_link_its_qr_code_and_the_command(serve, public_url):
    port, visit = await serve(public_url=public_url)
    link = f"{'https://dots.example.org' if public_url else (await visit()).url}/room/tea"
    async with await Terminal.open(port, "room tea", new_key()) as host:
        await host.tap_on("Skip")
        for text in (link, f"ssh -t -p {port} 127.0.0.1 room tea", "▀▀▀▀▀ "):
            await host.sees(text)
        modules = [[*row] for row in segno.make_qr(link, error="l", mask=0).matrix_iter(border=2)]
        assert modules_on(host.screen, len(modules)) == modules
        host.resize(44, 20)
        await host.sees(" ‹  ")
        await host.sees(link)
        assert "▀" not in host.text


@pytest.mark.parametrize(
    "url", ["dots.example.org", "ftp://a", "https://a/dots", "https://a:99999", "http://"]
)
def test_a_public_url_is_a_site_and_no_more(url):
    with refused("bad-option"):
        load_settings(public_url=url)


async def test_a_shared_game_of_four_has_everyone_on_its_pages(serve):
    port, visit = await serve()
    reader = await visit()
    async with await TextClient.open(port) as host:
        await host.ask(f"classic 2x2 friends {seats_text(['Ann', 'Abe', MARKUP, '李雷'])}")
        for line in "b1 a2 b3 c2 d1 e2 b5 d3 a4 c4 d5 e4".split():  # noqa: SIM905
            state = await host.ask(line)
        await host.ask("share")
    page, file, picture = [(await reader.get(f"/game/1{end}"))[1] for end in ("", ".txt", ".svg")]
    svg = ElementTree.fromstring(picture)
    letters = [text.text for text in svg.findall(".//{*}text")]
    assert [*map(letters.count, initials(tuple(state["players"])))] == state["score"]
    assert all(path.get("d") for path in svg.findall("{*}path")[1:5])
    assert f"{MARKUP} (Green) has" in svg.findtext("{*}title") and "Player 4: 李雷\n" in file
    assert "Ann vs Abe vs" in page and '<div class="purple">' in page and "<b>" not in page
    for path in ("/review/1", "/review/1/3", "/watch/1"):
        await (await reader.socket(path)).sees("Line 0 of 12")
