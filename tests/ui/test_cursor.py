from collections import deque
from random import Random

import pytest

from dots_tui.destination import Destination
from dots_tui.engine.levels import simple_line
from dots_tui.notation import line_name
from dots_tui.rules import Board, Game
from dots_tui.ui.board import cursor
from tests.support.games import random_game
from tests.ui.driving import playing, typed

CHAIN = ("b1", "d1", "f1", "b3", "d3", "f3", "a2")
"""It offers the top row, from c2 on."""


def arrows(game, slot):
    """Where each arrow leads, with the cursor's column as it is after any sideways step."""
    column = game.board.slot_square(slot)[0]
    return [
        *(cursor.along(game, slot, step) for step in (-1, 1)),
        *(cursor.up_or_down(game, slot, step, column) for step in (-1, 1)),
    ]


@pytest.mark.parametrize("board", [Board(2, 2), Board(2, 9), Board(9, 2), Board(5, 5)], ids=str)
def test_arrows_reach_every_empty_slot_and_no_drawn_one(board):
    whole = random_game(board)
    for game in map(whole.after, range(board.slot_count)):
        start = game.lines[-1] if game.lines else 0
        reached, waiting = set(), deque([start])
        while waiting:
            fresh = set(arrows(game, waiting.popleft())) - reached
            reached |= fresh
            waiting += fresh
        assert reached - {start} == set(game.empty_slots) - {start}


@pytest.mark.parametrize("step", [-1, 1])
def test_up_and_down_keep_their_column_and_jump_drawn_lines(step):
    board = Board(5, 5)
    for start in range(board.slot_count):
        column = board.slot_square(start)[0]
        drawn = cursor.up_or_down(Game.of(board), start, step, column)
        game, slot, visited = Game.of(board, [drawn]), start, set()
        for _ in range(6):
            visited.add(slot := cursor.up_or_down(game, slot, step, column))
        assert visited == {each for each in game.empty_slots if board.slot_square(each)[0] == column}


@pytest.mark.slow
async def test_taking_a_box_costs_at_most_two_presses_over_whole_games(services):
    chance, presses, boxes = Random(1), 0, 0
    async with playing(services, Destination("classic", Board(4, 4), "friend")) as user:
        for _ in range(2):
            while not (game := user.page.state.game).over:
                if not any(map(game.closes, game.empty_slots)):
                    await user.draw(line_name(game.board, simple_line(game, "medium", chance)))
                    user.page.stage.board.point_at(
                        chance.choice(game.empty_slots)
                    )  # The other player's cursor.
                    continue
                on_a_box = user.page.stage.board.cursor in filter(game.closes, game.empty_slots)
                keys = ["enter"] if on_a_box else ["tab", "enter"]
                await user.press(*keys)
                presses, boxes = presses + len(keys), boxes + len(user.page.state.game.boxes_just_closed)
            await user.press("n")
    assert boxes == 32 and presses <= 1.5 * boxes


async def test_the_cursor_follows_a_chain(services):
    async with playing(services, Destination("classic", Board(3, 3), "friend")) as user:
        await user.press("tab")
        assert user.shows("No box is on offer.")
        await user.draw(*CHAIN)
        await user.press("tab", "enter", "enter", " ")
        assert user.page.state.game.score == (0, 3)


@pytest.mark.parametrize(("delay", "gap"), [(0.25, 0.03), (0.5, 0.09), (0.66, 0.04)])
async def test_a_held_enter_takes_one_box_of_a_chain(services, delay, gap):
    async with playing(services, Destination("classic", Board(3, 3), "friend")) as user:
        await user.draw(*CHAIN)
        await user.press("tab")
        held = typed("\r" * 20)
        for index, key in enumerate(held):
            key.time = 1000 + (index and delay + index * gap - gap)
        await user.send(*held)
        assert user.page.state.game.score == (0, 1)
        await user.press("left", "tab", "enter")
        assert user.page.state.game.score == (0, 2)
