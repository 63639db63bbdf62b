"""When a tournament's game is forfeited, so that one missing player cannot hold up everyone."""

from dots_tui.games.records import GameRecord
from dots_tui.online.queries.presence import Presence
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.plan import FIRST_LINE_SECONDS
from dots_tui.tournaments.records import Meeting

ABSENT_SECONDS = 30
"""For a player who is not connected, and has drawn no line."""
UNCLOCKED_ABSENT_SECONDS = 120
"""For one who drops later, where no clock would end the game."""


def awaited(record: GameRecord) -> int:
    """The side whose first line comes next, or 0."""
    return next((side for side in (record.game.turn, 1, 2) if side not in record.game.movers), 0)


def missing(tx: Transaction, meeting: Meeting, record: GameRecord) -> list[int]:
    """The sides that forfeit now."""
    live = record.live
    assert live

    def forfeits(side: int) -> bool:
        player_id, away_since = record.player_ids[side - 1], live.away_since[side - 1]
        excused_until = live.excused_until[side - 1]
        since = max(meeting.awaited_since, excused_until)
        if player_id is None:
            return True
        if away_since is not None and side not in record.game.movers:
            return tx.now >= max(since, away_since) + ABSENT_SECONDS
        if away_since is not None:
            return not live.clocks and tx.now >= max(excused_until, away_since) + UNCLOCKED_ABSENT_SECONDS
        due_at = since + FIRST_LINE_SECONDS
        if not (side == record.turn == meeting.awaited == awaited(record) and tx.now >= due_at):
            return False
        return (Presence(tx).heard_from(player_id) or 0) >= due_at  # Or their server may have died first.

    return [] if record.over else [side for side in (1, 2) if forfeits(side)]


def did_not_show(record: GameRecord, side: int) -> bool:
    """Whether, by this finished game, that player seems to have gone."""
    if record.reason in ("boxes", "resign"):
        return False
    away = record.live is not None and record.live.away_since[side - 1] is not None
    return away or (record.winner != side and side not in record.game.movers)
