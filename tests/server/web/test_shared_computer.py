"""One pupil after another, in real Chromium."""

import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright

from tests.support.admin import admin
from tests.support.browser import DESKTOP, Tab, chromium
from tests.support.databases import require_program
from tests.support.server import ServerProcess, environment
from tests.support.waiting import until

CODE = r"(?:\w{4}-){4}\w{4}"


@pytest.fixture
async def browser():
    async with chromium(keeping_pages=True) as launched:
        yield launched


@pytest.fixture
async def server(tmp_path, sqlite_url):
    async with ServerProcess(
        tmp_path,
        web_port=0,
        engine_table_mb=16,
        database=sqlite_url,
        env=environment(tmp_path, DOTS_OPEN="1"),
    ) as started:
        yield started
        assert "traceback" not in started.log


@pytest.fixture
async def card(enrol):
    return (await enrol("Ada"))["Ada"]


async def sign_in(tab, code=None, stay=False):
    if code:
        await tab.page.get_by_label("Resume code or link code").fill(code)
        await tab.page.get_by_role("button", name="Continue").click()
    await tab.page.get_by_label("Stay signed in").set_checked(stay)
    await tab.page.get_by_role("button", name="Sign in").click()


async def take_name(tab, name):
    await tab.tap_on("Profile")
    await tab.tap_on("Change")
    await tab.sees("Your name")
    await tab.page.keyboard.type(f"{name}\n")
    await until(lambda: name in tab.text and "Your name" not in tab.text, lambda: tab.text)


async def confirm_signing_out(tab):
    await tab.tap_on("Yes, sign out")
    await tab.page.get_by_role("heading", name="You are signed out.").wait_for()


@pytest.mark.parametrize("by", ["typing", pytest.param("link", marks=pytest.mark.slow)])
async def test_after_signing_out_neither_back_nor_reload_signs_in(card, server, browser, by):
    tab = await Tab.open(browser, server.url + ("/join" if by == "typing" else f"/join/{card}"))
    await sign_in(tab, card if by == "typing" else None)
    await tab.sees("Ada")
    await tab.tap_on("Profile")
    await tab.tap_on("Sign out")
    await tab.sees("the code on your")
    await confirm_signing_out(tab)
    pages = await tab.page.evaluate("navigation.entries().map((entry) => entry.url)")
    assert len(pages) > 1 and card not in str(pages)
    history = await tab.context.new_cdp_session(tab.page)
    for entry in (await history.send("Page.getNavigationHistory"))["entries"][-2:0:-1]:
        await history.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})
        await tab.page.get_by_label("Resume code or link code").wait_for()
        for _ in range(2):
            assert await tab.page.get_by_label("Resume code or link code").input_value() == ""
            assert not re.search(f"Ada|{card}", await tab.page.content())
            await tab.page.reload()
    await tab.page.goto(server.url)
    await tab.sees("guest-")
    assert not tab.errors


@pytest.mark.slow
async def test_the_code_of_signing_out_can_be_copied_and_leaves_nothing_on_any_page(server, browser):
    tab = await Tab.open(browser, server.url, permissions=["clipboard-read", "clipboard-write"])
    await take_name(tab, "Ada")
    other = await Tab.beside(tab.context, server.url)
    await other.sees("Ada")
    await tab.page.bring_to_front()
    rows = tab.screen.lines
    await tab.tap_on("Sign out")
    await tab.page.get_by_role("button", name="Copy").click()
    code = await tab.page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(CODE, code) and await tab.sees(code)
    assert tab.screen.lines == rows, "The card has moved."
    await confirm_signing_out(tab)
    await other.page.get_by_role("heading", name="You are signed out.").wait_for()
    for page in (tab.page, other.page):
        await page.set_viewport_size({"width": 1900, "height": 1200})
        assert not await page.locator("canvas").count() and code not in await page.content()
    await tab.page.get_by_role("link", name="Sign in with a code").click()
    await sign_in(tab, code)
    await until(lambda: tab.sockets == 2)
    await tab.sees("Ada")


@asynccontextmanager
async def computer(folder):
    """A browser that keeps its cookies on disk."""
    async with async_playwright() as playwright:
        context = await playwright.chromium.launch_persistent_context(
            folder, executable_path=require_program("chromium"), args=["--disable-gpu"], **DESKTOP
        )
        try:
            yield context
        finally:
            await context.close()


@pytest.mark.slow
@pytest.mark.parametrize("where", ["/join", "Profile"])
@pytest.mark.parametrize("stay", [False, True])
async def test_a_card_signs_in_until_the_browser_closes_unless_it_is_to_stay(
    card, server, tmp_path, where, stay
):
    async with computer(tmp_path / "browser") as context:
        tab = await Tab.beside(context, server.url)
        await tab.sees("guest-")
        if where == "/join":
            await tab.page.goto(f"{server.url}/join/{card}")
            await sign_in(tab, stay=stay)
        else:
            await tab.tap_on("Profile")
            await tab.tap_on("Enter a link code")
            await tab.sees("Until closed")
            await tab.page.keyboard.type(card)
            await tab.tap_on("Stay signed in" if stay else "Until closed")
            await tab.tap_on(" Link ")
        await tab.sees("Ada")

        async def settled():
            return [cookie["expires"] > 0 for cookie in await context.cookies()] == [stay]

        await until(settled)
        await tab.reload()
        await tab.sees("Ada")
    async with computer(tmp_path / "browser") as context:
        tab = await Tab.beside(context, server.url)
        assert await tab.sees("Ada", "guest-") == ("Ada" if stay else "guest-")


@pytest.mark.slow
async def test_an_open_tab_is_its_player_again_after_an_empty_database_and_a_restore(tmp_path, browser):
    full, empty, backup = (tmp_path / f"{name}.db" for name in ("full", "empty", "backup"))
    async with ServerProcess(tmp_path, web_port=0, engine_table_mb=16, database=full) as first:
        tab = await Tab.open(browser, first.url)
        await take_name(tab, "Ada")
        await admin(full, "backup", backup)
    async with ServerProcess(tmp_path, web_port=first.web_port, engine_table_mb=16, database=empty):
        await tab.sees("guest-")
        await admin(empty, "restore", backup)
        await tab.sees("Ada")
