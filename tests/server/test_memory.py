import asyncio
import gc
import weakref
from contextlib import suppress

import asyncssh
import pytest
from textual.widget import Widget

from dots_server import memory
from dots_server.session import app_runner
from dots_server.session.freeing import free_what_has_finished
from dots_server.session.session import ServedApp
from dots_tui.solo.classic import ClassicSeat
from dots_tui.text.session import TextSession
from dots_tui.ui.board.slot import Slot
from tests.support.clients import Terminal
from tests.support.waiting import until


class Heavy:
    def __init__(self, blocks):
        self.cycle, self.parts = self, [object() for _ in range(blocks)]


def old_garbage(blocks):
    heavy = Heavy(blocks)
    gc.collect()  # It is now in the oldest generation.
    return weakref.ref(heavy)


class Apps:
    """How many the collector believes to be running, and how often it has looked."""

    count, looks = 100, 0

    def __call__(self):
        self.looks += 1
        return self.count

    async def looked_at_again(self):
        before = self.looks
        await until(lambda: self.looks > before + 1)


@pytest.fixture
async def apps():
    running = Apps()
    gc.collect()
    collector = asyncio.create_task(memory.collect_garbage_rarely(running, check_seconds=0.001))
    await asyncio.sleep(0)
    yield running
    collector.cancel()
    await asyncio.wait([collector])


async def test_old_garbage_waits_for_a_quiet_moment(apps):
    garbage = old_garbage(3 * memory.LEAST_GARBAGE_BLOCKS)
    await apps.looked_at_again()
    assert garbage() is not None
    apps.count = 0
    await until(lambda: garbage() is None)


async def test_a_busy_server_collects_young_garbage_and_never_visits_the_old(apps):
    generations = set()
    gc.callbacks.append(lambda _, info: generations.add(info["generation"]))
    try:
        young, kept = weakref.ref(Heavy(0)), [[] for _ in range(200_000)]
        await apps.looked_at_again()
    finally:
        gc.callbacks.pop()
    assert young() is None and kept and generations == {0}


async def test_too_much_garbage_is_freed_however_busy_the_server_is(apps, monkeypatch):
    monkeypatch.setattr(memory, "MOST_GARBAGE_BLOCKS", 200_000)
    garbage = old_garbage(400_000)
    await until(lambda: garbage() is None)


async def test_closed_screens_and_finished_apps_are_freed_without_a_full_collection(port, apps):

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


def is_whole(node):
    return "styles" in vars(node)


@pytest.fixture
async def in_game(port):
    terminal = await Terminal.open(port, "classic --size 2x2 --vs friend")
    await terminal.sees("Red's turn")
    (app,) = (one for one in gc.get_objects() if type(one) is ServedApp and vars(one).get("_running"))
    return terminal, app, app.screen


async def freed(node):
    await free_what_has_finished()
    return not is_whole(node)


async def test_what_a_closed_screen_merely_knew_of_lives_on(in_game):
    (terminal, app, page), unmounted = in_game, Widget()
    page.known = [(None, app), unmounted]
    page.host_app, page.next_widget = app, unmounted
    await terminal.tap_on("Back")
    await until(lambda: freed(page))
    assert is_whole(app) and is_whole(unmounted)
    await terminal.tap_on("Hall of Fame")
    await terminal.sees("This week")


async def test_a_closed_screen_stays_whole_for_a_callback_that_waits_for_a_frame(in_game, monkeypatch):
    _, app, page = in_game
    home, seen = app.screen_stack[-2], []

    async def run_none():
        pass

    # Home runs its callbacks after any message, and the server frees by itself, so this one waits from the start.
    with monkeypatch.context() as held:
        held.setattr(home, "_invoke_and_clear_callbacks", run_none)
        home._callbacks.append((lambda: seen.append(is_whole(page)), app))
        app.call_later(app.close, page)
        await until(lambda: not page.has_parent)
        await until(lambda: not any(one.message_queue_size for one in (app, *home.query("*"), home)))
        assert not await freed(page)
    home.check_idle()
    await until(lambda: freed(page))
    assert seen == [True]


async def test_a_closed_screen_stays_whole_for_a_worker_that_is_slow_to_end(in_game):
    terminal, _, page = in_game
    began, may_end = asyncio.Event(), asyncio.Event()

    async def work():
        began.set()
        while not may_end.is_set():
            with suppress(asyncio.CancelledError):  # It is cancelled as the screen closes, and once it has.
                await may_end.wait()

    page.call_later(page.run_worker, work)
    await began.wait()
    await terminal.tap_on("Back")
    await terminal.sees("Hall of Fame")
    await until(lambda: not page.has_parent)
    for _ in range(10):
        await asyncio.sleep(0.01)
        assert not await freed(page)
    may_end.set()
    await until(lambda: freed(page))


async def test_an_app_stays_whole_while_it_is_still_shutting_down(in_game, monkeypatch):
    terminal, app, page = in_game
    monkeypatch.setattr(app_runner, "EXIT_SECONDS", 0.05)
    began, may_end = asyncio.Event(), asyncio.Event()

    async def hold_up():
        began.set()
        await may_end.wait()

    page.call_later(hold_up)
    await began.wait()
    terminal.drop()
    await until(lambda: app.released)  # The runner has lost patience, and cancelled it.
    assert not await freed(app) and is_whole(page)
    may_end.set()
    await until(lambda: freed(app))
    assert not is_whole(page) and app.failure is None


async def test_an_app_stays_whole_for_a_callback_that_runs_after_it_is_unmounted(in_game):
    terminal, app, page = in_game
    began, may_end = asyncio.Event(), asyncio.Event()

    async def hold_up():
        began.set()
        await may_end.wait()

    class Lingering(Widget):
        def on_unmount(self):
            app.call_next(hold_up)

    page.call_later(page.mount, lingering := Lingering())
    await until(lambda: lingering.is_mounted)
    terminal.drop()
    await began.wait()
    app.released = True  # As when the runner loses patience.
    assert not await freed(app)
    may_end.set()
    await until(lambda: freed(app))
    assert app.failure is None


def overfill(left):
    (served,) = (one for one in left if isinstance(one, asyncssh.SSHServerConnection))
    for channel in served._channels.values():
        channel._session.write("x" * 20_000_000)


@pytest.mark.parametrize(
    ("command", "cut_off"), [("classic --size 2x2 --vs easy", False), ("text", False), ("text", True)]
)
async def test_a_visit_leaves_no_connection_session_or_seat_for_the_collector(port, command, cut_off):
    def left():
        kinds = (asyncssh.SSHServerConnection, TextSession, ClassicSeat)
        return [one for one in gc.get_objects() if isinstance(one, kinds) and one not in earlier]

    async def gone():
        await free_what_has_finished()
        return not left()

    earlier = weakref.WeakSet()
    earlier.update(left())
    gc.disable()
    try:
        terminal = await Terminal.open(port, command)
        await terminal.sees("Hello" if command == "text" else "Your turn")
        assert len(left()) == 2
        if cut_off:
            overfill(left())
        else:
            terminal.drop()
        await until(gone, lambda: repr(left()))
    finally:
        gc.enable()
