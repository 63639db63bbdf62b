"""A link goes to the phone's own Share or to the clipboard, and nothing claims a copy that failed."""

import pytest

from tests.support.browser import PHONE, Tab
from tests.support.waiting import until

pytestmark = pytest.mark.slow

WITH_SHARE = "() => { navigator.share = async (data) => { window.shared = data; }; }"
ONLY_WITHIN_A_TAP = """() => {
  navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
  navigator.share = async (data) => {
    if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
    window.shared = data;
  };
}"""
WITHOUT_HTTPS = """() => {
  window.clipboard = navigator.clipboard;
  delete Navigator.prototype.clipboard;
}"""


@pytest.fixture
async def phone(server, browser):
    tab = await Tab.open(browser, f"{server.url}/room/tea", PHONE, permissions=["clipboard-read"])
    await tab.tap_on("Skip")
    await tab.sees("Waiting in room")
    yield tab
    assert not tab.errors


async def test_a_phone_with_share_is_given_the_link(server, phone):
    await phone.page.evaluate(WITH_SHARE)
    await phone.tap_on("Share link")
    shared = await until(lambda: phone.page.evaluate("window.shared"), lambda: phone.text)
    assert shared == {"url": f"{server.url}/room/tea"}
    assert "Copied" not in phone.text


async def test_a_browser_that_wants_the_tap_itself_gets_real_buttons(server, phone):
    await phone.page.evaluate(ONLY_WITHIN_A_TAP)
    await phone.tap_on("Share link")
    await phone.page.get_by_role("button", name="Copy").tap()
    await phone.page.get_by_role("button", name="Copied").wait_for()
    assert await phone.page.evaluate("navigator.clipboard.readText()") == f"{server.url}/room/tea"
    await phone.page.get_by_role("button", name="Share").tap()
    assert await phone.page.evaluate("window.shared") == {"url": f"{server.url}/room/tea"}
    await phone.page.get_by_role("dialog").wait_for(state="hidden")
    await phone.page.evaluate("delete navigator.share")
    await phone.tap_on("Share link")
    await phone.page.get_by_role("button", name="Copy").wait_for()
    assert b"Copied" not in phone.raw


async def test_a_page_without_https_copies_too(server, phone):
    await phone.page.evaluate(WITHOUT_HTTPS)
    await phone.tap_on("Share link")
    await phone.sees("Copied.")
    assert await phone.page.evaluate("clipboard.readText()") == f"{server.url}/room/tea"
