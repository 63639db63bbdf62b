import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.geometry import Region

from dots_tui.rules import Board, Game
from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.text import cells, width_of, wrapped
from dots_tui.ui.paint.theme import Theme
from dots_tui.ui.widgets.board import BoardView
from dots_tui.ui.widgets.geometry import Geometry, middle_of
from dots_tui.ui.widgets.slot import Look, Slot

boards = st.builds(Board, st.integers(1, 9), st.integers(1, 9))
runs = st.tuples(
    st.integers(-3, 12), st.integers(-1, 3), st.text("ab 李雷━", max_size=8), st.sampled_from(["red", "text"])
)


def painted(puts):
    canvas = Canvas(12, 3, Theme())
    for put in puts:
        canvas.put(*put)
    return canvas


@given(st.lists(runs), st.lists(runs))
def test_changes_turn_one_picture_into_the_next(first, second):
    old, new, screen = painted(first), painted(second), pyte.Screen(12, 3)
    pyte.Stream(screen).feed(old.changes_since(None) + new.changes_since(old))
    assert [[screen.buffer[y][x].data for x in range(12)] for y in range(3)] == new.glyphs
    assert all(cell_len("".join(row)) == 12 for row in new.glyphs)
    assert new.changes_since(painted(second)) == ""


@given(st.text())
def test_no_text_can_carry_a_control_or_direction_character(text):
    shown = "".join(cells(text + "\u202e\x1b\x9b"))
    assert not set(shown) & {*map(chr, range(32)), "\x9b", "\u202e"}


@given(st.text("ab 李\n", max_size=60), st.integers(2, 20))
def test_wrapping_fits_and_loses_no_word(text, width):
    rows = wrapped(text, width)
    assert all(width_of(row) <= width for row in rows)
    assert "".join("".join(part for row in rows for part, _ in row).split()) == "".join(text.split())


@given(boards, st.integers(2, 8))
def test_a_tap_on_or_beside_a_slot_means_it_and_on_a_dot_or_a_middle_means_none(board, pitch):
    geometry = Geometry(board, pitch)
    for slot in range(board.slot_count):
        region = geometry.square(*board.slot_square(slot))
        assert {geometry.slot_near(x, y) for x in region.column_range for y in region.line_range} == {slot}
        x, y = middle_of(region)
        if pitch > 3:
            beside = [(x, y - 1), (x, y + 1)] if board.is_horizontal(slot) else [(x - 1, y), (x + 1, y)]
            assert [geometry.slot_near(*cell) for cell in beside] == [slot, slot]
    for square in ((0, 0), (1, 1), (2, 2)):
        assert geometry.slot_near(*middle_of(geometry.square(*square))) is None


@pytest.mark.parametrize("board", [Board(2, 2), Board(2, 9), Board(5, 5)])
def test_the_cursor_reaches_every_slot_and_each_step_can_be_undone(board):
    view, reached = BoardView(), set()
    view.game = Game.of(board)
    view.point_at(0)
    for _ in range(2 * board.rows + 1):
        for _ in range(board.cols + 1):
            start = view.cursor
            for across, down in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                view.step(across, down)
            assert view.cursor == start
            view.step(1, 0)
            reached.add(view.cursor)
        view.step(0, 1)
    assert len(reached) == board.slot_count


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("depth", ["truecolor", "256", "16", "none"])
@pytest.mark.parametrize("name", ["dark", "light"])
def test_every_look_of_a_slot_is_its_own(name, depth, ascii_only):
    plain = Look(0, newest=False, cursor=False, hint=False, label=None)
    looks = [plain, plain._replace(hint=True), plain._replace(mover=1), plain._replace(mover=1, newest=True)]
    looks += [look._replace(cursor=True) for look in looks[:3]]
    seen = set()
    for look in looks:
        slot, canvas = Slot("a2", horizontal=False), Canvas(1, 1, Theme(name, depth, ascii_only))
        slot.place = Region(0, 0, 1, 1)
        slot.paint(canvas, look)
        seen.add(canvas.changes_since(None))
    assert len(seen) == len(looks)
