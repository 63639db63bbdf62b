"""What anyone may read about tournaments."""

from dots_tui.errors import Refused, quoted
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.queries import StoredTournaments
from dots_tui.tournaments.records import Summary, Tournament
from dots_tui.tournaments.standings import tournament_of

PLAYED_LISTED = 10


def find(tx: Transaction, code: str) -> Summary:
    summary = StoredTournaments(tx).get(code)
    if summary is None:
        raise Refused("no-such-tournament", f"There is no tournament {quoted(code, 32)}.")
    return summary


def tournament(code: str, tx: Transaction) -> Tournament:
    # In this order, each read holds all that the one before it speaks of, whatever is committed between them.
    summary = find(tx, code)
    meetings = StoredTournaments(tx).meetings(summary)
    return tournament_of(summary, StoredTournaments(tx).entrants(summary), meetings)


def listed(tx: Transaction) -> tuple[Summary, ...]:
    unfinished = sorted(
        StoredTournaments(tx).unfinished(), key=lambda one: (one.status == "open", -one.players)
    )
    # So a host takes a rude code off the list by banning its maker.
    return tuple(
        one for one in (*unfinished, *StoredTournaments(tx).played(PLAYED_LISTED)) if one.organiser_id
    )
