import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.notation import diagram, play_named
from dots_tui.rules import Board, Game, Start
from tests.support.play import refused

boards = st.builds(Board, st.integers(1, 9), st.integers(1, 9))


def played(rows, cols, names):
    return play_named(Game.of(Board(rows, cols)), names.split())


def test_the_fourth_side_wins_the_box_and_another_move():
    game = played(2, 2, "b1 a2 c2 b3")
    assert (game.score, game.turn, game.boxes_just_closed) == ((0, 1), 2, (0,))
    assert diagram(game).splitlines() == [
        "    a b c d e",
        " 1  +---+   +",
        " 2  | 2 |",
        " 3  +---+   +",
        " 4",
        " 5  +   +   +",
    ]


def test_two_boxes_with_one_line_give_one_extra_move():
    game = played(2, 2, "b1 d1 a2 e2 b3 d3 c2")
    assert (game.score, game.turn) == ((2, 0), 1)
    assert play_named(game, ["b5"]).turn == 2


def test_declining_the_last_two_boxes_of_a_chain_passes_the_turn():
    opened = played(1, 4, "b1 d1 f1 h1 b3 d3 f3 h3 a2")
    declined = play_named(opened, ["c2", "e2", "i2"])
    assert (opened.turn, declined.turn, declined.owners) == (2, 1, (2, 2, 0, 0))


def test_play_goes_on_when_the_winner_is_certain_and_an_even_board_can_be_drawn():
    assert played(1, 3, "b1 d1 b3 d3 a2 c2 e2").winner is None
    assert played(1, 2, "b1 b3 a2 d1 d3 c2 e2").winner == 2
    assert played(1, 2, "b1 b3 a2 d1 c2 d3 e2").winner == 0


@pytest.mark.parametrize(("slot", "code"), [(-1, "bad-line"), (12, "bad-line"), (0, "line-taken")])
def test_a_bad_line_is_refused(slot, code):
    with refused(code):
        played(2, 2, "b1").play(slot)


@given(boards)
def test_squares_slots_and_boxes_agree(board):
    assert [board.slot_at(*board.slot_square(slot)) for slot in range(board.slot_count)] == [
        *range(board.slot_count)
    ]
    for box, sides in enumerate(board.box_sides):
        x, y = board.box_square(box)
        assert board.box_at(x, y) == box
        assert [board.slot_square(slot) for slot in sides] == [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]


@given(boards, st.randoms(use_true_random=True))
def test_any_game_gives_out_every_box_and_keeps_the_turn_only_on_a_capture(board, random):
    game = Game.of(board)
    for slot in random.sample(range(board.slot_count), board.slot_count):
        after = game.play(slot)
        assert after.score[game.turn - 1] - game.score[game.turn - 1] == game.closes(slot)
        assert (after.turn == game.turn) == bool(game.closes(slot))
        game = after
    assert game.over and sum(game.score) == board.box_count
    assert game == Game.of(board, game.lines)


def test_turns_go_round_and_first_place_can_be_shared():
    game = play_named(
        Game.of(Start(Board(1, 2), score=(0, 0, 0), turn=3)), ["b1", "b3", "a2", "d1", "c2", "d3", "e2"]
    )
    assert game.movers == (3, 1, 2, 3, 1, 1, 2)
    assert (game.score, game.places, game.winner) == ((1, 1, 0), (1, 1, 3), 0)


@given(boards, st.integers(2, 4), st.randoms(use_true_random=True))
def test_among_any_number_a_line_passes_the_turn_to_the_next_seat_unless_it_closes_a_box(
    board, seats, random
):
    game = Game.of(Start(board).among(seats))
    for slot in random.sample(range(board.slot_count), board.slot_count):
        before, game = game, game.play(slot)
        assert game.turn == (
            before.turn if before.closes(slot) else [*range(2, seats + 1), 1][before.turn - 1]
        )
    assert (len(game.score), sum(game.score), game.preset) == (seats, board.box_count, None)
    leaders = [seat for seat, boxes in enumerate(game.score, 1) if boxes == max(game.score)]
    assert game.winner == (leaders[0] if len(leaders) == 1 else 0)
    assert game.after(len(game.lines)) == game


@pytest.mark.parametrize(("score", "turn"), [((0,), 1), ((0,) * 5, 1), ((0, 0), 3), ((0, 0, 0), 4)])
def test_a_start_has_two_to_four_seats_and_one_of_them_opens(score, turn):
    with refused("bad-position"):
        Start(Board(2, 2), score=score, turn=turn)
