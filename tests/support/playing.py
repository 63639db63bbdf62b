"""Playing in the app over SSH, with a text connection alongside to say what the position is."""

from dots_tui.notation import line_name, parse_line, parse_size
from dots_tui.rules import Game


def game_of(state):
    board = parse_size(state["size"])
    return Game.of(board, [parse_line(board, name) for name in state["lines"]])


def first_empty(state):
    game = game_of(state)
    return line_name(game.board, game.empty_slots[0])


async def best_line(engine, state):
    game = game_of(state)
    values = (await engine.line_values(game, ms=None)).values
    return line_name(game.board, max(values, key=values.get))


def type_line(terminal, name):
    terminal.type(f":{name}\r")
