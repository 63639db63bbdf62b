"""A player's past Classic games."""

from dots_tui.play.games.solo import succeed
from dots_tui.play.records import GameRecord
from dots_tui.rules import Board
from tests.support.games import random_game


async def ended_classic(services, history, match=0):
    """Stores games such as "hard+ club- club=": a win, a loss and a draw. The last is the open one."""
    me = services.account.profile.id

    def add(tx, opponent, result):
        games = (random_game(Board(2, 2) if result == "=" else Board(3, 3), seed) for seed in range(100))
        game = next(game for game in games if game.winner == "=+-".index(result))
        record = GameRecord(
            0, "classic", game, (me, me if opponent == "friend" else None), opponent, match=match
        )
        succeed(tx, tx.games.current(me, "classic"), record.ended(game.winner, "boxes", 0))
        return tx.games.current(me, "classic")

    return await services.backend.store.write(
        lambda tx: [add(tx, word[:-1], word[-1]) for word in history.split()]
    )
