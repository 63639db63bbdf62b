import asyncio
import gc
import weakref
from types import SimpleNamespace
from typing import ClassVar

import pytest

from dots_server.session.tenant import share_process
from dots_tui.accounts.account import Account
from dots_tui.accounts.queries import Players
from dots_tui.backend import Backend
from dots_tui.destination import Destination
from dots_tui.errors import Unavailable
from dots_tui.games.clocks import parse_clock
from dots_tui.online import matchmaker as pairing
from dots_tui.online.terms import Terms
from dots_tui.services import Services
from dots_tui.storage import Database
from dots_tui.ui.app import DotsApp
from tests.support.waiting import until
from tests.ui.driving import EmulatedTerminal, User, playing, typed


async def test_home_shows_before_sign_in_and_keys_wait_for_it(backend):
    services = Services(backend, Account(backend, local=True))
    start, may_start = services.start, asyncio.Event()

    async def slow_start():
        await may_start.wait()
        await start()

    services.start = slow_start
    app = DotsApp(services, driver_class=EmulatedTerminal)
    async with app.run_test(headless=False) as pilot:
        user = User(app, pilot)
        await user.until(lambda: user.shows("Classic"))
        for key in typed("c:b1\r"):
            await app.on_event(key)
        may_start.set()
        await user.until(lambda: user.shows("Red 0") and user.page.state.game.lines[:1] == (0,))
    await services.close()


async def test_a_damaged_database_ends_the_app_with_the_reason(tmp_path, engine):
    (path := tmp_path / "local.db").write_bytes(b"not a database" * 100)
    database = Database(path)
    backend = Backend(database, engine)
    async with playing(Services(backend, Account(backend, local=True))) as user:
        assert user.app.return_code == 1 and "local.db" in user.app.return_value
    await database.close()


@pytest.mark.slow
async def test_a_database_that_cannot_be_read_shows_reconnecting_until_it_can(services, database):
    async with playing(services, Destination("classic")) as user:
        read = database.read

        async def unreadable(work):
            raise Unavailable("storage-unavailable", "The database is away.")

        database.read = unreadable
        services.backend.feeds.wake(None)
        await user.sees("Reconnecting... The database is away.")
        database.read = read
        await user.until(lambda: not user.shows("Reconnecting"))


async def test_a_local_app_ends_when_its_profile_does(services, database):
    async with playing(services) as user:
        await database.write(lambda tx: Players(tx).set_banned(services.account.profile.id, True))
        await user.until(lambda: "banned" in (user.app.return_value or ""))


@pytest.mark.parametrize("keys", [("q",), ("ctrl+c",), ("c", "o", "q"), ("t", "n", "ctrl+c")])
async def test_quitting(services, keys):
    async with playing(services) as user:
        await user.press(*keys)
        assert user.app.return_code == 0


async def test_a_notification_is_plain_text_until_the_next_key(services):
    async with playing(services, Destination("classic")) as user:
        user.app.notify("[/] Still there?")
        await user.sees("[/] Still there?")
        await user.press("left")
        assert not user.shows("Still there?")


async def test_a_double_tap_does_not_land_on_what_it_opened(services):
    async with playing(services) as user:
        await user.tap("Streak", times=2)
        assert not user.page.state.record.started


@pytest.mark.slow
async def test_a_finished_app_is_freed(visit, monkeypatch):
    share_process()
    monkeypatch.setattr(pairing, "secrets", SimpleNamespace(randbits=lambda _: 0))  # The app opens.

    async def visit_everything():
        services, rival = await visit(), await visit()
        app = DotsApp(services, driver_class=EmulatedTerminal)

        async def tour(pilot):
            user = User(app, pilot)
            for keys in ("f", "o", "a", "?", ("s", "enter"), ("c", "enter", "i", "c")):
                await user.press(*keys, "escape")
            for menu in "ep":
                await user.press(menu, "enter", "enter", "escape", "escape")
            await rival.online.challenge(services.account.profile.name, Terms(clock=parse_clock("5+3")))
            await user.sees("challenges you")
            await user.press("y")
            await user.sees("Abort")  # The app ends with a clock ticking.
            app.exit()

        await app.run_async(size=(80, 24), auto_pilot=tour)
        return weakref.ref(app)

    finished = await asyncio.create_task(visit_everything())
    await until(lambda: gc.collect() >= 0 and finished() is None, seconds=30)


async def test_a_live_edit_of_a_stylesheet_shows(services, tmp_path, local_stylesheet):
    (sheet := tmp_path / "edited.tcss").write_text("")

    class Edited(DotsApp):
        CSS_PATH: ClassVar = [*DotsApp.CSS_PATH, sheet]

    async with playing(services, Destination("classic"), kind=Edited) as user:
        sheet.write_text("#status { text-align: left; }")
        await user.app._on_css_change()
        await user.until(lambda: user.rows[-1].index("Red 0") < 8)


async def test_a_stylesheet_that_is_loaded_after_its_widgets_styles_them(services):
    """From Python 3.12 on, Textual composes a screen before it loads that screen's own."""
    async with playing(services, Destination("classic")) as user:
        stylesheet = user.app.stylesheet
        stylesheet.add_source("#status { height: 2; }")
        stylesheet.reparse()
        stylesheet.update(user.app)
        assert user.page.query_one("#status").styles.height.value == 2
