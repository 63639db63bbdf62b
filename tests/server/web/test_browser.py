"""Real Chromium, at a desk and as a phone."""

import json
import re

import pytest

from dots_tui.notation import parse_line
from dots_tui.rules import Board
from tests.support.admin import admin_process
from tests.support.balancer import balanced
from tests.support.browser import DESKTOP, PHONE, Tab, chromium
from tests.support.clients import TextClient, new_key
from tests.support.network import Network
from tests.support.openssh import ssh_in_terminal
from tests.support.playing import best_line, first_empty, game_of, type_line
from tests.support.waiting import until
from tests.support.web import MARKUP


def dots(tab):
    """The columns and the rows of the board's dots."""
    rows = {y: row for y, row in enumerate(tab.screen.display) if re.match(r".*?\d+ +●\S*.*●", row)}
    return [found.start() for found in re.finditer("●", next(iter(rows.values()), ""))], [*rows]


def middle_of(tab, board, name):
    (columns, rows), (x, y) = dots(tab), board.slot_square(parse_line(board, name))
    return [(marks[at // 2] + marks[(at + 1) // 2]) // 2 for marks, at in ((columns, x), (rows, y))]


async def tap_line(tab, board, name):
    await tab.sees("Your turn")
    await tab.tap(*middle_of(tab, board, name))


async def shows_latest_line(tab, state):
    column, row = middle_of(tab, game_of(state).board, state["lines"][-1])
    await until(lambda: tab.screen.buffer[row][column].data in "━┃", lambda: tab.text)


async def lines_drawn(watcher, count):
    while len((state := await watcher.next(type="state"))["lines"]) < count:
        pass
    return state


@pytest.mark.slow
@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_a_whole_game_against_openssh_through_a_reload_and_a_crash(server, browser, tmp_path, device):
    new_key().write_private_key(tmp_path / "id")
    (tmp_path / "id").chmod(0o600)
    board, friend = Board(5, 5), ("-t", "ada@127.0.0.1", "room", "tea")

    async def play(terminal, until_line):
        async with await TextClient.open(server.port) as watcher:
            state = await watcher.ask("watch 1", type="state")
            while len(state["lines"]) < until_line:
                if state["turn"] == 1:
                    await terminal.sees("Your turn")
                    type_line(terminal, first_empty(state))
                else:
                    await tap_line(tab, board, first_empty(state))
                expected = [*state["lines"], first_empty(state)]
                state = await lines_drawn(watcher, len(expected))
                assert state["lines"] == expected
            return state

    async with ssh_in_terminal(server.port, tmp_path, *friend) as terminal:
        await terminal.tap_on("Continue")
        await terminal.sees("Send your friend")
        link = re.search(r"http://\S+", terminal.text)[0]
        tab = await Tab.open(browser, link, device, permissions=["clipboard-read", "clipboard-write"])
        await tab.tap_on("Skip")
        await tab.sees("Red's turn")
        await play(terminal, 5)
        await tab.reload()
        await play(terminal, 9)
        await server.kill()
    await tab.says("Reconnecting")
    await server.start()
    await until(lambda: tab.sockets > 2 and "disconnected" in tab.text, lambda: tab.text)
    async with ssh_in_terminal(server.port, tmp_path, *friend) as terminal:
        state = await play(terminal, board.slot_count)
        await terminal.sees("Rematch")
    await tab.sees("You win" if state["winner"] == 2 else "You lose")
    await tab.tap_on("Share")
    await tab.sees("Copied")
    await tab.page.wait_for_function("navigator.clipboard.readText()")
    assert await tab.page.evaluate("navigator.clipboard.readText()") == f"{server.url}/game/1"
    assert not tab.errors and all(request.url.startswith(server.url) for request in tab.requests)


async def test_a_score_is_saved_by_taps_and_its_name_stays_text_on_every_page(server, browser, engine):
    async with await TextClient.open(server.port, new_key()) as alongside:
        link = f"{server.url}/join/{(await alongside.ask('link'))['code']}"
        phone = await Tab.open(browser, link, PHONE)
        await phone.page.get_by_role("button", name="Sign in").tap()
        await phone.tap_on("Streak")
        await phone.tap_on("Start")
        assert "/join" not in phone.page.url
        assert {(await one.all_headers()).get("referer", "") for one in phone.requests} <= {
            "",
            f"{server.url}/",
        }
        await phone.sees("Your turn")
        state = await alongside.ask("streak", type="state")
        while state["winner"] is None:
            if state["turn"] == 2:
                await shows_latest_line(phone, state)
                await tap_line(phone, game_of(state).board, await best_line(engine, state))
            state = await alongside.next(type="state")
        await phone.sees("Save score")
        assert not await phone.keyboard_is_up()
        await phone.tap_on("Save score")
        await phone.field()
        await phone.page.keyboard.insert_text(MARKUP)
        await phone.sees(MARKUP)
        await phone.tap_on(" Save ")
        await phone.sees("You are #1")
        await phone.page.locator("textarea[inputmode=none]:focus").wait_for(state="attached")
        code = (await alongside.ask("link"))["code"]

    for path in ("/hall", f"/game/{state['id']}", f"/join/{code}", f"/game/{state['id']}.svg"):
        await phone.page.goto(server.url + path)
        assert MARKUP in await phone.page.evaluate("document.documentElement.textContent")
        assert await phone.page.locator("b, body script").count() == 0
        if not path.endswith(".svg"):
            assert (
                await phone.page.evaluate("document.documentElement.scrollWidth")
                == PHONE["viewport"]["width"]
            )
        if path == "/hall":
            assert await phone.page.get_by_role("rowheader").inner_text() == MARKUP
            assert MARKUP in await phone.page.locator("[property='og:description']").get_attribute("content")
    await phone.page.goto(f"{server.url}/game/{state['id']}")
    await phone.page.get_by_role("link", name="Watch the replay").tap()
    await phone.sees("Replay")
    assert not phone.errors


@pytest.mark.slow
async def test_a_phone_is_filled_either_way_up_and_wakes_where_it_was(server, browser, closing):
    network = await closing.enter_async_context(Network(server.web_port))
    phone = await Tab.open(browser, f"http://127.0.0.1:{network.port}", PHONE)
    await phone.tap_on("Classic")
    await phone.sees("Your turn")
    columns, _ = dots(phone)
    assert (await phone.pixel(columns[-1], 0))[0] - (await phone.pixel(columns[0], 0))[0] > 0.8 * 390
    await phone.page.set_viewport_size({"width": 750, "height": 342})
    await phone.sees("Back")
    await tap_line(phone, Board(5, 5), "b1")
    await phone.sees("━")

    network.forget()
    await phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))")
    await until(
        lambda: phone.sockets == 2 and "Medium" in phone.text and "━" in phone.text, lambda: phone.text
    )

    assert "Quit" not in phone.text
    await phone.page.keyboard.press("ArrowLeft")
    await phone.tap_on("Quit")
    await phone.says("Thanks for playing")
    await phone.page.get_by_role("button", name="Play").tap()
    await until(lambda: phone.sockets == 3 and "Your turn" in phone.text)
    assert not phone.errors


@pytest.mark.slow
async def test_a_desktop_without_webgl_plays_and_keeps_its_shortcuts(server):
    async with chromium("--disable-3d-apis") as plain:
        tab = await Tab.open(
            plain, f"{server.url}/room/tea", permissions=["clipboard-read", "clipboard-write"]
        )
        await tab.sees("Your name")
        await tab.page.evaluate("navigator.clipboard.writeText('José')")
        for key in ("Control+c", "Control+v"):
            await tab.page.keyboard.press(key)
        await tab.sees("José")
        await tab.page.keyboard.press("Enter")
        await tab.sees("Waiting in room tea")
        assert await tab.page.locator(".xterm-text-layer").is_visible()


@pytest.mark.slow
async def test_a_swipe_scrolls(server, browser):
    phone = await Tab.open(browser, server.url, PHONE | {"viewport": {"width": 390, "height": 300}})
    await phone.tap_on("Help")
    await phone.sees("The game")
    finger = await phone.context.new_cdp_session(phone.page)
    for kind, y in (("touchStart", 220), ("touchMove", 170), ("touchMove", 120), ("touchMove", 70)):
        await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    await until(lambda: "Help" in phone.text and "The game" not in phone.text, lambda: phone.text)


@pytest.mark.slow
async def test_https_behind_haproxy_outlives_a_process(tmp_path, postgres, browser):
    database = postgres.new_database()
    async with balanced(tmp_path, database, web=True) as cluster, await TextClient.open(cluster.port) as host:
        await host.ask("room hidden-room 2x2 none", type="waiting")
        code = host.hello["resume"]
        lie = {"X-Forwarded-For": "192.0.2.7"}
        link = f"{cluster.url}/room/hidden-room"
        tab = await Tab.open(browser, link, ignore_https_errors=True, extra_http_headers=lie)
        await tab.tap_on("Skip")
        await host.next(type="state")
        await host.ask("b1", type="state")
        await tab.sees("Your turn")
        cookie = await tab.cookie()
        assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")
        who = json.loads((await admin_process(tmp_path, "who", "--json", f"--database={database}"))[1])
        assert [one["address"] for one in who] == ["127.0.0.1"] * 2

        await next(one for one in cluster.servers if '"door": "web"' in one.log).kill()
        await until(lambda: tab.sockets > 1 and "Your turn" in tab.text)
        async with await TextClient.open(cluster.port) as again:
            await again.ask(f"resume {code}")
            await again.ask("online", type="state")
            await tap_line(tab, Board(2, 2), "d1")
            assert (await lines_drawn(again, 2))["lines"] == ["b1", "d1"]
        log = cluster.log.read_text()
        assert " 200 " in log and "hidden-room" not in log


@pytest.mark.slow
async def test_a_typed_code_signs_in_without_entering_the_history(server, browser):
    async with await TextClient.open(server.port) as guest:
        code, name = guest.hello["resume"], guest.hello["name"]
    tab = await Tab.open(browser, f"{server.url}/join", DESKTOP)
    await tab.page.get_by_label("Resume code or link code").fill(code)
    for button in ("Continue", "Sign in"):
        await tab.page.get_by_role("button", name=button).click()
    await tab.sees(name)
    assert not any(code in request.url for request in tab.requests)
