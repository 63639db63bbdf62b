import asyncio
import gc
import weakref
from functools import partial

import pytest
from textual.widget import Widget

from dots_server import memory
from dots_server.session import textual_internals
from dots_server.session.session import ServedApp
from dots_tui.ui.board.slot import Slot
from tests.support.clients import Terminal
from tests.support.server import until


class Heavy:
    def __init__(self, blocks):
        self.cycle, self.parts = self, [object() for _ in range(blocks)]


def old_garbage(blocks):
    heavy = Heavy(blocks)
    gc.collect()  # It is now in the oldest generation.
    return weakref.ref(heavy)


@pytest.fixture
async def apps():
    """Its length is how many apps the collector believes to be running."""
    running = [None] * 100
    gc.collect()
    collector = asyncio.create_task(memory.collect_garbage_rarely(running.__len__, check_seconds=0.001))
    await asyncio.sleep(0)
    yield running
    collector.cancel()
    await asyncio.wait([collector])


async def test_old_garbage_waits_for_a_quiet_moment(apps):
    garbage = old_garbage(3 * memory.LEAST_GARBAGE_BLOCKS)
    await asyncio.sleep(0.05)
    assert garbage() is not None
    apps.clear()
    await until(lambda: garbage() is None)


async def test_too_much_garbage_is_freed_however_busy_the_server_is(apps, monkeypatch):
    monkeypatch.setattr(memory, "MOST_GARBAGE_BLOCKS", 200_000)
    garbage = old_garbage(400_000)
    await until(lambda: garbage() is None)


async def test_closed_screens_and_finished_apps_are_freed_without_a_full_collection(port, apps, monkeypatch):
    monkeypatch.setattr(textual_internals, "GRACE_SECONDS", 0)

    earlier = weakref.WeakSet(each for each in gc.get_objects() if type(each) in (Slot, ServedApp))

    def whole(kind):
        return sum(
            type(one) is kind and "styles" in vars(one) and one not in earlier for one in gc.get_objects()
        )

    terminal = await Terminal.open(port, "classic --size 2x2 --vs friend")
    await terminal.sees("Red's turn")
    gc.collect()
    assert (whole(Slot), whole(ServedApp)) == (12, 1)
    full_collections = gc.get_stats()[2]["collections"]
    await terminal.tap_on("Back")
    await terminal.sees("Hall of Fame")
    await until(lambda: not whole(Slot))
    terminal.type("q")
    await until(lambda: not whole(ServedApp))
    assert gc.get_stats()[2]["collections"] == full_collections


async def test_what_a_closed_screen_merely_knew_of_lives_on(port, apps, monkeypatch):
    monkeypatch.setattr(textual_internals, "GRACE_SECONDS", 0)
    terminal = await Terminal.open(port, "classic --size 2x2 --vs friend")
    await terminal.sees("Red's turn")
    (app,) = (one for one in gc.get_objects() if type(one) is ServedApp and vars(one).get("_running"))
    page, unmounted = app.screen, Widget()
    # Textual's own case is a callback that waits for a refresh, with the app as its sender.
    page.known = [(None, app), unmounted]
    page.host_app, page.next_widget = app, unmounted
    await terminal.tap_on("Back")
    await until(lambda: "styles" not in vars(page))
    assert "styles" in vars(app) and "styles" in vars(unmounted)
    await terminal.tap_on("Hall of Fame")
    await terminal.sees("This week")
    called = asyncio.Event()
    app.screen._invoke_later(partial(page.refresh_bindings), app)
    app.screen._invoke_later(called.set, app)
    await until(called.is_set)
    assert app.failure is None
