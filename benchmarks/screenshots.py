"""Regenerates docs/images by playing the real app in an emulated terminal."""

import asyncio
import tempfile
from collections.abc import Iterable
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from dots_server.live_play import LivePlay
from dots_server.settings import load_settings
from dots_tui.accounts.account import Account
from dots_tui.accounts.profile import Settings
from dots_tui.backend import Backend
from dots_tui.engine import Engine
from dots_tui.engine.levels import simple_line
from dots_tui.games.clocks import parse_clock
from dots_tui.games.seat import Seat
from dots_tui.online.terms import Terms
from dots_tui.services import Services
from dots_tui.storage import Database
from tests.support.games import THROWN, game_of, stored
from tests.support.pictures import svg
from tests.support.play import win_match
from tests.support.waiting import until
from tests.ui.driving import User, playing

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WINDOW, PHONE = (84, 27), (40, 20)
RIVALS = {"José": 7, "Mina": 5, "李雷": 4, "Oskar": 2, "Priya": 1}
"""Example players, and how many matches each wins."""


async def save(user: User, name: str) -> None:
    await user.painted()
    (IMAGES / f"{name}.svg").write_text(svg(user.terminal.screen), encoding="utf-8")


async def play_some(seats: Iterable[Seat], line_count: int, chance: Random) -> None:
    first, *_ = seats = list(seats)
    while len(first.state.game.lines) < line_count and not first.state.record.over:
        seat = next(seat for seat in seats if seat.state.your_turn)
        await seat.play(simple_line(seat.state.game, "medium", chance), seat.state.revision)
        await seat.settled()
        await until(lambda: len({seat.state.revision for seat in seats}) == 1)


async def classic(user: User) -> None:
    """Deals again until both sides have boxes and there is still a game to play."""
    await user.press("c")
    seat, chance = user.page.seat, Random(1)
    while not (min(seat.state.game.score) >= 5 and sum(seat.state.game.score) <= 15):
        await user.press("n", "y")
        await play_some([seat], 44, chance)
    await user.press("i")
    await user.sees("Hint: ")
    user.page.stage.board.point_at(seat.state.game.empty_slots[-1])
    await save(user, "classic")
    await user.press("escape")


async def streak(user: User, engine: Engine) -> None:
    await user.press("s")
    for _ in range(6):
        await win_match(user.page.seat, engine)
    await user.sees("6 wins in a row")
    await save(user, "streak")
    await user.press("s", "enter", "escape", "escape", "f")
    await user.resize(WINDOW[0], 14)
    await save(user, "hall")
    await user.resize(*WINDOW)
    await user.press("escape")


async def learning(user: User) -> None:
    await stored(user.app.services, game_of(THROWN))
    await user.press("m")
    await user.tap("Lost")
    await user.press("r")
    await user.until(lambda: user.page.review.complete)
    await save(user, "review")
    await user.press("escape", "escape", "escape", "p")
    await user.tap("Medium")
    await user.press("c")
    await save(user, "puzzle")
    await user.press("escape", "escape")


async def live(user: User, rivals: list[Services]) -> None:
    first, second, third, fourth = (rival.need_online() for rival in rivals[:4])
    for online in (third, fourth):
        await online.seek(Terms(clock=parse_clock("10+5")))
    await first.seek(Terms(clock=parse_clock("5+3")))
    await second.seek(Terms())
    await user.press("o")
    await user.sees("no clock")
    await save(user, "lobby")
    await user.tap("5+3")
    await user.sees("Abort")
    await until(lambda: first.inbox.playing)
    await play_some([user.page.seat, await first.seat(first.inbox.game_id)], 46, Random(3))
    await user.press("left")
    await save(user, "live")
    await user.app.services.account.set_settings(Settings(theme="light"))
    await user.resize(*PHONE)
    await save(user, "phone")


async def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    async with AsyncExitStack() as stack:
        database = Database(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "server.db")
        engine = Engine(table_mb=32)
        backend = Backend(database, engine)
        live_play = LivePlay(backend, load_settings())
        for close in (database.close, engine.close, live_play.stop):
            stack.push_async_callback(close)
        await live_play.start()

        async def arrive(name: str, wins: int = 0) -> Services:
            account = Account(backend, local=False, key=name)
            services = live_play.connect(account, "127.0.0.1", "HOST")
            services.instant = True
            stack.push_async_callback(services.close)
            await services.start()
            await account.rename(name)
            seat = await services.streak()
            for _ in range(wins):
                await win_match(seat, engine)
                await seat.save(name)
            seat.close()
            return services

        rivals = [await arrive(name, wins) for name, wins in RIVALS.items()]
        async with playing(await arrive("Ada"), size=WINDOW) as user:
            await save(user, "home")
            await classic(user)
            await streak(user, engine)
            await learning(user)
            await live(user, rivals)


if __name__ == "__main__":
    asyncio.run(main())
