"""Studies through both doors."""

import asyncio
import json

import pytest

from dots_tui.notation.comments import MAX_COMMENTS_LENGTH
from dots_tui.notation.gamefile import read
from tests.support.browser import PHONE, Tab, chromium
from tests.support.clients import Terminal, connect, new_key
from tests.support.server import settings_here
from tests.support.waiting import until
from tests.support.web import MARKUP

FILE = f"Title: {MARKUP}\n2x2 b1 {{<script>\n# two}} d1 (a2)\n"


async def test_a_study_imported_over_ssh_opens_in_a_browser_only_while_it_is_shared(serve):
    port, visit = await serve()
    reader = await visit()

    async def statuses():
        return {(await reader.get(path))[0] for path in ("/study/1", "/study/1.txt")}

    async with connect(port, new_key()) as ssh, connect(port) as guest:
        assert json.loads((await ssh.run("study import - --json", input=FILE)).stdout)["lines"] == 3
        assert (await ssh.run("study 1 export")).stdout == FILE
        assert await statuses() == {404} and "no study 1" in (await guest.run("study 1 export")).stderr
        assert "/study/1" in (await ssh.run("study 1 share")).stdout
        assert await statuses() == {200} and (await guest.run("study 1 export")).stdout == FILE
        assert (await reader.get("/study/1.txt"))[1] == FILE
        await (await reader.socket("/study/1")).sees("{<script> # …}")
        await ssh.run("study 1 unshare", check=True)
        assert await statuses() == {404}
        await (await reader.socket("/study/1")).sees("There is no study 1")
        await ssh.run("study 1 name Two words", check=True)
        assert "Study 1: Two words (2x2, 3 lines" in (await ssh.run("studies")).stdout
        assert json.loads((await ssh.run("export all --json")).stdout)["studies"][0]["name"] == "Two words"
        await ssh.run("study 1 delete", check=True)
        assert json.loads((await ssh.run("studies --json")).stdout) == []
        for wrong, why in [("study", "Give a study's ID"), ("study import a.txt", "study import - < FILE")]:
            assert why in (await ssh.run(wrong)).stderr
        assert "SSH key" in (await guest.run("study import -", input=FILE)).stderr
    assert (await reader.get("/study/x"))[0] == 404


@pytest.mark.slow
async def test_a_study_at_its_limit_is_pasted_in_a_browser(serve):
    _, visit = await serve()
    socket = await (owner := await visit()).socket("/studies")
    await socket.sees("saved here")
    file = f"2x2 b1 {{{'ж' * MAX_COMMENTS_LENGTH}}}\n"
    await socket.socket.send_str(json.dumps(["stdin", f"\x1b[200~{file}\x1b[201~"], ensure_ascii=False))
    await socket.socket.send_json(["ping", "while it is unread"])
    await socket.sees("1 of 200")
    assert (await owner.get("/study/1.txt"))[1].split() == file.split()


async def test_a_line_outlives_a_dropped_connection(serve):
    (port, _), key = await serve(), new_key()
    terminal = await Terminal.open(port, "board 2x2", key)
    await terminal.sees("Red to draw")
    terminal.type(":b1\r")
    await terminal.sees("saved")
    terminal.drop()
    async with await Terminal.open(port, "study 1", key) as again:
        await again.sees("1. b1")


async def test_a_board_that_is_worked_on_gets_a_path_that_only_its_owner_can_open(serve):
    _, visit = await serve()
    owner, stranger = await visit(), await visit()
    socket = await owner.socket("/board/2x2")
    await socket.sees("Red to draw")
    socket.type(":a2\r")
    await until(lambda: socket.told.get("path") == "/study/1", lambda: socket.told)
    assert [(await who.get("/study/1"))[0] for who in (owner, stranger)] == [200, 404]
    await (await owner.socket("/studies")).sees("2×2 study")


@pytest.mark.slow
async def test_a_phone_comments_reloads_and_downloads(tmp_path):
    async with settings_here(tmp_path, web_port=0) as settings, chromium() as browser:
        tab = await Tab.open(browser, f"http://127.0.0.1:{settings.web_port}/board/2x2", PHONE)
        await tab.sees("Best play")
        await tab.tap_on("Next")
        await tab.sees("saved")
        await tab.tap_on("Comment")
        await tab.page.locator("#fields input").fill(comment := "Café {1} <b>" + " and so on" * 20)
        await tab.page.keyboard.press(
            "Enter"
        )  # Save lies over Comment, so a quick tap would be a double one.
        await tab.sees("{Café {1} <b…}")
        await tab.reload()
        for button in "Study", "Export":
            await tab.tap_on(button)
        async with tab.page.expect_download() as download:
            await tab.tap_on("Download")
        saved = await asyncio.to_thread((await (await download.value).path()).read_bytes)
        assert [*read(saved).branches.values()] == ["", comment] and tab.errors == []
