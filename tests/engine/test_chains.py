from random import Random

from dots_tui.engine.chains import Layout, structure
from dots_tui.rules import Board, other
from tests.support.positions import named, pictured, random_position


def boxes(chains):
    return sorted(sorted(chain.boxes) for chain in chains)


def test_groups_the_boxes():
    game = pictured("""
        +---+---+---+   +
        |       |   |   |
        +   +   +---+   +
        |       |   |   |
        +---+---+---+   +
                    |   |
        +---+---+---+   +
    """)
    found = structure(game)
    assert boxes(found.loops) == [[0, 1, 4, 5]]
    assert boxes(found.long_chains) == [[3, 7, 11]]
    assert not found.short_chains and not found.safe_lines
    assert found.favoured is None  # the chain along the bottom is open


def test_every_empty_slot_is_in_one_chain_and_safe_lines_are_safe():
    random = Random(1)
    for _ in range(60):
        game = random_position(Board(random.randint(1, 9), 5), random.randint(5, 60), random, care=0.9)
        assert sorted(slot for chain in Layout.of(game).chains() for slot in chain.slots) == game.empty_slots
        safe = [slot for slot in game.empty_slots if game.is_safe(slot) and not game.closes(slot)]
        found = structure(game)
        assert list(found.safe_lines) == safe
        assert all(len(chain.boxes) in (1, 2) for chain in found.short_chains)


def test_parity_follows_the_long_chain_rule():
    random, seen = Random(2), set()
    for side in (3, 5) * 100:
        game = random_position(Board(side, side), side * (side + 1), random)
        found = structure(game)
        if found.favoured and game.score == (0, 0):
            assert found.favoured == (2 if len(found.long_chains) % 2 else 1)
            seen.add((side, found.favoured))
    assert len(seen) == 4
    assert structure(named("3x3")).favoured is None


def test_with_only_long_chains_left_parity_favours_whoever_is_not_to_move():
    game = named("2x3", "b1 d1 f1 b3 d3 f3 b5 d5 f5")
    assert structure(game).favoured == other(game.turn)
