"""The private Atom feed, as a real parser reads it."""

from functools import partial
from urllib.parse import urlsplit

import feedparser
import pytest

from dots_tui.accounts.identity import find_player
from dots_tui.accounts.queries import Players
from dots_tui.online.atom import read_atom, token_for
from tests.news.test_news import by_days
from tests.support.admin import admin
from tests.support.clients import TextClient, new_key
from tests.support.roster import with_code
from tests.support.server import ServerProcess
from tests.support.waiting import until
from tests.support.web import MARKUP, visitor

DAY = 86_400


async def parsed(reader, url):
    async with reader.http.get(url) as reply:
        assert (reply.status, reply.content_type) == (200, "application/atom+xml")
        assert "Set-Cookie" not in reply.headers and reply.headers["Cache-Control"] == "no-store"
        feed = feedparser.parse(await reply.read(), response_headers={"content-type": reply.content_type})
    assert (feed.bozo, feed.version) == (False, "atom10") and feed.feed.updated_parsed
    assert all(entry.updated_parsed and entry.title_detail.type == "text/plain" for entry in feed.entries)
    return feed


async def entries(reader, url):
    return {entry.title: entry for entry in (await parsed(reader, url)).entries}


async def test_it_tells_of_a_challenge_a_turn_and_a_result_and_uses_up_no_news(serve, database_url):
    port, visit = await serve()
    key, reader = new_key(), await visit()
    async with await TextClient.open(port, key) as ada:
        await ada.ask("name Ada", type="hello")
        url = (await ada.ask("feed", type="feed"))["url"]
        assert await ada.ask("feed") == {"type": "feed", "url": url}
        await ada.ask("room r 3x3 3d", type="waiting")
        ada.send("quit")
        await ada.ended()
    assert await entries(reader, url) == {}

    async with await TextClient.open(port) as bo:
        await bo.ask(f"name {MARKUP}", type="hello")
        await bo.ask("challenge Ada 2x2 2d", type="waiting")
        await bo.ask("room r", type="state")
        first = await entries(reader, url)
        assert [*first] == [f"Your turn against {MARKUP}", f"{MARKUP} challenges you"]
        turn, challenge = first.values()
        assert (await reader.get(urlsplit(turn.link).path))[0] == 200 and "2×2 · 2 days" in challenge.summary
        await bo.ask("abort", reason="void")
        second = await entries(reader, url)
    assert [*second] == [f"Your game with {MARKUP} is void", challenge.title]
    assert second[challenge.title] == challenge and len({one.id for one in (turn, *second.values())}) == 3

    async with await TextClient.open(port, key) as ada:
        assert [item["code"] for item in (await ada.ask("news"))["items"]] == ["ended"]
        assert (await ada.ask("feed old"))["code"] == "usage"
        new = (await ada.ask("feed new", type="feed"))["url"]
        assert (await reader.get(urlsplit(url).path))[0] == 404
        assert await entries(reader, new) == second
        await ada.ask(f"block {MARKUP}", type="ok")
        assert challenge.title not in await entries(reader, new)
        await ada.ask("delete Ada")
    assert (await reader.get(urlsplit(new).path))[0] == 404


async def test_each_turn_has_one_entry_and_one_reminder_when_a_fifth_is_left(cluster, process, ada, bo):
    ada.web_url = "https://dots.example.org"
    read = partial(read_atom, (await ada.atom_url()).rpartition("/")[2])

    async def titles():
        return {entry.key: entry.title for entry in (await process.database.read(read)).entries}

    async def draw(seat, slot):
        await until(lambda: seat.state.your_turn)
        await seat.play(slot, seat.state.revision)

    theirs, mine = await by_days(ada, bo), await ada.online.seat(1)
    first = await titles()
    cluster.clock.advance(3 * DAY * 0.8 - 1)
    assert await titles() == first and [*first.values()] == ["Your turn against Bo"]
    cluster.clock.advance(2)
    assert [*(await titles()).values()] == ["Reminder: under 14h 24m left against Bo", "Your turn against Bo"]
    cluster.clock.advance(-3 * DAY * 0.8 - 1)

    top, bottom, left, right = mine.state.game.board.box_sides[0]
    await draw(mine, top)
    assert await titles() == {}
    await draw(theirs, bottom)
    second = await titles()
    await draw(mine, left)
    await theirs.ask_takeback()
    await mine.answer_takeback(True)
    await draw(theirs, bottom)
    again = await titles()
    assert len({*first, *second, *again}) == 3

    await draw(mine, mine.state.game.empty_slots[-1])
    await draw(theirs, left)
    before_capture = await titles()
    await draw(mine, right)
    assert await titles() == before_capture != {}


@pytest.mark.slow
async def test_its_address_opens_nothing_else_and_reaches_no_log(tmp_path, sqlite_url):
    async with (
        ServerProcess(tmp_path, database=sqlite_url, web_port=0, metrics_port=0) as server,
        await TextClient.open(server.port) as ada,
        await TextClient.open(server.port) as stranger,
        visitor(server.web_port) as reader,
    ):
        url = (await ada.ask("feed"))["url"]
        path = urlsplit(url).path
        token = path.rpartition("/")[2]
        await parsed(reader, url)
        assert not reader.http.cookie_jar
        for wrong in (path[:-1], f"{path}0", f"{path}/x", f"{path}%00", "/feed/"):
            assert (await reader.get(wrong))[0] == 404
        assert (await reader.get(path, Origin="https://example.org"))[0] == 403
        assert (await reader.post(f"/join/{token}")).status == 404
        assert (await stranger.ask(f"resume {token}"))["code"] == "bad-code"
        assert server.events("refused") and token[:12] not in server.log + (await server.get("/metrics"))[1]


@pytest.mark.slow
async def test_on_a_private_server_it_works_only_for_a_member_who_is_not_banned(
    serve, enrol, connect, database
):
    code, stranger = (await enrol("Ada"))["Ada"], await connect("key")
    port, visit = await serve(members_only=True)
    reader = await visit()
    async with await with_code(port, code) as ada:
        url = (await ada.ask("feed"))["url"]
    assert (await parsed(reader, url)).feed.title == "Dots: news for Ada"
    token = await database.write(partial(token_for, stranger.profile.id, False))
    assert (await reader.get(f"/feed/{token}"))[0] == 404
    await database.write(lambda tx: Players(tx).set_banned(find_player(tx, "Ada").id, True))
    assert (await reader.get(urlsplit(url).path))[0] == 404


async def test_a_restore_does_not_bring_back_an_address_that_was_replaced(
    services, database, database_url, tmp_path
):
    old = await database.write(partial(token_for, services.profile.id, False))
    await admin(database_url, "backup", tmp_path / "backup.db")
    new = await database.write(partial(token_for, services.profile.id, True))
    await admin(database_url, "restore", tmp_path / "backup.db")
    assert await database.read(partial(read_atom, old)) is None
    assert (await database.read(partial(read_atom, new))).owner.name == services.profile.name
