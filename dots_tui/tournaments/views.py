"""What anyone may read about tournaments."""

from dots_tui.errors import Refused, quoted
from dots_tui.play.tournaments.records import Summary, Tournament
from dots_tui.play.tournaments.standings import tournament_of
from dots_tui.storage.transaction import SqlTransaction

PLAYED_LISTED = 10


def find(tx: SqlTransaction, code: str) -> Summary:
    summary = tx.tournaments.get(code)
    if summary is None:
        raise Refused("no-such-tournament", f"There is no tournament {quoted(code, 32)}.")
    return summary


def tournament(code: str, tx: SqlTransaction) -> Tournament:
    # In this order, each read holds all that the one before it speaks of, whatever is committed between them.
    summary = find(tx, code)
    meetings = tx.tournaments.meetings(summary)
    return tournament_of(summary, tx.tournaments.entrants(summary), meetings)


def listed(tx: SqlTransaction) -> tuple[Summary, ...]:
    unfinished = sorted(tx.tournaments.unfinished(), key=lambda one: (one.status == "open", -one.players))
    # So a host takes a rude code off the list by banning its maker.
    return tuple(one for one in (*unfinished, *tx.tournaments.played(PLAYED_LISTED)) if one.organiser_id)
