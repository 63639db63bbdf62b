"""Draws the lines that a record gives by their place on the grid."""

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import check_empty
from dots_tui.rules import Game


def draw_at(game: Game, x: int, y: int, written: str) -> Game:
    slot = game.board.slot_at(x, y)
    if slot is None:
        raise Refused("bad-line", f"{quoted(written)} is off the {game.board} board.")
    check_empty(game, slot)
    return game.play(slot)


def check_mover(game: Game, player: int, names: tuple[str, str], written: str) -> None:
    if player != game.turn:
        raise Refused(
            "not-your-turn",
            f"{quoted(written)} is {names[player - 1]}'s, but it is {names[game.turn - 1]}'s turn.",
        )
