"""The main path, in real Firefox."""

import pytest

from tests.support.clients import TextClient
from tests.support.firefox import CONTROL, ENTER, firefox
from tests.support.waiting import until


@pytest.mark.slow
async def test_a_guest_takes_a_name_invites_a_friend_plays_and_comes_back(server, tmp_path):
    async with firefox(tmp_path / "profile") as tab, await TextClient.open(server.port) as friend:

        async def in_field():
            await until(lambda: tab.evaluate("document.activeElement.matches('input')"))

        await tab.go(link := f"{server.url}/room/tea")
        await in_field()
        await tab.press(f"José{ENTER}")
        await tab.tap_on(link)
        await tab.sees("Copied.")
        state = await friend.ask("room tea", type="state")
        assert "José" in str(state)
        await tab.sees("Your turn")
        await until(lambda: tab.evaluate("document.title.endsWith('· Dots')"))
        await tab.press(f":b1{ENTER}")
        assert (await friend.next(type="state"))["lines"] == ["b1"]
        await friend.ask("d1", type="state")
        await friend.ask("resign", type="state")
        await tab.sees("You win")

        await tab.go(f"{server.url}/profile")
        await tab.tap_on("Change")
        await in_field()
        assert await tab.evaluate("document.activeElement.value") == "José"
        await tab.press("v", holding=CONTROL)
        await tab.sees(link)
        assert not tab.errors
