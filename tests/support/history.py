"""A player's past Classic games."""

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.rules import Board
from dots_tui.solo.seat import succeed
from tests.support.games import random_game


async def ended_classic(services, history):
    """Stores games such as "hard+ club- club=": a win, a loss and a draw. The last is the open one."""
    me = services.account.profile.id

    def add(tx, opponent, result):
        games = (random_game(Board(2, 2) if result == "=" else Board(3, 3), seed) for seed in range(100))
        game = next(game for game in games if game.winner == "=+-".index(result))
        record = GameRecord(0, "classic", game, (me, me if opponent == "friend" else None), opponent)
        succeed(tx, Games(tx).current(me, "classic"), record.ended(game.winner, "boxes", 0))
        return Games(tx).current(me, "classic")

    return await services.backend.database.write(
        lambda tx: [add(tx, word[:-1], word[-1]) for word in history.split()]
    )


def many_games(tx, player_id, count, board=Board(5, 5)):  # noqa: B008
    """The ids of that many finished Classic games, oldest first. Every three end at the same instant."""
    games = [random_game(board, seed) for seed in range(min(count, 3))]
    ids = []
    for number in range(count):
        game, friend = games[number % len(games)], number % 7 == 0
        sides, opponent = (player_id, player_id if friend else None), "friend" if friend else "hard"
        record = GameRecord(0, "classic", game, sides, opponent)
        ids.append(Games(tx).add(record.ended(game.winner, "boxes", tx.now + number // 3)).id)
    return ids
