"""`export all` through both doors."""

import asyncio
import json
from functools import partial

import aiohttp
import pytest

from dots_tui import belongings
from dots_tui.accounts.identity import find_player
from dots_tui.rules import Board
from tests.support.admin import admin
from tests.support.browser import PHONE, Tab, chromium
from tests.support.clients import TextClient, connect, new_key
from tests.support.history import many_games
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import visitor


@pytest.fixture
async def served(tmp_path, sqlite_url, request):
    options = {"web_port": 0, "output_buffer_kb": 128, **getattr(request, "param", {})}
    async with settings_here(tmp_path, database=sqlite_url, **options) as settings:
        yield settings


@pytest.fixture
def give_games(database):
    def add(name, count, tx):
        many_games(tx, find_player(tx, name).id, count, Board(9, 9))

    async def give(name, count):
        for done in range(0, count, 100):  # The server must get its turn at the database.
            await database.write(partial(add, name, min(100, count - done)))

    return give


async def ada_with_a_key(port):
    async with await TextClient.open(port, key := new_key()) as client:
        await client.ask("name Ada", type="hello")
    return key


async def test_over_ssh_each_gets_their_own(served, give_games):
    key = await ada_with_a_key(served.port)
    await give_games("Ada", 2)
    async with connect(served.port, key) as ada, connect(served.port) as guest:
        files = [(await ada.run(f"export {which}", check=True)).stdout for which in ("2", "1", "ALL")]
        assert files[2] == f"{files[0]}\n{files[1]}"
        data = json.loads((await ada.run("export all --json", check=True)).stdout)
        assert (data["profile"]["name"], len(data["games"])) == ("Ada", 2)
        assert (await guest.run("export all", check=True)).stdout == ""
        assert (await ada.run("export 1 --json")).exit_status == 2


@pytest.mark.slow
@pytest.mark.parametrize("served", [{"login_seconds": 2}], indirect=True)
@pytest.mark.parametrize("count", [60, 500], ids=["all is written", "the server has to wait"])
async def test_a_reader_who_pauses_loses_nothing(served, give_games, count):
    """As in `ssh HOST export all | less`."""
    key = await ada_with_a_key(served.port)
    await give_games("Ada", count)
    async with connect(served.port, key) as ada:
        process = await ada.create_process("export all", window=4096)
        await process.stdout.readline()
        async with connect(served.port) as silent:  # The server lets one with no session go meanwhile.
            await silent.wait_closed()
        async with connect(served.port) as silent:
            await silent.wait_closed()
        assert (await process.stdout.read()).count("\n\nID: ") == count - 1
        assert (await process.wait()).exit_status == 0
        await ada.wait_closed()


async def test_a_download_is_for_the_cookies_profile_alone(served, sqlite_url, give_games):
    async with visitor(served.web_port) as browser, visitor(served.web_port) as stranger:
        await (await browser.profile()).rename("Ada")
        await give_games("Ada", 2)
        async with browser.http.get(f"{browser.url}/export/data.json") as reply:
            assert reply.content_disposition.filename == "dots-data.json"
            assert reply.headers["Cache-Control"] == "no-store"
            assert len((await reply.json())["games"]) == 2
        assert (await browser.get("/export/games.txt"))[1].count("ID: ") == 2
        assert (await browser.get("/export/games.txt", Origin="http://elsewhere.example"))[0] == 403
        assert (await stranger.get("/export/data.json"))[0] == 403
        await admin(sqlite_url, "ban", "player", "Ada")
        assert (await browser.get("/export/data.json"))[0] == 403


@pytest.mark.slow
async def test_a_download_that_is_cut_short_does_not_look_whole(served, database, give_games):
    async with visitor(served.web_port) as browser:
        await (await browser.profile()).rename("Ada")
        await give_games("Ada", 2000)
        async with browser.http.get(f"{browser.url}/export/games.txt") as reply:
            await database.write(lambda tx: belongings.delete_by_host(tx, "Ada"))
            with pytest.raises(aiohttp.ClientPayloadError):
                await reply.read()


@pytest.mark.slow
@pytest.mark.parametrize("served", [{"login_seconds": 2}], indirect=True)
async def test_a_download_may_take_longer_than_a_page(served, give_games):
    async with visitor(served.web_port) as browser:
        await (await browser.profile()).rename("Ada")
        await give_games("Ada", 3000)
        assert (await browser.get("/export/games.txt"))[1].count("ID: ") == 3000


@pytest.mark.slow
async def test_profile_downloads_on_a_phone_and_stays_connected(served):
    async with chromium() as browser:
        tab = await Tab.open(browser, f"http://127.0.0.1:{served.web_port}/profile", PHONE)
        await tab.sees("Change")
        await tab.page.keyboard.press("x")
        async with tab.page.expect_download() as download:
            await tab.tap_on("Download everything")
        saved = await (await download.value).path()
        assert json.loads(await asyncio.to_thread(saved.read_text))["profile"]["guest"]
        await tab.page.keyboard.press("Escape")
        await until(lambda: "Download" not in tab.text)
        assert (tab.sockets, tab.errors) == (1, [])
