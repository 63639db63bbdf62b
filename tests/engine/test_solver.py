import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest

from dots_tui.engine import team
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, members
from dots_tui.engine.kernel.compiler import entry_point
from dots_tui.engine.kernel.graph import LOOP, MAX_CHAINS
from dots_tui.engine.kernel.moves import list_keys
from dots_tui.engine.kernel.playout import play
from dots_tui.engine.kernel.stack import new_stack
from dots_tui.engine.kernel.table import bounds, new_table, store
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.notation import line_name, parse_size
from dots_tui.rules import Board, Game
from tests.support.positions import enumerated, named, pictured, random_position

SOLVED = [json.loads(line) for line in Path(__file__).with_name("positions.jsonl").read_text().splitlines()]
SHAPES = {
    "a loop with a tail": """
        +---+---+---+---+
        |
        +   +   +---+---+
        |       |
        +---+---+---+---+
    """,
    "two loops on one tail": """
        +---+---+---+---+---+
        |                   |
        +   +   +---+   +   +
        |       |   |       |
        +---+---+---+---+---+
    """,
    "a figure of eight": """
        +---+---+---+
        |       |   |
        +   +   +---+
        |           |
        +---+   +   +
            |       |
        +   +---+---+
    """,
    "three chains between two junctions": """
        +---+---+---+
        |           |
        +   +   +   +
        |           |
        +---+---+---+
        |
        +---+---+---+
    """,
    "separate loops and a chain": """
        +---+---+---+---+
        |       |       |
        +   +   +   +   +
        |       |       |
        +---+---+---+---+
        |
        +   +---+---+---+
    """,
}


@pytest.mark.parametrize(("size", "value"), [("1x1", -1), ("2x2", 2), ("2x3", -2), ("3x3", -3), ("3x4", 0)])
def test_known_values_of_empty_boards(solver, size, value):
    assert solver.value(named(size)) == value


def test_solved_positions(solver):
    for position in SOLVED:
        game = named(position["size"], position["lines"])
        assert solver.value(game) == position["value"], position
        if "line_values" in position:
            values = solver.line_values(game)
            assert {line_name(game.board, slot): values[slot] for slot in values} == position["line_values"]


MORE_SIZES = [pytest.param(size, marks=pytest.mark.slow) for size in ("1x6", "2x3", "2x7", "4x4", "9x9")]


@pytest.mark.parametrize("care", [1.0, 0.8, 0.0], ids=["careful", "mixed", "boxes-on-offer"])
@pytest.mark.parametrize("size", ["3x3", "5x5", *MORE_SIZES])
def test_agrees_with_plain_enumeration(solver, size, care):
    random = Random(f"{size} {care}")
    for _ in range(8):
        game = random_position(parse_size(size), random.randint(8, 13), random, care)
        assert solver.line_values(game) == enumerated(game), game.lines


@pytest.mark.parametrize("shape", SHAPES)
def test_loops_and_tails_opened_in_every_way(solver, shape):
    random, whole = Random(shape), pictured(SHAPES[shape])
    for opened in [0, *[1, 2, 3, 4] * 4]:
        game = whole.play(*random.sample(whole.empty_slots, opened))
        assert solver.line_values(game) == enumerated(game), game.lines


@pytest.mark.slow
def test_enclosed_regions_with_boxes_on_offer(solver):
    """With the rim drawn, chains end at each other, so fours to give back are common."""
    random, board = Random(4), Board(3, 4)
    inner = [slot for slot, boxes in enumerate(board.slot_boxes) if len(boxes) == 2]
    for _ in range(150):
        empty = random.sample(inner, random.randint(8, 11))
        game = Game.of(board, [slot for slot in range(board.slot_count) if slot not in empty])
        assert solver.line_values(game) == enumerated(game), game.lines


def test_a_late_9x9_position_with_more_than_64_empty_slots_is_consistent(solver):
    game = random_position(Board(9, 9), 66, Random(2))
    assert solver.value(game) == max(solver.line_values(game).values())


def test_a_test_against_a_target_agrees_with_the_value(solver):
    random = Random(5)
    for _ in range(30):
        game = random_position(Board(4, 4), 20, random, care=0.9)
        layout, slot = Layout.of(game), random.choice(game.empty_slots)
        value = solver.line_value(layout, slot)
        reached = [solver.line_at_least(layout, slot, value + extra) for extra in (-2, -1, 0, 1, 2)]
        assert reached == [True, True, True, False, False]


@pytest.mark.slow
def test_a_move_in_the_kernel_leads_to_the_same_graph_as_on_the_board(solver):
    random = Random(6)
    for _ in range(20):
        layout = settle(Layout.of(random_position(Board(6, 6), 45, random))).rest
        for number, chain in enumerate(solver.load(layout)):
            solver.load(layout)
            played = play(solver.graphs, number), solver.graphs["key"][0]
            offer = settle(layout.without(chain.opening))
            solver.load(offer.rest)
            assert played == (offer.boxes, solver.graphs["key"][0])


def test_a_table_that_overflows_stays_exact():
    position = SOLVED[-3]
    small = Solver(table_mb=1)
    assert small.value(named("3x4")) == 0
    assert small.value(named(position["size"], position["lines"])) == position["value"]
    assert small.nodes > 5 * 2**17


@pytest.mark.slow
def test_a_key_is_listed_for_each_move_without_making_it(solver):
    """A wrong key that is some other graph's would give a wrong value."""
    list_keys_of = entry_point(lambda graphs, keys: list_keys(graphs[0], keys))
    random, keys = Random(7), np.zeros(MAX_CHAINS + 1, np.int64)
    games = [pictured(picture) for picture in SHAPES.values()]
    for game in games + [random_position(Board(5, 5), random.randint(20, 36), random) for _ in range(60)]:
        chains = solver.load(settle(Layout.of(game)).rest)
        for _ in range(4):
            start = solver.graphs[:1].copy()
            left = list(members(int(start["chains"][0])))
            list_keys_of(start, keys)
            for number in random.sample(left, len(left)):
                solver.graphs[:1] = start
                play(solver.graphs, number)
                returns = 0 < start["start"][0, number] == start["end"][0, number] < LOOP
                assert (keys[number] == solver.graphs["key"][0]) != returns, (game.lines, chains[number])


def test_two_entries_for_one_key_give_the_tighter_of_each_bound():
    """As when two threads prove the same graph at once."""

    @entry_point
    def after_both(stacks):
        store(stacks[0].table, 12345, -3, 9, 1)
        store(stacks[0].table, 12345, -6, 4, 1)
        return bounds(stacks[0].table, 12345, 20)

    _memory, table = new_table(1)
    assert after_both(new_stack(table)) == (-3, 4)


@pytest.mark.parametrize("table_mb", [1, 16])
def test_threads_agree_with_solved_positions(monkeypatch, table_mb):
    monkeypatch.setattr(team, "NODES_ALONE", 50)
    together = Solver(table_mb, threads=3)
    for position in SOLVED[-12:-3]:
        assert together.value(named(position["size"], position["lines"])) == position["value"], position


def test_only_a_long_search_starts_threads(monkeypatch):
    started = []
    monkeypatch.setattr(
        team, "ThreadPoolExecutor", lambda size: started.append(size) or ThreadPoolExecutor(size)
    )
    together = Solver(16, threads=3)
    assert (together.value(named("2x3")), started) == (-2, [])
    assert (together.value(named("3x4")), set(started)) == (0, {2})


@pytest.mark.parametrize("threads", [1, 3])
def test_a_stopped_search_spoils_nothing_and_leaves_no_thread(threads):
    fresh, before = Solver(16, threads=threads), set(threading.enumerate())
    with pytest.raises(Unsolved), fresh.until(lambda: fresh.nodes > 2 * team.NODES_ALONE):
        fresh.value(named("5x5"))
    assert set(threading.enumerate()) <= before
    assert fresh.value(named("3x4")) == 0


def test_node_count_signature():
    """Any change to the search's behaviour shows here. If it is meant, benchmark it and update the count."""
    fresh, random = Solver(table_mb=16), Random(1)
    for _ in range(5):
        fresh.value(random_position(Board(5, 5), 36, random))
    fresh.value(named("3x3"))
    assert fresh.nodes == 113_339
