"""When a tournament's game is forfeited, so that one missing player cannot hold up everyone."""

from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.online.queries.presence import Presence
from dots_tui.rules import other
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.plan import FIRST_LINE_SECONDS
from dots_tui.tournaments.records import Meeting, Turn

UNCLOCKED_ABSENT_SECONDS = 120
"""For a player who drops after their first line, where no clock would end the game."""


def turn_of(record: GameRecord, since: float) -> Turn:
    """The line that comes next, awaited from `since`."""
    live, mover, movers = record.live, record.game.turn, record.game.movers
    assert live
    awaited = next((side for side in (mover, 1, 2) if side not in movers), 0)
    seconds = FIRST_LINE_SECONDS if awaited == mover else None
    return Turn(record.revision, awaited, max(since, live.excused_until[mover - 1]), seconds)


def missing(tx: Transaction, meeting: Meeting, record: GameRecord) -> list[int]:
    """The sides that forfeit now."""
    live = record.live
    assert live

    def forfeits(side: int) -> bool:
        player_id, away_since = record.player_ids[side - 1], live.away_since[side - 1]
        if player_id is None:
            return True
        if (opponent := SeatState(record, (other(side),))).no_show and opponent.claim_at is not None:
            return tx.now >= opponent.claim_at
        if away_since is not None:
            since = max(live.excused_until[side - 1], away_since)
            return not live.clocks and tx.now >= since + UNCLOCKED_ABSENT_SECONDS
        if side != record.turn or meeting.turn.revision != record.revision:
            return False
        due_at = turn_of(record, meeting.turn.since).due_at
        # Or their server may have died first.
        return due_at is not None and tx.now >= due_at and (Presence(tx).heard_from(player_id) or 0) >= due_at

    return [] if record.over else [side for side in (1, 2) if forfeits(side)]


def did_not_show(record: GameRecord, side: int) -> bool:
    """Whether, by this finished game, that player seems to have gone."""
    if record.reason in ("boxes", "resign"):
        return False
    away = record.live is not None and record.live.away_since[side - 1] is not None
    return away or (record.winner != side and side not in record.game.movers)
