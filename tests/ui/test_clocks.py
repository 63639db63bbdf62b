"""A live game's clocks, and what a tick and a line cost."""

import math
import re
from types import SimpleNamespace

import pytest

from dots_tui.destination import Destination
from dots_tui.online import outages
from dots_tui.online.terms import parse_terms
from dots_tui.ui.widgets.clock import Alarm
from tests.online.games import meet
from tests.support.play import draw
from tests.ui.driving import playing

SIZES = pytest.mark.parametrize("size", [(80, 24), (40, 20)])


@pytest.fixture(autouse=True)
def time_passes_when_told(clock, monkeypatch):
    clock.advance(0)
    monkeypatch.setattr(outages, "OUTAGE_SECONDS", math.inf)  # Or the server would give back each jump.


@pytest.fixture
async def seats(ada, bo):
    """Ada is to move, and has 10:00."""
    red, blue = await meet(ada, bo, "3x3 10+0")
    await draw(red, "b1")
    await draw(blue, "d1")
    return red, blue


def count_layouts_and_restyles(user, monkeypatch):
    work = []
    user.page.screen_layout_refresh_signal.subscribe(user.page, work.append, immediate=True)
    monkeypatch.setattr(user.app, "update_styles", lambda node, **_: work.append(node))
    return work


@SIZES
async def test_a_tick_sends_only_the_clock(ada, seats, clock, size, monkeypatch):
    clock.advance(1)
    async with playing(ada, size=size) as user:
        await user.sees("9:59")
        work, sent = count_layouts_and_restyles(user, monkeypatch), len(user.terminal.written)
        clock.advance(1)
        await user.sees("9:58")
        assert re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", "".join(user.terminal.written[sent:])).strip() == "9:58"
        assert work == []


@SIZES
async def test_a_line_needs_no_layout_and_no_restyling(ada, seats, size, monkeypatch):
    async with playing(ada, size=size) as user:
        await user.sees("Your turn")
        work = count_layouts_and_restyles(user, monkeypatch)
        await draw(seats[0], "f1")
        await user.sees("Blue's turn")
        await draw(seats[1], "b7")
        await user.sees("Your turn")
        assert work == []


@SIZES
async def test_the_words_after_a_clock_close_up_when_it_loses_a_digit(ada, seats, clock, size):
    async with playing(ada, size=size) as user:
        await user.sees("10:00")
        clock.advance(200)
        await user.sees("6:40")
        assert re.search(r" 6:40  [Yy]ou", user.text)
        async with playing(ada, size=size) as fresh:
            await fresh.sees("6:40")
            assert user.text == fresh.text


async def test_the_clocks_go_on_in_the_other_layout(ada, seats, clock):
    async with playing(ada) as user:
        for size, face in ((40, 20), "9:00"), ((80, 24), "8:00"):
            await user.resize(*size)
            clock.advance(60)
            await user.sees(face)


async def test_a_correspondence_clock_ticks_too(ada, bo, clock):
    await ada.online.room("attic", parse_terms("3x3 3d"))
    started = await bo.online.room("attic", parse_terms("3x3 3d"))
    async with playing(ada, Destination("watch", game_id=started.game_id)) as user:
        await user.sees("3d 0h")
        clock.advance(3600)
        await user.sees("2d 23h")


@pytest.mark.parametrize(
    ("left", "step", "delays"),
    [(2.5, 1, [0.51]), (3603, 60, [3.01]), (3659, 60, [5]), (0, 1, []), (-1, 1, [])],
)
def test_a_countdown_wakes_for_its_next_figure_and_at_least_every_five_seconds(left, step, delays):
    asked = []
    Alarm(SimpleNamespace(set_interval=lambda delay, _: asked.append(delay)), print).count_down(left, step)
    assert asked == pytest.approx(delays)
