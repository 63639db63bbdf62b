"""Whose rating a rated game moves. The server applies this, and `wording` says it."""

from typing import Literal

from dots_tui.games.records import GameRecord, Live

RATED_GAMES_PER_PAIR = 5
FULL_GAME_LINES = 10
"""A game that ends sooner was given up, not won."""

Exemption = Literal["against a bot", "against a provisional rating", "given up early"]


def is_bot(record: GameRecord, side: int) -> bool:
    return record.bots[side - 1] or bool(record.live and record.live.known_bots[side - 1])


def exemption(record: GameRecord, live: Live, side: int) -> Exemption | None:
    """Why this rated game leaves that side's rating alone, as things stand."""
    me, them, won = side - 1, 2 - side, record.winner == side
    # A loser cannot take away the winner's points by turning into a bot in mid-game.
    if not is_bot(record, side) and (live.known_bots[them] or (record.bots[them] and not won)):
        return "against a bot"
    if live.established[me] and not live.established[them]:
        return "against a provisional rating"
    if won and len(record.game.lines) < FULL_GAME_LINES:
        return "given up early"
    return None
