"""Private games through both doors, and what search engines are told."""

from urllib.robotparser import RobotFileParser

import pytest

from dots_tui.accounts.browsers import fingerprint_of
from tests.support.clients import TextClient, new_key
from tests.support.clients import connect as connect_ssh
from tests.support.history import ended_classic
from tests.support.live import draw_lines, meet
from tests.support.playing import first_empty

PAGES = ("/game/{}", "/game/{}.txt", "/game/{}.svg", "/replay/{}", "/watch/{}")


async def pages(reader, game_id):
    replies = [await reader.get(page.format(game_id)) for page in PAGES]
    return [(status, text.replace(f"game {game_id}", "game ID")) for status, text in replies]


@pytest.mark.parametrize("keyed", [True, pytest.param(False, marks=pytest.mark.slow)])
async def test_a_stranger_finds_no_game_until_it_is_shared(serve, keyed):
    port, visit = await serve()
    reader, key = await visit(), new_key() if keyed else None
    async with (
        await TextClient.open(port, key) as ada,
        await TextClient.open(port) as bo,
        connect_ssh(port) as ssh,
    ):
        state = await ada.ask("classic 2x2 friend")
        while state["winner"] is None:
            state = await ada.ask(first_empty(state), type="state")
        assert state["id"] == 1
        nothing = await pages(reader, 2)
        assert await pages(reader, 1) == nothing and {status for status, _ in nothing} == {404}
        assert (
            (await ssh.run("export 1")).stderr == (await ssh.run("export 2")).stderr.replace("2", "1") != ""
        )
        for line in ("watch 1", "share 1", "unshare 1"):
            assert (await bo.ask(line))["code"] == "no-such-game"
        assert (await bo.ask(f"profile {ada.hello['name']}"))["recent"] == []
        as_ada = {"key": key} if keyed else {"username": ada.hello["resume"], "password": ""}
        async with connect_ssh(port, **as_ada) as own:
            file = (await own.run("export 1", check=True)).stdout

        assert (await ada.ask("share 1", type="ok"))["url"].endswith("/game/1")
        assert {status for status, _ in await pages(reader, 1)} == {200}
        assert (await ssh.run("export 1")).stdout == file and (await bo.ask("watch 1"))["id"] == 1
        await ada.ask("unshare", type="ok")
        assert (await reader.get("/game/1"))[0] == 404


async def test_a_browser_opens_its_own_private_game(serve, connect):
    _, visit = await serve()
    owner, stranger = await visit(), await visit()
    for browser in (owner, stranger):
        await browser.profile()
    (record,) = await ended_classic(await connect(fingerprint_of(owner.cookie)), "easy+")
    own = await pages(owner, record.id)
    assert {status for status, _ in own} == {200} and "Only you can see" in own[0][1]
    assert {status for status, _ in await pages(stranger, record.id)} == {404}
    await (await stranger.socket(f"/replay/{record.id}")).sees("There is no game")


async def test_of_pages_with_names_only_the_hall_of_fame_may_be_listed(serve):
    port, visit = await serve()
    crawler, robots = await visit(), RobotFileParser()
    robots.parse((await crawler.get("/robots.txt"))[1].splitlines())
    async with await TextClient.open(port) as red, await TextClient.open(port) as blue:
        await draw_lines(await meet(red, blue, "2x2 none"), (red, blue))
        await red.ask("tournament new cup swiss 3 3x3 5+3", type="tournament")
        named = [*(page.format(1) for page in PAGES), f"/join/{red.hello['resume']}", "/tournament/cup"]
        named += [f"/standings/cup{form}" for form in ("", ".csv", ".json")]
        for path in (*named, "/", "/hall", "/hall?week"):
            async with crawler.http.get(crawler.url + path) as reply:
                assert reply.status == 200 and robots.can_fetch("*", path), path
                assert reply.headers.get("X-Robots-Tag") == ("noindex" if path in named else None), path
