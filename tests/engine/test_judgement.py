import itertools
from random import Random
from statistics import fmean

import numba
import numpy as np
import pytest

from dots_tui.engine import tree
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, members
from dots_tui.engine.judgement import Judgement
from dots_tui.engine.kernel.tree import MAX_MOVES, MOVE, open_chain
from dots_tui.rules import Board, Game
from tests.support.positions import lead, named, random_position


@pytest.fixture(autouse=True)
def new_tree():
    tree.shared().clear()


def judged(game, rounds=0, kind=Judgement):
    """Thinks for a number of rounds, however busy the machine is."""
    judgement, counter = kind(Layout.of(game), lead(game)), itertools.count()
    judgement.think(lambda: next(counter) >= rounds)
    return judgement


def positions(seed, count, board, empty, care=1.0):
    random = Random(seed)
    return [random_position(board, empty, random, care) for _ in range(count)]


def described(layout):
    return [(*tree.ends(chain), len(chain.boxes)) for chain in layout.chains()]


def test_opening_a_chain_leaves_what_the_board_does():
    def unordered(chains):
        return sorted((min(start, end), max(start, end), length) for start, end, length in chains)

    random, opened = Random(1), numba.njit(lambda chains, number: open_chain(chains, number))
    for _ in range(60):
        board = Board(random.randint(2, 6), random.randint(2, 6))
        layout = settle(Layout.of(random_position(board, board.slot_count // 2 + 1, random))).rest
        for number, chain in enumerate(layout.chains()):
            chains = np.zeros(len(layout.chains()), MOVE)
            chains[["start", "end", "length"]] = described(layout)
            count, fallen = opened(chains, number)
            offer = settle(layout.without(chain.opening))
            assert fallen == offer.boxes
            assert unordered(chains[["start", "end", "length"]][:count].tolist()) == unordered(
                described(offer.rest)
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "empty"), [(Board(5, 5), 35), (Board(4, 4), 27), (Board(7, 7), 48)], ids=str
)
def test_the_network_foresees_results_and_search_improves_on_it(solver, board, empty):
    games = positions(2, 80, board, empty)
    results = [(np.sign(lead(game) + solver.value(game)) + 1) / 2 for game in games]
    glanced, searched = (
        fmean((judged(game, rounds).win - result) ** 2 for game, result in zip(games, results, strict=True))
        for rounds in (0, 25)
    )
    assert searched < glanced < 0.7 * np.var(results)


@pytest.mark.slow
def test_the_search_finds_wins_that_few_lines_reach(solver):
    found = []
    for game in positions(3, 80, Board(5, 5), 35):
        layout = Layout.of(game)
        slots = [chain.opening for chain in layout.chains()]
        winning = [slot for slot in slots if solver.line_at_least(layout, slot, 1 - lead(game))]
        if 0 < len(winning) <= len(slots) / 5:
            found.append(judged(game, 60).ranked(slots)[0] in winning)
    assert len(found) >= 10 and fmean(found) >= 0.8


def test_estimates_of_lines_are_possible_and_close_even_with_boxes_on_offer(solver):
    errors = []
    for game in positions(4, 60, Board(4, 5), 20, care=0.85):
        judgement, values = judged(game, 10), solver.line_values(game)
        estimates, boxes = judgement.line_values(game.empty_slots), Layout.of(game).boxes_left
        assert all(abs(each) <= boxes and each % 2 == boxes % 2 for each in estimates.values())
        assert max(estimates.values()) == judgement.value
        errors += [abs(estimates[slot] - values[slot]) for slot in values]
    assert fmean(errors) < 1


@pytest.mark.parametrize("board", [Board(4, 5), Board(5, 5)])
def test_chances_of_lines_foresee_their_results_even_with_boxes_on_offer(solver, board):
    errors, on_offer = [], []
    for game in positions(8, 40, board, 24, care=0.85):
        judgement, values = judged(game, 20), solver.line_values(game)
        wins = judgement.line_wins(game.empty_slots)
        assert max(wins.values()) <= judgement.win
        for slot, value in values.items():
            error = abs(wins[slot] - (1 + np.sign(lead(game) + value)) / 2)
            (on_offer if any(map(game.closes, values)) else errors).append(error)
    assert fmean(errors) < 0.05 and fmean(on_offer) < 0.05


def test_the_estimated_margin_is_on_the_side_of_the_chance():
    for game in positions(5, 60, Board(5, 5), 40):
        judgement = judged(game, 5)
        assert (lead(game) + judgement.value > 0) == (judgement.win > 0.5)


@pytest.mark.parametrize(("ahead", "win"), [(26, 1), (-26, 0), (25, 0.9999), (-25, 0.0001)])
def test_only_a_lead_that_cannot_be_caught_is_certain(ahead, win):
    assert Judgement(Layout.of(named("5x5")), ahead).win == win


def test_a_mirrored_position_gets_the_same_chance():
    for game in positions(6, 5, Board(6, 8), 70):
        squares = map(game.board.slot_square, game.lines)
        mirrored = Game.of(Board(8, 6), [Board(8, 6).slot_at(y, x) for x, y in squares])
        assert judged(mirrored).win == pytest.approx(judged(game).win, abs=1e-3)


def test_a_game_that_is_already_won_is_still_played_for_the_margin(solver):
    best = []
    for game in positions(7, 30, Board(5, 5), 28):
        layout = settle(Layout.of(game)).rest
        judgement, counter = Judgement.for_play(layout, 40), itertools.count()
        judgement.think(lambda: next(counter) >= 20)  # noqa: B023
        slot = judgement.ranked(list(members(layout.empty)))[0]
        best.append(solver.line_value(layout, slot) == solver.layout_value(layout))
    assert fmean(best) > 0.8


def test_lines_that_are_ruled_out_get_no_visits():
    layout = Layout.of(named("5x5", "b1 a2"))
    root = tree.shared().root(layout, 0)
    judgement, counter = Judgement(layout, 0), itertools.count()
    kept = judgement.ranked([chain.opening for chain in layout.chains()])[-2:]
    judgement.search_only(kept)
    judgement.think(lambda: next(counter) >= 5)
    assert {root.chains[number].opening for number in np.flatnonzero(root.moves["visits"])} <= set(kept)


def test_a_search_without_a_limit_ends_when_the_tree_is_full_and_the_next_has_room():
    game = named("9x9")
    judgement = Judgement(Layout.of(game), 0)
    tree.shared()._tree["move_count"] = MAX_MOVES - 5000
    judgement.think(lambda: False)
    assert not tree.shared().root(Layout.of(game), 0).grow(1)
    judged(game)
    assert tree.shared().root(Layout.of(game), 0).grow(1)
