"""The engine does not help a player with a game that counts."""

from collections.abc import Iterable
from itertools import accumulate
from math import comb

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.rules import Board, Game
from dots_tui.storage.transaction import Transaction

_Drawn = tuple[Board, int]

TELLING_LINES = 3
"""With fewer lines drawn, too many unrelated games look like this one when turned, or with a line added."""
_COINCIDENCE = 10_000
"""An unrelated position is taken for a continuation of a game at most once in this many, for each way round."""


def check_may_analyse(
    tx: Transaction, player_id: int, positions: Iterable[Game], code: str = "game-in-progress"
) -> None:
    """The positions that led to these count too, or drawing on from a refused one would get round it."""
    if Games(tx).playing([player_id]):
        raise Refused(code, "There are no hints or reviews while you have a live game.")
    shown = {seen for game in positions for seen in _passed(game)[min(TELLING_LINES, len(game.lines)) :]}
    _check_not_in_slow_game(tx, player_id, shown, code)


def check_not_relayed(tx: Transaction, player_id: int, position: Game) -> None:
    """Copying an opponent's lines into a game against the computer would get its replies to them."""
    live, shown = Games(tx).current(player_id, "online"), {(position.board, position.drawn)}
    if live and not live.over and _gives_away(live.game, shown):
        raise Refused("game-in-progress", "That is a position of your live game. Finish that game first.")
    if position.drawn.bit_count() >= TELLING_LINES:
        _check_not_in_slow_game(tx, player_id, shown, "game-in-progress")


def _check_not_in_slow_game(tx: Transaction, player_id: int, positions: set[_Drawn], code: str) -> None:
    match = Games(tx).current(player_id, "streak")
    if match and not match.over and _gives_away(match.game, positions):
        raise Refused(code, "That is a position of your Streak match. Finish the match first.")
    for record in Games(tx).correspondence(player_id):
        # Twenty games that last for weeks would shut most others out by their first line alone.
        if _gives_away(record.game, positions, min(TELLING_LINES, len(record.game.lines))):
            raise Refused(
                code, f"That is a position of your correspondence game {record.id}. Finish it first."
            )


def _passed(game: Game) -> list[_Drawn]:
    """What was drawn at its start, and after each line."""
    masks = accumulate((1 << slot for slot in game.lines), initial=game.start.drawn)
    return [(game.board, drawn) for drawn in masks]


def _gives_away(game: Game, positions: set[_Drawn], from_line: int = 0) -> bool:
    """Whether one is a position that `game` has reached, or its present one in disguise, or some lines on from that."""
    reached = {drawn for _, drawn in _passed(game)[from_line:] if drawn}
    images = _images(game) if game.drawn.bit_count() >= TELLING_LINES else []
    most = game.drawn.bit_count() + _lines_ahead(game)
    return any(
        drawn in reached or (drawn.bit_count() <= most and any(image & drawn == image for image in images))
        for board, drawn in positions
        if board == game.board
    )


def _lines_ahead(game: Game) -> int:
    """How many lines can be added to its position before an unrelated game might well hold all of its lines."""
    lines, empty = len(game.lines), len(game.empty_slots)
    ways = comb(lines + empty, lines)
    return max(
        more for more in range(empty + 2) if more <= 1 or comb(lines + more, lines) * _COINCIDENCE <= ways
    )


def _images(game: Game) -> list[int]:
    """The drawn slots, in every way that the board can be turned or mirrored."""
    board = game.board
    squares = [board.slot_square(slot) for slot in range(board.slot_count) if game.is_drawn(slot)]
    views = [squares, [(y, x) for x, y in squares]] if board.rows == board.cols else [squares]
    views += [[(2 * board.cols - x, y) for x, y in view] for view in views]
    views += [[(x, 2 * board.rows - y) for x, y in view] for view in views]
    return [sum(1 << (board.slot_at(x, y) or 0) for x, y in view) for view in views]
