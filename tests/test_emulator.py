"""The tests' terminal shows just what pyte's own does."""

import pyte
from hypothesis import given
from hypothesis import strategies as st

from tests.support.emulator import Emulator

SEQUENCES = (
    *("m", "0m", "1;7m", "31m", "38;5;200;48;2;1;2;3m", "22;39m"),
    *("H", "2;3H", "3;8H", "9;99H", ";2H", "?7l", "?7h", "4h", "4l", "K", "2J", "2D"),
)
PIECES = [*(f"\x1b[{one}" for one in SEQUENCES), "a", "━━ ●", "long enough to wrap", "李", "\u0301", "\r\n"]


@given(st.lists(st.sampled_from(PIECES), min_size=20).map("".join), st.integers(1, 60))
def test_whatever_is_written_and_wherever_it_is_cut(output, step):
    ours, theirs = Emulator(8, 3), pyte.Screen(8, 3)
    pyte.Stream(theirs).feed(output)
    for start in range(0, len(output), step):
        ours.feed(output[start : start + step])
    assert ours.buffer == theirs.buffer
    assert (ours.cursor.x, ours.cursor.y) == (theirs.cursor.x, theirs.cursor.y)
