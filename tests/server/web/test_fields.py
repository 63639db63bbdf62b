"""Text goes through a real field of the browser's."""

import pytest
from playwright.async_api import expect

from dots_tui.notation import line_name
from dots_tui.rules import Board
from dots_tui.ui.terminal.reader import MAX_PASTE
from tests.support.browser import DESKTOP, PHONE, Tab
from tests.support.clients import TextClient
from tests.support.games import random_game
from tests.support.waiting import PATIENCE, until

CLIPBOARD = ["clipboard-read", "clipboard-write"]


async def compose(tab, *stages):
    """As Android's keyboard types: the whole word again with each letter."""
    keyboard = await tab.context.new_cdp_session(tab.page)
    for text in stages:
        await keyboard.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        )


async def naming(server, browser, device=PHONE):
    """A tab in Profile, at the card that has its name filled in."""
    tab = await Tab.open(browser, server.url, device)
    await tab.tap_on("Profile")
    await tab.tap_on("Change")
    return tab, await tab.field()


async def is_named(tab, name):
    await until(lambda: "Your name" not in tab.text and f" {name} " in tab.text, lambda: tab.text)
    assert not tab.errors


async def paste(tab, text):
    await tab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    await tab.page.keyboard.press("Control+v")


async def test_a_corrected_word_and_an_unfinished_one_are_saved_as_they_are_seen(server, browser):
    phone, field = await naming(server, browser)
    await field.tap()
    await compose(phone, "J", "Jh", "Jho", "Jhon")
    await phone.page.keyboard.insert_text("John ")
    await compose(phone, "D", "Do")
    assert await field.input_value() == "John Do"
    await phone.tap_on("Rename")
    await is_named(phone, "John Do")
    assert not await phone.keyboard_is_up()


@pytest.mark.slow
@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
async def test_typing_goes_on_after_a_refusal(server, browser, device):
    tab, field = await naming(server, browser, device)
    await field.fill("admin")
    await tab.tap_on("Rename")
    await tab.sees("confusing")
    await tab.field()
    await tab.page.keyboard.type("a")
    await tab.page.keyboard.press("Enter")
    await is_named(tab, "admina")


@pytest.mark.slow
async def test_the_field_stays_over_the_apps_own_and_in_sight_above_a_keyboard(server, browser):
    phone = await Tab.open(browser, server.url, PHONE)
    for button in ("Online", "Skip", "Room"):
        await phone.tap_on(button)
    await (field := phone.page.locator("#fields input")).wait_for()
    assert not await phone.keyboard_is_up()
    await field.tap()
    await phone.page.keyboard.type("attic")
    for height in (664, 330):
        await phone.page.set_viewport_size({"width": 390, "height": height})

        async def covers(height=height):
            if "attic" not in phone.text or phone.screen.lines * 15 > height:
                return False
            (x, y), box = await phone.pixel(*phone.place_of("attic")), await field.bounding_box()
            return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

        await until(covers, lambda: phone.text)
    await phone.page.keyboard.press("Enter")
    await phone.sees("Waiting in room attic")


@pytest.mark.slow
async def test_the_app_can_fill_a_field_in(server, browser):
    async with await TextClient.open(server.port) as ada:
        await ada.ask("name Ada")
        await ada.ask("lobby")
        tab = await Tab.open(browser, server.url)
        for button in ("Online", "Skip", "Challenge"):
            await tab.tap_on(button)
        await (await tab.field()).fill("a")
        await tab.sees("type a name")
        await tab.tap_on(" here")
        await expect(tab.page.locator("#fields input")).to_have_value("Ada", timeout=PATIENCE * 1000)
        await tab.tap_on("Send the challenge")
        await tab.sees("Waiting for Ada")


@pytest.mark.slow
async def test_keys_typed_ahead_of_a_field_and_past_it_keep_their_order(server, browser):
    tab = await Tab.open(browser, f"{server.url}/board/3x3")
    await tab.sees("Analysis")
    await tab.page.keyboard.type(":b")
    await tab.field()
    await tab.page.keyboard.type("1\n:d1\n:f1\n")
    await tab.sees("b1 d1 f1")


@pytest.mark.slow
@pytest.mark.parametrize("into", ["board", "field"])
async def test_a_long_paste_arrives_whole_or_is_refused(server, browser, into):
    game = random_game(board := Board(5, 5))
    text = "\n".join(["5x5", *(line_name(board, slot).ljust(60) for slot in game.lines)])
    tab = await Tab.open(browser, f"{server.url}/board", permissions=CLIPBOARD)
    await tab.sees("Analysis")
    if into == "field":
        await tab.page.keyboard.press("i")
        await tab.field()
    await paste(tab, "😀" * MAX_PASTE * 3)
    await tab.sees("A paste must be under")
    await paste(tab, text)
    await tab.sees("wins")
    assert len(text) > 3500 and tab.sockets == 1
