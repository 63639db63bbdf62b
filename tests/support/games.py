"""Finished games for tests to replay and review."""

from random import Random

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.notation import gamefile
from dots_tui.rules import Game

THROWN = "3x3 f1 b7 a6 e2 g4 f7 d1 f5 a2 d5 c4 d7 b3 a4 b5 c6 e6 g6 b1 c2 d3 e4 f3 g2"
"""Red could win 7-2 by declining two boxes, takes them with line 17, and loses 4-5."""
DEAR_CONTROL = (
    "5x5 b3 e6 g8 h7 f1 b1 k2 i4 a6 j9 k4 g10 j7 d1 k6 f7 e2 c10 a10 h3 a8 e10 i2 e4 j11 a4 d7 b7 h11 g4 h5 d9 "
    "d11 c2 d3 a2 h9 i8 k8 k10 i10 d5 b5 c4 c6 e8 c8 b9 b11 f11 f9 g6 f5 f3 i6 j5 g2 h1 j3 j1 "
)
"""Red's line 27, d7, gets control and loses 12-13. c8 leaves control to Blue, and wins."""


def game_of(text):
    return gamefile.read(text.encode()).game


def random_game(board, seed=1):
    """Boxes are taken and safe lines drawn, as a beginner would."""
    game, random = Game.of(board), Random(seed)
    while not game.over:
        empty = game.empty_slots
        game = game.play(
            random.choice([*filter(game.closes, empty)] or [*filter(game.is_safe, empty)] or empty)
        )
    return game


async def stored(services, game):
    """As the player's finished Classic game against Hard."""
    record = GameRecord(0, "classic", game, (services.account.profile.id, None), "hard")
    added = await services.backend.database.write(
        lambda tx: Games(tx).add(record.ended(game.winner, "boxes", 0))
    )
    return await services.archive.game(added.id)
