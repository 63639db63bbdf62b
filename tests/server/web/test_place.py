"""Back, Forward, reloads and drops, in Chromium as a touch phone."""

import re

import pytest

from tests.support.browser import PHONE, Tab
from tests.support.clients import TextClient
from tests.support.network import Network
from tests.support.waiting import until

pytestmark = pytest.mark.slow
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
}"""
HOME = "Hall of Fame"


@pytest.fixture
async def network(server):
    async with Network(server.web_port) as relay:
        yield relay


async def at(tab, path, words, without=None):
    def there():
        here = re.sub("^http://[^/]+", "", tab.page.url)
        return here == path and words in tab.text and not (without and without in tab.text)

    await until(there, lambda: f"{tab.page.url}\n{tab.text}")


def back(tab):
    return tab.page.evaluate("history.back()")


def forward(tab):
    return tab.page.evaluate("history.forward()")


async def test_back_and_forward_walk_the_pages_through_a_reload_and_a_restart(server, browser):
    phone = await Tab.open(browser, f"{server.url}/hall", PHONE)
    await phone.page.goto(server.url)
    await phone.tap_on("Start the lessons")
    await phone.tap_on("Safe lines")
    await at(phone, "/lessons/safe", "Hint")
    await back(phone)
    await at(phone, "/lessons", "Learn on the board")
    await back(phone)
    await at(phone, "/", HOME)
    await forward(phone)
    await at(phone, "/lessons", "Learn on the board")
    await forward(phone)
    await at(phone, "/lessons/safe", "Hint")

    await phone.reload()
    await phone.tap_on("Back")
    await at(phone, "/lessons", "Learn on the board")
    await forward(phone)
    await at(phone, "/lessons/safe", "Hint")

    await server.stop()
    await server.start()
    await until(lambda: len(server.events("session began")) == 2)
    await until(lambda: phone.page.evaluate("history.state.depth === 1"))
    await at(phone, "/lessons/safe", "Hint")
    await back(phone)
    await at(phone, "/", HOME)
    await back(phone)
    await phone.page.wait_for_url(f"{server.url}/hall")
    assert not phone.errors


async def test_a_link_keeps_its_address_for_a_reload_while_home_is_put_below_it(server, browser, network):
    phone = await Tab.open(browser, "about:blank", PHONE)
    addresses = set()
    phone.page.on("framenavigated", lambda frame: addresses.add(frame.url))
    await phone.page.goto(link := f"http://127.0.0.1:{network.port}/rush")
    await until(lambda: phone.page.evaluate("history.state.depth"))
    assert addresses == {link}

    network.go_down()
    await phone.says("Reconnecting")
    await back(phone)
    await phone.page.wait_for_url(link.removesuffix("rush"))
    assert not phone.errors


async def test_back_closes_a_card_and_asks_before_it_leaves_a_game(server, browser):
    async with await TextClient.open(server.port) as friend:
        await friend.ask("room tea 3x3 none", type="waiting")
        phone = await Tab.open(browser, f"{server.url}/room/tea", PHONE)
        await at(phone, "/room/tea", "Your name")
        await until(lambda: phone.page.evaluate("history.state.depth"))
        await back(phone)
        await at(phone, "/watch/1", "turn")
        entries = await phone.page.evaluate("history.length")
        await back(phone)
        await at(phone, "/watch/1", "Leave the board?")
        await back(phone)
        await at(phone, "/watch/1", "turn", without="Leave the board?")
        await back(phone)
        await phone.tap_on("Yes, leave")
        await at(phone, "/", HOME)
        assert await phone.page.evaluate("history.length") == entries
        await forward(phone)
        await at(phone, "/watch/1", "turn")
    assert not phone.errors


def seconds_left(tab):
    minutes, seconds = re.search(r"(\d):(\d\d)", tab.text).groups()
    return 60 * int(minutes) + int(seconds)


async def test_a_rush_goes_on_after_a_reload_a_drop_and_a_change_of_network(server, browser, network):
    phone = await Tab.open(browser, f"http://127.0.0.1:{network.port}/rush", PHONE)
    await phone.tap_on("Start")
    await phone.sees("Your move")
    await phone.reload()
    await phone.sees("Your move")

    network.go_down()
    await phone.says("Reconnecting")
    network.down = False
    await phone.page.locator("#notice").wait_for(state="hidden")
    await phone.sees("Your move")

    sockets = phone.sockets
    network.forget()
    await phone.page.evaluate("dispatchEvent(new Event('online'))")
    await until(lambda: phone.sockets > sockets and "Your move" in phone.text)
    left = seconds_left(phone)
    await until(lambda: seconds_left(phone) < left)
    assert len(server.events("session began")) == 1 and not phone.errors


async def test_a_second_tab_with_a_copy_of_the_storage_has_a_session_of_its_own(server, browser):
    phone = await Tab.open(browser, f"{server.url}/rush", PHONE)
    await phone.tap_on("Start")
    await phone.sees("Your move")
    stored = await phone.page.evaluate("sessionStorage.tab")
    await phone.context.add_init_script(f"sessionStorage.tab ??= {stored!r}")
    copy = await Tab.beside(phone.context, phone.page.url, touch=True)
    await copy.sees("Solve all you can")
    await copy.reload()
    await copy.sees("Solve all you can")
    assert phone.sockets == 1 and await phone.page.locator("#notice").is_hidden()
    await phone.page.goto(f"{server.url}/settings")
    await phone.sees("Theme")


async def test_a_hidden_tab_reconnects_and_a_friend_finds_its_room(server, browser, network):
    maker = await Tab.open(browser, f"http://127.0.0.1:{network.port}/room/tea/3x3/5+3", PHONE)
    await maker.tap_on("Skip")
    await maker.sees("Send your friend")
    await maker.page.evaluate(HIDE, True)
    network.go_down()
    await until(lambda: server.events("session kept"))
    friend = await Tab.open(browser, f"{server.url}/room/tea", PHONE)
    await friend.tap_on("Skip")
    await at(friend, "/room/tea/3x3/5+3", "Your friend has stepped away")
    network.down = False
    await at(maker, "/watch/1", "Your turn")
    assert not maker.errors


async def test_lines_on_a_board_and_a_name_half_typed_outlast_a_reload(server, browser):
    phone = await Tab.open(browser, f"{server.url}/practice/easy/3x3", PHONE)
    await phone.sees("Your turn")
    await phone.tap_on("─" * 13)
    await phone.sees("━", "┃")
    await phone.reload()
    await phone.sees("━", "┃")

    await phone.page.goto(f"{server.url}/room/tea")
    await (await phone.field()).fill("Ann")
    await phone.sees("Ann")
    await phone.reload()
    assert await (await phone.field()).input_value() == "Ann"
    assert not phone.errors
