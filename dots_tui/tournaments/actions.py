"""What a player may do to a tournament. `Requests` refuses by this, and screens offer the rest."""

from typing import Literal, get_args

from dots_tui.errors import Refused
from dots_tui.tournaments.records import Entrant, Summary, Tournament

Action = Literal["join", "leave", "start", "stop", "remove"]


def refusal(action: Action, summary: Summary, player_id: int, entry: Entrant | None) -> Refused | None:
    if action not in ("join", "leave") and summary.organiser_id != player_id:
        return Refused("not-organiser", f"Only the organiser, {summary.organiser}, can do that.")
    if summary.status == "over" and action != "stop":
        return Refused("tournament-over", "That tournament is over.")
    if action == "join" and entry and entry.state == "removed":
        return Refused("removed", "The organiser has removed you from this tournament.")
    return None


def _changes_nothing(action: Action, summary: Summary, entry: Entrant | None) -> bool:
    """Such a request is harmless, but not worth offering."""
    return {
        "join": entry is not None and entry.state == "active",
        "leave": not (entry and entry.entered),
        "start": summary.status != "open",
        "stop": summary.status == "over",
        "remove": not summary.players,
    }[action]


def allowed(tournament: Tournament, player_id: int) -> frozenset[Action]:
    """Too few players, or too many, are left for the request to explain."""
    summary, row = tournament.summary, tournament.row_of(player_id)
    entry = row.entrant if row else None
    return frozenset(
        action
        for action in get_args(Action)
        if not (refusal(action, summary, player_id, entry) or _changes_nothing(action, summary, entry))
    )
