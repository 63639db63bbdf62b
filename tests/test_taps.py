"""Every tap presses once, however its reports are grouped and spaced, through each door and locally."""

import asyncio
import os
import sys
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle, pairwise, product
from pathlib import Path
from random import Random

import pytest

from dots_tui.ui.screens import help as help_screen
from tests.support.browser import DESKTOP, PHONE, Tab, chromium
from tests.support.clients import Terminal
from tests.support.server import environment, settings_here
from tests.support.targets import SLOT_LABEL, TARGETS, Tally, TargetsPage
from tests.support.web import visitor
from tests.ui.test_local import LocalTerminal

ROUNDS = int(os.environ.get("TAP_ROUNDS", 1))
GAPS = (0, 0.002, 0.02, 0.07)
"""The longest outlasts the server's rest between two movements."""
MOVE, PRESS, RELEASE = "\x1b[<35;{x};{y}M", "\x1b[<0;{x};{y}M", "\x1b[<0;{x};{y}m"
DRAG, DRIFT, RELEASE_BESIDE = "\x1b[<32;{beside};{y}M", "\x1b[<35;{beside};{y}M", "\x1b[<0;{beside};{y}m"
TAPS = {
    "still": (MOVE, PRESS, RELEASE),
    "wobbling": (MOVE, PRESS, DRAG, RELEASE_BESIDE),
    "wobbling without a button": (MOVE, PRESS, DRIFT, RELEASE),
}
LOCAL = """
from dots_tui.cli import main
from dots_tui.ui.screens import help
from tests.support.targets import TargetsPage

help.HelpScreen = TargetsPage
main()
"""


@pytest.fixture
async def settings(tmp_path, sqlite_url, monkeypatch):
    """These taps come faster than any finger's, so the limit is raised."""
    monkeypatch.setattr(help_screen, "HelpScreen", TargetsPage)
    async with settings_here(tmp_path, database=sqlite_url, web_port=0, input_events_per_second=1000) as made:
        yield made


@asynccontextmanager
async def over_ssh(settings, _home):
    async with await Terminal.open(settings.port) as terminal:
        yield terminal


@asynccontextmanager
async def over_websocket(settings, _home):
    async with visitor(settings.web_port) as guest:
        yield await guest.socket()


@asynccontextmanager
async def in_local_terminal(_settings, home):
    terminal = LocalTerminal()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", LOCAL),
        env=environment(home / "local", TERM="xterm-256color", COLUMNS="80", LINES="24"),
        cwd=Path(__file__).parents[1],
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal.slave),
    )
    try:
        yield terminal
    finally:
        process.kill()
        await process.wait()
        terminal.close()


def groupings(reports):
    for breaks in product(("", "|"), repeat=len(reports) - 1):
        yield "".join(report + mark for report, mark in zip(reports, (*breaks, ""), strict=True)).split("|")


def cut_anywhere(text, random):
    """Except just after an Esc, which a busy machine could turn into the key."""
    cuts = random.sample([at for at in range(1, len(text)) if text[at - 1] != "\x1b"], 3)
    return [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)])]


def shuffled_targets(random):
    return cycle(random.sample(TARGETS, len(TARGETS)))


@pytest.mark.slow_variants
@pytest.mark.parametrize("door", [over_ssh, over_websocket, in_local_terminal])
async def test_every_tap_presses_once_in_any_grouping_and_at_any_gap(door, settings, tmp_path):
    random, sent, pressed = Random(0), {}, {}
    async with door(settings, tmp_path) as terminal:
        tally = await Tally(terminal).open()
        for number, gap, (kind, reports) in product(range(ROUNDS), GAPS, TAPS.items()):
            case, targets = (number, gap, kind), shuffled_targets(random)
            sent[case] = Counter()
            for grouping, target in zip([*groupings(reports), None], targets, strict=False):
                x, y = tally.places[target]
                parts = [part.format(x=x + 1, beside=x, y=y + 1) for part in grouping or reports]
                for part in parts if grouping else cut_anywhere("".join(parts), random):
                    terminal.type(part)
                    await asyncio.sleep(gap)
                sent[case][target] += 1
            pressed[case] = await tally.presses()
    assert pressed == sent, summary(sent.values(), pressed.values())


async def slide(tab, x, y, across, down):
    finger = await tab.context.new_cdp_session(tab.page)
    points = {
        "touchStart": [{"x": x, "y": y}],
        "touchMove": [{"x": x + across, "y": y + down}],
        "touchEnd": [],
    }
    for kind, touching in points.items():
        await finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touching})
    await finger.detach()


@pytest.mark.slow
@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["finger", "mouse"])
async def test_every_tap_in_a_browser_presses_once(settings, device):
    random, sent, typing = Random(0), Counter(), []
    async with chromium() as browser:
        tab = await Tab.open(browser, f"http://127.0.0.1:{settings.web_port}", device)
        tab.type = lambda key: typing.append(asyncio.create_task(tab.page.keyboard.press(key)))
        tally = await Tally(tab).open()
        points = {target: await tab.pixel(*place) for target, place in tally.places.items()}
        for number, target in zip(range(36 * ROUNDS), shuffled_targets(random), strict=False):
            if not tab.touch:
                await tab.page.mouse.click(*points[target], delay=1000 * GAPS[number % len(GAPS)])
            elif number % 4:
                await tab.page.touchscreen.tap(*points[target])
            else:
                await slide(tab, *points[target], across=random.randint(-24, 24), down=random.randint(-6, 6))
            sent[target] += 1
        if tab.touch:  # Swipes press nothing.
            await slide(tab, *points["Row1"], across=0, down=20)
            await slide(tab, *points[SLOT_LABEL], across=80, down=0)
        pressed = await tally.presses()
        await asyncio.gather(*typing)
    assert pressed == sent, summary([sent], [pressed])


def summary(sent, pressed):
    lost = sum((one - other).total() for one, other in zip(sent, pressed, strict=True))
    return f"{lost} of {sum(one.total() for one in sent)} taps were lost"
