"""Regenerates docs/images/browser.png: a game in Chromium, as a phone."""

import asyncio
import tempfile
from pathlib import Path

from dots_tui.notation import line_name
from dots_tui.rules import Board
from tests.support.browser import PHONE, Tab, chromium
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.games import random_game
from tests.support.playing import type_line
from tests.support.server import ServerProcess

IMAGE = Path(__file__).parents[2] / "docs" / "images" / "browser.png"


async def main(home):
    game = random_game(Board(5, 5), seed=4)
    async with ServerProcess(home, web_port=0) as server, chromium() as browser:
        keys = new_key(), new_key()
        players = [await TextClient.open(server.port, key) for key in keys]
        for player, name in zip(players, ("Mina", "José"), strict=True):
            await player.ask(f"name {name}")
        phone = await Tab.open(browser, f"{server.url}/join/{(await players[1].ask('link'))['code']}", PHONE)
        await players[0].ask("room kitchen 5x5 5+3")
        await players[1].ask("room kitchen", type="state")
        mina, drawn = await Terminal.open(server.port, None, keys[0]), []  # Through JSON she would be a bot.
        for slot, mover in zip(game.lines, game.movers, strict=True):
            if mover == 2 and min(game.after(len(drawn)).score) >= 4:
                break
            drawn.append(line_name(game.board, slot))
            if mover == 1:
                await mina.sees("Your turn")
                type_line(mina, drawn[-1])
            else:
                players[1].send(drawn[-1])
            await players[1].next(lines=drawn)
            await asyncio.sleep(0.1)
        await phone.page.get_by_role("button", name="Sign in").tap()
        await phone.sees("Your turn")
        await asyncio.sleep(1)
        await phone.page.screenshot(path=IMAGE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(folder))
