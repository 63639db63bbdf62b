"""A tab that nobody looks at says what waits, and the site can be added to a Home Screen."""

import pytest

from tests.support.browser import PHONE, Tab
from tests.support.clients import TextClient
from tests.support.waiting import until

COUNT_NOTES = """() => {
  const { start } = OscillatorNode.prototype;
  window.notes = 0;
  OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
  Object.defineProperty(document, "hidden", { value: true });
}"""


async def shows(tab, title, icon):
    async def both():
        href = await tab.page.locator("link[rel=icon]").get_attribute("href")
        return title in await tab.page.title() and href.endswith(icon)

    await until(both, lambda: f"{title}\n{tab.text}")


@pytest.mark.slow
async def test_a_hidden_tab_rings_and_tells_of_a_challenge_a_game_and_a_turn(server, browser):
    tab = await Tab.open(browser, f"{server.url}/room/tea")
    await (await tab.field()).fill("Bo")
    await tab.tap_on("Continue")
    await tab.sees("Waiting in room")
    await tab.page.evaluate(COUNT_NOTES)
    async with await TextClient.open(server.port) as ada:
        await ada.ask("name Ada")
        await ada.ask("challenge Bo")
        await shows(tab, "Challenge from Ada", "icon-lit.svg")
        await until(lambda: tab.page.evaluate("notes"))
        await ada.ask("room tea", type="state")
        await shows(tab, "Your ", "icon-lit.svg")
        await tab.sees("Your turn")
        await until(lambda: tab.page.evaluate("notes > 2"))
        await ada.ask("resign", type="state")
        await shows(tab, "Dots and Boxes", "icon.svg")
    assert not tab.errors


@pytest.mark.slow
async def test_chromium_finds_the_manifest_and_its_icons(server, browser):
    phone = await Tab.open(browser, f"{server.url}/hall", PHONE)
    manifest = await (await phone.context.new_cdp_session(phone.page)).send("Page.getAppManifest")
    assert not manifest["errors"] and manifest["manifest"]["startUrl"] == f"{server.url}/"
    measure = (
        "async (src) => { const one = new Image(); one.src = src; await one.decode(); return one.width; }"
    )
    assert [await phone.page.evaluate(measure, one["url"]) for one in manifest["manifest"]["icons"]] == [
        192,
        512,
    ]
    assert not phone.errors
