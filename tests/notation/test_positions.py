import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_start, start_in_full, start_name
from dots_tui.notation.gamefile import GameFile, read, write
from dots_tui.rules import Board, Game, Start


@st.composite
def unfinished_games(draw):
    board = Board(draw(st.integers(1, 9)), draw(st.integers(1, 9)))
    slots = draw(st.permutations(range(board.slot_count)))
    count = draw(st.integers(0, board.slot_count - 1))
    return Game.of(board, slots[:count]), slots[count:]


@given(unfinished_games())
def test_a_position_written_and_read_plays_on_to_the_same_end(case):
    game, rest = case
    start = Start(game.board, game.drawn, game.score, game.turn)
    assert parse_start(start_name(start)) == parse_start(start_in_full(start)) == start
    whole, resumed = game.play(*rest), Game.of(start, rest)
    assert (resumed.score, resumed.winner, resumed.lines) == (whole.score, whole.winner, tuple(rest))
    assert resumed.after(0) == Game.of(start)
    assert read(write(GameFile(resumed, {"Red": "3x3/b1"})).encode()).game == resumed


@pytest.mark.parametrize(
    ("typed", "in_full"),
    [
        ("3x3/b1d1a2c2b3/0-1/blue", "3x3/b1d1b3a2c2/0-1/blue"),
        (" 3X3 / B3 c2,a2 d1 b1 / 1-0 ", "3x3/b1d1b3a2c2/1-0/red"),
        ("3x3/b1/blue", "3x3/b1/0-0/blue"),
        ("3x3//blue", "3x3//0-0/blue"),
        ("2x2/Swedish", "2x2/b1d1b5d5a2e2a4e4/0-0/red"),
        ("2x3/icelandic", "2x3/b5d5f5a2a4/0-0/red"),
    ],
)
def test_spellings(typed, in_full):
    assert start_in_full(parse_start(typed)) == in_full


def test_a_named_board_keeps_its_name_and_a_plain_one_its_size():
    start = parse_start("5x5/icelandic")
    names = [line_name(start.board, slot) for slot in range(60) if start.drawn >> slot & 1]
    assert start_name(parse_start(f"5x5/{''.join(reversed(names))}")) == "5x5/icelandic"
    assert start_name(parse_start("5x5//0-0/red")) == "5x5" and Game.of(parse_start("5x5/")).preset is None


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3x3/b1a2c2b3", "1 box is closed"),
        ("3x3/b1/1-0", "0 boxes are closed"),
        ("3x3/b2", "b2"),
        ("3x3/z1", "z1"),
        ("3x3/finnish", "swedish or icelandic"),
        ("3x3/b1/green", "a score and a turn"),
        ("10x10/b1", "not a size"),
        ("1x1/swedish/1-0", "nothing left"),
        ("3x3/" + "b1" * 600, "at most"),
    ],
)
def test_a_wrong_position_gets_its_cause(typed, cause):
    with pytest.raises(Refused, match=cause) as refused:
        parse_start(typed)
    assert refused.value.code == "bad-position"


@pytest.mark.parametrize(
    ("text", "start", "count"),
    [
        ("Size: 3x3/Swedish\n1. b3 2. d3", "3x3/swedish", 2),
        ("Size: 3x3\n3x3/b1/blue b3 # 3x3/d1", "3x3/b1/blue", 1),
        ("Ada v Bo (3x3/icelandic)\nb3", "3x3/icelandic", 1),
        ("3x3/b1/c2/d5", "3x3", 3),
    ],
)
def test_a_game_file_can_begin_from_one(text, start, count):
    game = read(text.encode()).game
    assert (start_name(game.start), len(game.lines)) == (start, count)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n3x3/b1a2c2b3 d1", "Line 2: .* add up to 1"),
        ("3x3/swedish b1", "b1 is already drawn"),
        ("3x3 d3\n3x3/swedish", "Line 2: That is a second position"),
    ],
)
def test_and_is_told_where_it_is_wrong(text, message):
    with pytest.raises(Refused, match=message):
        read(text.encode())
