"""The reports that make up a tap, as the reader hands them on."""

import pytest
from textual import constants, events

from dots_tui.ui.terminal.reader import InputReader

MOVE, PRESS, RELEASE = b"\x1b[<35;5;3M", b"\x1b[<0;5;3M", b"\x1b[<0;5;3m"
DRAG, OLD_TAP = b"\x1b[<32;6;3M", b"\x1b[M %#\x1b[M#%#"
TAP = ["MouseDown 4,2", "MouseUp 4,2"]


def told(messages):
    return [
        one.key if isinstance(one, events.Key) else f"{type(one).__name__} {one.x},{one.y}"
        for one in messages
    ]


@pytest.mark.parametrize(
    ("reads", "meant"),
    [
        ([MOVE + PRESS, RELEASE], TAP),
        ([MOVE + b"a"], ["a"]),
        ([PRESS + RELEASE + MOVE], [*TAP, "MouseMove 4,2"]),
        ([PRESS, MOVE, RELEASE], TAP),
        ([PRESS, DRAG, RELEASE], [TAP[0], "MouseMove 5,2", TAP[1]]),
        ([b"\x1b[M0%#\x1b[M3%#"], TAP),  # The old style, with Ctrl held.
    ],
)
def test_input_keeps_its_order_and_an_overtaken_movement_is_dropped(reads, meant):
    reader = InputReader()
    assert told(event for data in reads for event in reader.events(data)) == meant


@pytest.mark.parametrize("tap", [PRESS + RELEASE, OLD_TAP], ids=["new style", "old style"])
def test_a_tap_may_be_cut_at_any_byte(tap):
    for cut in range(1, len(tap)):
        reader = InputReader()
        assert told(reader.events(tap[:cut]) + reader.events(tap[cut:])) == TAP, cut


def test_a_tap_survives_a_long_silence_at_any_byte():
    tap = PRESS + RELEASE
    for cut in range(1, len(tap)):
        reader = InputReader()
        heard = told(reader.events(tap[:cut]) + reader.silence() + reader.events(tap[cut:]))
        if tap[:cut].endswith(b"\x1b"):  # Nothing could tell it from the key.
            heard.remove("escape")
        assert heard == TAP, cut


def test_keys_after_a_report_that_never_ends_count():
    reader = InputReader()
    assert told(reader.events(PRESS[:-3]) + reader.silence() + reader.events(b"5m")) == ["5", "m"]


def test_an_escape_waits_longer_while_a_release_is_due():
    reader = InputReader()
    reader.events(PRESS + RELEASE[:1])
    assert reader.patience > constants.ESCAPE_DELAY
    reader.events(RELEASE[1:] + b"\x1b")
    assert reader.patience == constants.ESCAPE_DELAY


def test_a_limit_never_takes_the_release_from_a_press():
    reader = InputReader()
    assert told(reader.events((PRESS + RELEASE) * 3, most=1)) == TAP
    assert told(reader.events(PRESS, most=1) + reader.events(RELEASE * 3, most=0)) == TAP


def test_a_key_ends_a_press_whose_release_never_came():
    reader = InputReader()
    reader.events(PRESS + b"a")
    assert [type(event) for event in reader.events(b"\x1b[<35;9;9M")] == [events.MouseMove]
