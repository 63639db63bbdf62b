"""OpenSpiel's Dots and Boxes, which numbers slots as we do: its alpha-beta search and its MCTS bot."""

from typing import Any

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

from dots_tui.rules import Game


def _state(game: Game, margin: bool) -> Any:
    parameters = {"num_rows": game.board.rows, "num_cols": game.board.cols, "utility_margin": margin}
    state = pyspiel.load_game("dots_and_boxes", parameters).new_initial_state()
    for slot in game.lines:
        state.apply_action(slot)
    return state


def alpha_beta(game: Game) -> int:
    state = _state(game, margin=True)
    margin, _ = alpha_beta_search(state.get_game(), state, maximum_depth=game.board.slot_count + 1)
    return round(margin) - (game.score[game.turn - 1] - game.score[2 - game.turn])


def mcts_line(game: Game, ms: int, seed: int) -> int:
    """The C++ bot, with random playouts and its solver on, thinking for as long as it is given."""
    state = _state(game, margin=False)
    bot = pyspiel.MCTSBot(
        state.get_game(),
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2,
        max_simulations=10**8,
        max_memory_mb=500,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=ms / 1000,
    )
    return int(bot.step(state))
