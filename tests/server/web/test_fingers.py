"""Chromium as a touch phone: sizes in real pixels, what waits for a key, and aiming on a fine board."""

import pytest

from dots_tui.rules import Board
from dots_tui.ui.palettes import PALETTES
from tests.server.web.test_browser import middle_of
from tests.support.browser import PHONE, Tab
from tests.support.waiting import until

pytestmark = pytest.mark.slow
DARK = {tone: colour.hex[1:].lower() for tone, colour in PALETTES["dark"].colours.items()}


def phone_of(width, height, scale):
    size = {"width": width, "height": height}
    return PHONE | {"viewport": size, "screen": size, "device_scale_factor": scale}


async def height_of(tab, label):
    """In pixels, of the button that has it."""
    await tab.sees(label)
    x, y = tab.place_of(label)
    rows = [row for row in range(y - 2, y + 3) if tab.screen.buffer[row][x].bg == DARK["panel"]]
    return (await tab.pixel(x, rows[-1] + 1))[1] - (await tab.pixel(x, rows[0]))[1]


def has_cursor(tab):
    return any(cell.bg == DARK["cursor"] for row in tab.screen.buffer.values() for cell in row.values())


@pytest.mark.parametrize(("width", "height", "scale"), [(320, 568, 2), (360, 640, 3), (390, 844, 3)])
async def test_a_button_is_44_pixels_high_either_way_up(server, browser, width, height, scale):
    phone = await Tab.open(browser, f"{server.url}/classic", phone_of(width, height, scale))
    assert await height_of(phone, "Chains") >= 44
    await phone.page.set_viewport_size({"width": height, "height": width})
    await phone.sees("computer")
    await until(lambda: "Chains" in phone.screen.display[-2], lambda: phone.text)
    assert await height_of(phone, "Chains") >= 44


async def test_keys_show_once_one_is_pressed_but_not_for_typing_in_a_field(server, browser):
    phone = await Tab.open(browser, f"{server.url}/settings", PHONE)
    await phone.tap_on("Change")
    await (await phone.field()).fill("Ann")
    await phone.page.keyboard.press("Enter")
    await until(lambda: "Ann" in phone.text and "Rename" not in phone.text, lambda: phone.text)
    await phone.tap_on("Back")
    await phone.tap_on("Classic")
    await phone.sees("tap between two dots")
    assert not has_cursor(phone) and "Quit" not in phone.text and "i Hint" not in phone.text

    await phone.page.keyboard.press("ArrowRight")
    await until(lambda: has_cursor(phone) and "q Quit" in phone.text and "i Hint" in phone.text)
    assert await height_of(phone, "Chains") >= 44


async def test_a_fine_board_shows_the_line_under_the_finger_and_draws_it_on_release(server, browser):
    phone, board = await Tab.open(browser, f"{server.url}/setup/9x9", PHONE), Board(9, 9)
    await phone.sees("Red to draw")
    screen = await phone.context.new_cdp_session(phone.page)

    async def finger(kind, cell=None):
        points = [dict(zip("xy", await phone.pixel(*cell), strict=True))] if cell else []
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def look_of(name):
        x, y = middle_of(phone, board, name)
        cell = phone.screen.buffer[y][x]
        return "empty" if cell.data in "─│" else "aimed at" if cell.fg == DARK["accent"] else "drawn"

    await finger("touchStart", middle_of(phone, board, "d3"))
    await phone.sees("Lift to draw d3")
    await finger("touchMove", middle_of(phone, board, "k8"))
    await phone.sees("Lift to draw k8")
    await until(lambda: (look_of("d3"), look_of("k8")) == ("empty", "aimed at"), lambda: phone.text)
    await finger("touchEnd")
    await until(lambda: look_of("k8") == "drawn" and "Lift" not in phone.text, lambda: phone.text)

    await finger("touchStart", middle_of(phone, board, "b19"))
    await phone.sees("Lift to draw b19")
    await finger("touchMove", phone.place_of("Clear"))
    await finger("touchEnd")
    await phone.tap(*middle_of(phone, board, "r1"))
    await until(lambda: look_of("r1") == "drawn", lambda: phone.text)
    assert [*map(look_of, ("d3", "k8", "b19"))] == ["empty", "drawn", "empty"]
    assert not phone.errors


async def test_a_board_that_does_not_fit_sideways_says_what_to_do(server, browser):
    phone = await Tab.open(browser, f"{server.url}/setup/9x9", PHONE)
    await phone.sees("Red to draw")
    await phone.page.set_viewport_size({"width": 844, "height": 290})
    await phone.sees("Turn your phone upright.")


async def test_the_page_has_the_ground_of_the_theme(server, browser):
    phone, ground = (
        await Tab.open(browser, f"{server.url}/settings", PHONE),
        PALETTES["light"].colours["background"],
    )
    await phone.tap_on("Light")
    await phone.page.locator(f"meta[name=theme-color][content='{ground.hex}']").wait_for(state="attached")
    assert await phone.page.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb{ground.rgb}"


async def test_the_links_of_plain_pages_suit_a_finger(server, browser):
    phone = await Tab.open(browser, "about:blank", PHONE)
    for path, heading in (
        ("/hall", "Hall of Fame"),
        ("/join/wrong", "Check your code"),
        ("/no", "Check the address"),
    ):
        await phone.page.goto(server.url + path)
        assert heading in await phone.page.locator("h1").inner_text()
        for target in await phone.page.locator("a, button, input:visible").all():
            assert (await target.bounding_box())["height"] >= 44
