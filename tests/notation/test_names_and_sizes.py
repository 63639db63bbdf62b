import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.errors import Refused
from dots_tui.notation import describe_size, line_name, parse_line, parse_size
from dots_tui.rules import Board
from tests.support.play import refused

BOARD = Board(2, 3)


@pytest.mark.parametrize("typed", ["f3", "F3", " f 3\r", "\ufefff3", "ｆ３", "f03"])
def test_a_line_may_be_typed_loosely(typed):
    assert line_name(BOARD, parse_line(BOARD, typed)) == "f3"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("z9", "off the board"),
        ("b0", "off the board"),
        ("-1", "not a line"),
        ("", "not a line"),
        ("a1", "a1 is a dot, not a line. b1"),
        ("b2", "b2 is a box, not a line. b1"),
    ],
)
def test_what_is_not_a_line_gets_the_reason(typed, reason):
    with refused("bad-line") as caught:
        parse_line(BOARD, typed)
    assert reason in caught.value.message


def test_every_line_of_the_largest_board_reads_back():
    board = Board(9, 9)
    assert [parse_line(board, line_name(board, slot)) for slot in range(180)] == [*range(180)]


@pytest.mark.parametrize("typed", ["5x5", "5X5", "5×5", "5", " 5 x 5 "])
def test_a_size_may_be_typed_loosely(typed):
    assert parse_size(typed) == Board(5, 5)


@pytest.mark.parametrize("typed", ["1x5", "10", "5x", "0", "x", "5x5x5", "9" * 5000])
def test_a_size_out_of_range_is_refused(typed):
    with refused("bad-size"):
        parse_size(typed, smallest=2)


def test_sizes_are_described_in_boxes_and_dots():
    assert describe_size(parse_size("2x3")) == "2×3 boxes, 3×4 dots"


@given(st.text())
def test_a_refusal_is_always_one_short_printable_line(typed):
    try:
        assert 0 <= parse_line(BOARD, typed) < BOARD.slot_count
    except Refused as refusal:
        assert refusal.message.isprintable() and len(refusal.message) < 100
