"""The engine does not help a player with a game that counts."""

from collections.abc import Iterable
from itertools import accumulate, islice

from dots_tui.errors import Refused
from dots_tui.play.ports import Transaction
from dots_tui.rules import Game

TELLING_LINES = 3
"""With fewer lines drawn, too many unrelated games look like this one when turned, or with a line added."""


def check_may_analyse(
    tx: Transaction, player_id: int, positions: Iterable[Game], code: str = "game-in-progress"
) -> None:
    if tx.games.playing([player_id]):
        raise Refused(code, "There are no hints or reviews while you have a live game.")
    _check_not_in_slow_game(tx, player_id, [*positions], code)


def check_not_relayed(tx: Transaction, player_id: int, position: Game) -> None:
    """Copying an opponent's lines into a game against the computer would get its replies to them."""
    live = tx.games.current(player_id, "online")
    if live and not live.over and _gives_away(live.game, [position]):
        raise Refused("game-in-progress", "That is a position of your live game. Finish that game first.")
    if position.drawn.bit_count() >= TELLING_LINES:
        _check_not_in_slow_game(tx, player_id, [position], "game-in-progress")


def _check_not_in_slow_game(tx: Transaction, player_id: int, positions: list[Game], code: str) -> None:
    match = tx.games.current(player_id, "streak")
    if match and not match.over and _gives_away(match.game, positions):
        raise Refused(code, "That is a position of your Streak match. Finish the match first.")
    for record in tx.games.correspondence(player_id):
        # Twenty games that last for weeks would shut most others out by their first line alone.
        if _gives_away(record.game, positions, min(TELLING_LINES, len(record.game.lines))):
            raise Refused(
                code, f"That is a position of your correspondence game {record.id}. Finish it first."
            )


def _gives_away(game: Game, positions: Iterable[Game], from_line: int = 0) -> bool:
    """Whether one is a position that `game` has reached, or its present one in disguise, or a line on from that."""
    boards = accumulate((1 << slot for slot in game.lines), initial=game.start.drawn)
    reached = {drawn for drawn in islice(boards, from_line, None) if drawn}
    images = _images(game) if game.drawn.bit_count() >= TELLING_LINES else []
    return any(
        position.drawn in reached
        or any(
            image & position.drawn == image and (image ^ position.drawn).bit_count() <= 1 for image in images
        )
        for position in positions
        if position.board == game.board
    )


def _images(game: Game) -> list[int]:
    """The drawn slots, in every way that the board can be turned or mirrored."""
    board = game.board
    squares = [board.slot_square(slot) for slot in range(board.slot_count) if game.is_drawn(slot)]
    views = [squares, [(y, x) for x, y in squares]] if board.rows == board.cols else [squares]
    views += [[(2 * board.cols - x, y) for x, y in view] for view in views]
    views += [[(x, 2 * board.rows - y) for x, y in view] for view in views]
    return [sum(1 << (board.slot_at(x, y) or 0) for x, y in view) for view in views]
