"""When to suggest another level of the computer."""

from dataclasses import dataclass

from dots_tui.engine import LEVELS
from dots_tui.play.games.state import SeatState
from dots_tui.play.ports import Transaction
from dots_tui.play.records import GameRecord

IN_A_ROW = 3
_LOOK_BACK = 20
"""Games of every kind."""


@dataclass(frozen=True)
class Suggestion:
    level: str
    harder: bool


def suggestion(tx: Transaction, player_id: int, ended: GameRecord) -> Suggestion | None:
    """The next level up or down, if the last few games against the computer were at one level and ended alike."""
    if not (ended.winner and ended.opponent in LEVELS):
        return None
    # A game that Undo reopened counts once, by its latest ending.
    games = {ended.match or ended.id: ended}
    for record in tx.games.finished(player_id, _LOOK_BACK):
        if record.kind == "classic" and record.opponent in LEVELS:
            games.setdefault(record.match or record.id, record)
    results = [_result(player_id, record) for record in games.values()][:IN_A_ROW]
    _, step = results[0]
    rank = LEVELS.index(ended.opponent) + step
    if results == results[:1] * IN_A_ROW and 0 <= rank < len(LEVELS):
        return Suggestion(LEVELS[rank], step > 0)
    return None


def _result(player_id: int, record: GameRecord) -> tuple[str, int]:
    """The level, and 1 for a win, 0 for a draw or -1 for a loss."""
    won = record.winner == SeatState.seen_by(player_id, record).you
    return record.opponent, 1 if won else -1 if record.winner else 0
