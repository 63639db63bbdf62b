"""What each step of a lesson says, put to the solver."""

import re
from itertools import groupby
from random import Random

import pytest

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, structure
from dots_tui.engine.levels import simple_line
from dots_tui.engine.solver import Solver
from dots_tui.learn.drill import plainest_best
from dots_tui.learn.lessons import FIRST_OPPONENT, LESSONS
from dots_tui.learn.review import final_margins
from dots_tui.notation import line_name, play_named
from dots_tui.rules import Board, Game

STEPS = {f"{lesson.key} {n}": step for lesson in LESSONS for n, step in enumerate(lesson.steps, 1)}


class Position:
    """As seen by the player of a step."""

    def __init__(self, solver, game, player):
        self.solver, self.game, self.player = solver, game, player
        found = structure(game)
        self.safe = self.named(found.safe_lines)
        self.long, self.short, self.loops = (
            sorted(len(chain.boxes) for chain in chains)
            for chains in (found.long_chains, found.short_chains, found.loops)
        )
        self.offered = settle(Layout.of(game)).boxes

    def named(self, slots):
        return {line_name(self.game.board, slot) for slot in slots}

    def __call__(self, names):
        return Position(self.solver, play_named(self.game, names.split()), self.player)

    @property
    def score(self):
        """With best play from here."""
        game = self.game
        margin = max(final_margins(game, self.solver.line_values(game)).values())
        mine = (game.board.box_count + (margin if game.turn == self.player else -margin)) // 2
        return f"{mine}-{game.board.box_count - mine}"

    @property
    def best(self):
        values = self.solver.line_values(self.game)
        return self.named(slot for slot in values if values[slot] == max(values.values()))

    @property
    def endings(self):
        """Every position in which a best turn can leave the opponent."""
        if self.game.turn != self.player:
            return [self]
        return [ending for name in self.best for ending in self(name).endings]


def safe_1(p):
    assert p.best == p.safe
    assert all((end.safe, end.long, end.short) == (set(), [9], []) for end in p.endings)


def safe_2(p):
    assert p.offered == 1 and p.best == {"g2"}
    assert p("g2").best == p("g2").safe == {"b1"}
    assert not p("g2 b1").safe


def count_1(p):
    assert p.best == {"b3"}
    assert {name: len(p(name).safe) for name in p.safe} == {"b3": 0, "b1": 1, "a4": 1}


def chains_1(p):
    assert (p.safe, p.short, p.long) == (set(), [1], [8])
    assert all(end.offered == 1 and end.long == [8] for end in p.endings)


def double_cross_1(p):
    assert (p.offered, p.long, p.best) == (2, [5], {"g2"})
    assert (p("e2 g2").safe, p("e2 g2").short, p("e2 g2").score) == (set(), [], "4-5")
    assert p("g2").offered == 2


def double_cross_2(p):
    assert p.offered >= 3
    assert all((end.offered, len(end.long), end.short, end.safe) == (2, 1, [], set()) for end in p.endings)


def loops_1(p):
    assert Position(p.solver, p.game.after(len(p.game.lines) - 1), p.player).loops == [4]
    assert p.offered == 4 and p.best == {"e2"}
    assert [p("e2").game.closes(slot) for slot in p("e2").game.empty_slots].count(2) == 2
    assert p("e2").long == [5]


def loops_2(p):
    assert Position(p.solver, p.game.after(len(p.game.lines) - 1), p.player).loops == [6]
    assert (p.offered, p.long) == (6, [6])
    assert all((end.offered, sum(end.game.score)) == (4, 2) for end in p.endings)


def middle_1(p):
    assert (p.safe, p.short, p.long, p.best) == (set(), [2], [7], {"c6"})
    assert settle(Layout.of(p("c6").game)).handout == 0
    assert p("a6").score == "2-7"


def parity_1(p):
    assert (p.player, p.long, p.best) == (2, [], {"e4"})
    assert len(p("e4").long) == 1 and structure(p("e4").game).favoured == 2
    assert (len(p("c4").long), p("c4").score, structure(p("c4").game).favoured) == (2, "4-5", 1)


def parity_2(p):
    assert (p.player, len(p.long), structure(p.game).favoured) == (1, 3, 2)
    assert all(len(end.long) == 4 and structure(end.game).favoured == 1 for end in p.endings)


def change_1(p):
    assert (p.player, len(p.long)) == (2, 2)
    assert all((end.long, end.safe) == ([9], set()) for end in p.endings)


def change_2(p):
    assert len(p.long) == 1 and len(p.safe) == 2
    assert all((len(p(name).long), p(name).score) == (2, "2-7") for name in p.safe)
    assert all((end.offered, len(end.long)) == (1, 1) for end in p.endings)


def count(p):
    """The sum that the lesson on control teaches."""
    return sum(n - 4 for n in p.long) + sum(n - 8 for n in p.loops) + 4


def worth(p):
    """To whoever has control once the boxes on offer are gone."""
    return -p.solver.layout_value(settle(Layout.of(p.game)).rest)


def played_out(p):
    """Each chain or loop that is opened, as the lesson plays it: whether by the player, and its boxes."""
    game, opened = p.game, []
    while not game.over:
        slot, found = plainest_best(game, p.solver.line_values(game)), structure(game)
        chains = [] if settle(Layout.of(game)).boxes else [*found.long_chains, *found.loops]
        opened += [(game.turn == p.player, len(chain.boxes)) for chain in chains if slot in chain.slots]
        game = game.play(slot)
    return opened


def openings(p, kind, length):
    chains = getattr(structure(p.game), kind)
    return p.named(slot for chain in chains if len(chain.boxes) == length for slot in chain.slots)


def control_1(p):
    assert (p.offered, p.long, p.loops, count(p), worth(p)) == (4, [3, 5, 11], [], 11, 11)
    assert all((end.offered, end.long) == (2, p.long) for end in p.endings)


def control_2(p):
    assert (p.offered, p.long, p.loops, worth(p)) == (3, [7], [4, 4], 1)
    assert all((end.game.score[0] - p.game.score[0], end.loops) == (3, [4]) for end in p.endings)


def control_3(p):
    assert (p.offered, p.long, p.loops, count(p), worth(p)) == (4, [5, 6], [4], 3, 3)
    assert all(end.game.score[0] - p.game.score[0] == 4 for end in p.endings)


def which_1(p):
    assert (p.safe, p.short, p.best) == (set(), [], openings(p, "long_chains", 3))


def which_2(p):
    assert (p.safe, p.short, p.long, p.loops, p.best) == (set(), [], [4, 6], [4, 6], openings(p, "loops", 4))
    assert {p(name).score for name in p.named(p.game.empty_slots) - p.best} == {"11-14"}


def which_3(p):
    assert (count(p), p.best) == (-1, openings(p, "loops", 4))
    assert {p(name).score for name in openings(p, "long_chains", 3)} == {"12-13"}
    assert all(worth(p(name)) < 4 for name in p.best)


def lost_fight_1(p):
    assert (p.player, len(p.long), structure(p.game).favoured, p.loops, p.best) == (1, 3, 2, [], {"e4"})
    assert p("e4").loops == [4] and played_out(p("e4"))[0] == (True, 4)
    assert {p(name).score for name in p.safe - p.best} == {"9-16"}


def lost_fight_2(p):
    assert p.safe and all(int(p(name).score.split("-")[0]) < 13 for name in p.safe)
    for end in p.endings:
        game = end.game
        while not Layout.of(game).only_long_chains:
            game = game.play(plainest_best(game, p.solver.line_values(game)))
        assert (end.offered, game.turn, Position(p.solver, game, p.player).loops) == (1, p.player, [4, 6])


def only_one_line_wins(p):
    *_, second, best = sorted(final_margins(p.game, p.solver.line_values(p.game)).values())
    return second < 0 < best


def opening_1(p):
    assert (p.player, len(p.long), p.best) == (1, 1, {"g8"}) and only_one_line_wins(p)
    assert len(p("g8").long) == 2 and [mine for mine, _ in played_out(p("g8"))] == [False] * 2


def opening_2(p):
    assert (p.player, len(p.long), p.best) == (2, 2, {"h1"}) and only_one_line_wins(p)
    assert len(p("h1").long) == 3 and [mine for mine, _ in played_out(p("h1"))] == [False] * 3


def test_every_step_takes_little_search():
    """Its searches have no time limit, even on a slow server."""
    for step in STEPS.values():
        fresh = Solver(table_mb=1)
        fresh.line_values(step.game)
        assert fresh.nodes < 50_000


@pytest.mark.parametrize("name", STEPS)
def test_the_solver_confirms_a_step(solver, name):
    step = STEPS[name]
    position = Position(solver, step.game, step.game.turn)
    globals()[re.sub("[ -]", "_", name)](position)
    (promised,) = re.findall(r"[Yy]ou win (\d+-\d+)", step.moral)
    mine, theirs = map(int, promised.split("-"))
    assert position.score == promised and mine > theirs
    assert position.best != position.named(step.game.empty_slots)


def turns(game):
    return len([*groupby(game.movers)])


def dots(game):
    return (game.board.rows + 1) * (game.board.cols + 1)


@pytest.mark.parametrize("board", [Board(3, 3), Board(2, 4), Board(5, 5)], ids=str)
def test_a_game_has_a_turn_for_each_dot_and_each_line_that_closes_two_boxes(board):
    for seed in range(20):
        game = Game.of(board, Random(seed).sample(range(board.slot_count), board.slot_count))
        doubles = sum(game.after(count).closes(slot) == 2 for count, slot in enumerate(game.lines))
        assert turns(game) == dots(game) + doubles


@pytest.mark.parametrize(("name", "long_chains"), [("parity 1", 1), ("double-cross 2", 2), ("parity 2", 4)])
def test_with_control_kept_the_turns_are_the_dots_and_the_long_chains_less_one(solver, name, long_chains):
    game = start = STEPS[name].game
    while not game.over:
        values, decline = solver.line_values(game), settle(Layout.of(game))
        keeps = not decline.free and values.get(decline.decline) == max(values.values())
        game = game.play(
            decline.decline if keeps and game.turn == start.turn else plainest_best(game, values)
        )
    assert turns(game) == dots(game) + long_chains - 1 and game.movers[-1] == start.turn


def test_the_parity_lesson_counts_its_dots():
    for step in STEPS["parity 1"], STEPS["parity 2"]:
        assert f"{step.game.board} has {dots(step.game)} dots" in step.task


def test_only_steps_about_an_open_loop_have_one_to_mark():
    marked = {name: len(step.opened_loop.boxes) for name, step in STEPS.items() if step.opened_loop}
    assert marked == {"loops 1": 4, "loops 2": 6, "control 3": 4}


def test_the_first_opponent_takes_the_boxes_that_a_lesson_hands_back():
    for name in "double-cross 1", "loops 1":
        game = STEPS[name].game
        assert all(game.closes(simple_line(game, FIRST_OPPONENT, Random(seed))) for seed in range(10))


def test_each_lesson_has_a_key_of_its_own():
    assert len({lesson.key for lesson in LESSONS}) == len(LESSONS)
