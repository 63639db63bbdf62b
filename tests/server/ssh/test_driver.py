import asyncio
import gc
import sys
import weakref
from contextlib import AsyncExitStack

import pytest

from dots_tui.askers import ASKER
from tests.support.clients import ESCAPE, UP, Terminal, connect
from tests.support.listening import Probes
from tests.support.waiting import until


@pytest.fixture
async def probes():
    async with Probes() as served:
        yield served


async def test_keys_and_taps_arrive_and_the_terminal_is_restored(probes):
    terminal, app = await probes.open()
    assert b"\x1b[?1000h" in terminal.raw
    assert b"\x1b[?1003h" in terminal.raw
    terminal.tap(2, 0)
    terminal.type(f"a{UP}")
    await until(lambda: app.keys == ["a", "up"] and app.clicks == [(2, 0)])
    terminal.type("q")
    await terminal.ended()
    assert terminal.restored
    assert probes.outcomes == ["result"]


async def test_an_app_does_not_wait_for_a_whole_crowd_at_another_address():
    crowd, other, started = "127.0.0.2", "127.0.0.1", []

    class Noting(Probes):
        def _make_app(self):
            started.append(ASKER.get().address)
            return super()._make_app()

    async with Noting() as probes, AsyncExitStack() as terminals:
        async with probes._runner._door:
            for address in crowd, crowd, crowd, other:
                connection = await connect(probes.port, local_addr=(address, 0))
                await terminals.enter_async_context(await Terminal.open(probes.port, connection=connection))
            await until(lambda: len(probes.channels) == 4)
        await until(lambda: len(started) == 4)
    assert started == [crowd, other, crowd, crowd]


async def test_a_lone_escape_arrives(probes):
    terminal, app = await probes.open()
    terminal.type(ESCAPE)
    await until(lambda: app.keys == ["escape"])


async def test_a_character_split_over_two_packets_arrives_whole(probes):
    terminal, app = await probes.open()
    channel = probes.channels[0]
    before = channel.last_input
    terminal.type("李".encode()[:1])
    await until(lambda: channel.last_input > before)
    terminal.type("李".encode()[1:])
    await until(lambda: app.keys == ["李"])


@pytest.mark.parametrize(
    "noise",
    [
        b"\x1b[M \x80$",
        b"\xff\xfe\xc3",
        b"\x00\x10",
        b"\x1b[99999999;1u",
        b"\x1b[48;0;0;0;0t\x1b[<0;5;5M",
        b"\x1b[48;2000;2000;9;9t",
        b"\x1b[<0;99999;99999M\x1b[<0;99999;99999m",
    ],
)
async def test_odd_input_leaves_the_app_as_it_was(probes, noise):
    terminal, app = await probes.open()
    terminal.type(noise)

    def hears_z():
        terminal.type("z")
        return "z" in app.keys

    await until(hears_z)
    assert (app.size, len(app.screen_stack), probes.outcomes) == ((80, 24), 1, [])


@pytest.mark.slow
async def test_a_flood_of_keys_is_dropped_and_the_next_key_counts():
    async with Probes(input_bytes_per_second=50_000) as probes:
        terminal, app = await probes.open()
        began = asyncio.get_running_loop().time()
        terminal.type("a" * 20_000)

        def hears_z():
            terminal.type("z")
            return "z" in app.keys

        await until(hears_z)
        seconds = asyncio.get_running_loop().time() - began
        assert seconds > 0.3
        assert 100 <= app.keys.count("a") <= 101 + 60 * seconds


async def test_a_long_paste_is_cut_short():
    async with Probes(input_bytes_per_second=10**6) as probes:
        terminal, app = await probes.open()
        terminal.type(f"\x1b[200~{'a' * 200_000}\x1b[201~")
        await until(lambda: app.pastes)
        assert (app.pastes[0], app.keys) == ("a" * 64_000, [])


async def test_window_sizes_are_followed_within_the_limits(probes):
    terminal, app = await probes.open(size=(100, 30))
    assert app.size == (100, 30)
    for asked, given in [((40, 15), (40, 15)), ((2000, 2000), (300, 100)), ((0, 0), (80, 24))]:
        terminal.channel.change_terminal_size(*asked)
        await until(lambda given=given: app.screen.size == given)


async def test_a_crash_ends_one_app_quietly(probes, capsys):
    bystander, other = await probes.open()
    terminal, _ = await probes.open()
    terminal.type("!")
    await terminal.ended()
    assert terminal.restored
    assert isinstance(probes.outcomes[0], RuntimeError)
    assert "secret" not in terminal.raw.decode() + capsys.readouterr().err
    bystander.type("a")
    await until(lambda: other.keys == ["a"])


async def test_apps_leave_the_standard_streams_alone(probes):
    streams = sys.stdout, sys.stderr
    await probes.open()
    assert (sys.stdout, sys.stderr) == streams


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    "leave", [lambda t: t.type("q"), lambda t: t.drop(), lambda t: t.channel.write_eof()]
)
async def test_a_finished_app_is_freed(probes, leave):
    terminal, app = await probes.open()
    terminal.type(f"{UP}\x1b[1;5Ca")
    await until(lambda: "a" in probes.apps[0].keys)
    leave(terminal)
    await until(lambda: probes.outcomes)
    finished = weakref.ref(app)
    del app
    for kept in (probes.apps, probes.outcomes, probes.channels):
        kept.clear()
    await until(lambda: gc.collect() >= 0 and finished() is None, seconds=20)


async def test_a_client_that_stops_reading_misses_frames_and_then_gets_the_latest(probes):
    terminal, app = await probes.open(window=4096, size=(200, 60))
    channel = probes.channels[0]
    terminal.channel.pause_reading()
    shown = 0

    def paint():
        nonlocal shown
        shown += 1
        app.show(f"{shown} " * 2000)

    await until(lambda: paint() or channel.behind)
    stuck_at, last = channel.unsent, shown + 20
    await until(lambda: paint() or shown > last)
    assert channel.unsent == stuck_at < 128 * 1024
    app.show("the latest")
    await until(lambda: "the latest" in app.screen.query_one("Static").render_line(0).text)
    terminal.channel.resume_reading()
    await terminal.sees("the latest")


@pytest.mark.skipif(sys.version_info < (3, 12), reason="Textual sets a task factory only from Python 3.12")
async def test_apps_leave_the_way_that_tasks_start_alone(probes):
    await probes.open()
    assert asyncio.get_running_loop().get_task_factory() is None


@pytest.mark.parametrize("size", [(80, 24), (300, 100)])
async def test_a_tap_that_begins_within_the_limit_is_finished(size):
    async with Probes(input_events_per_second=1) as probes:
        terminal, app = await probes.open(size=size)
        terminal.tap(2, 0)
        await until(lambda: app.clicks == [(2, 0)])
