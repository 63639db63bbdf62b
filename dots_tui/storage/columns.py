"""How a game's start and lines are written in a column."""

from functools import cache, lru_cache

from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_start
from dots_tui.rules import Board, Game
from dots_tui.storage.faults import damaged


@cache
def _names(board: Board) -> tuple[str, ...]:
    return tuple(line_name(board, slot) for slot in range(board.slot_count))


@cache
def _slots(board: Board) -> dict[str, int]:
    return {name: slot for slot, name in enumerate(_names(board))}


stored_start = lru_cache(256)(parse_start)


def stored_game(size: str, lines: str) -> Game:
    try:
        start = stored_start(size)
        slots = _slots(start.board)
        return Game.of(start, (slots[name] for name in lines.split()))
    except (KeyError, Refused) as error:
        raise damaged() from error


def lines_column(game: Game) -> str:
    names = _names(game.board)
    return " ".join(names[slot] for slot in game.lines)
