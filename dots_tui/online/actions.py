"""Which seat of a live game a spectator may ask for. The server applies this, and screens offer it."""

from dots_tui.errors import Refused
from dots_tui.play.records import GameRecord


def empty_seat(record: GameRecord) -> int:
    """The side of the guest who has dropped, or a refusal with the reason."""
    live = record.live
    if record.over:
        raise Refused("game-over", "This game is over.")
    if live and (live.tournament or record.correspondence):
        kind = "tournament" if live.tournament else "correspondence"
        raise Refused("no-seat", f"Seats cannot change hands in a {kind} game.")
    away = [side for side, since in enumerate(live.away_since, 1) if since is not None] if live else []
    if live is None or not away:
        raise Refused("no-seat", "No seat is empty.")
    if live.rated:
        raise Refused("no-seat", "Seats cannot change hands in a rated game.")
    if len(away) == 2:
        raise Refused("player-away", "Both players are away, so nobody can let you in.")
    if not live.guests[away[0] - 1]:
        raise Refused("no-seat", "That seat is not a guest's, so it is kept for its player.")
    return away[0]


def dropped_guests(record: GameRecord) -> list[int]:
    """Their sides. A code gets such a seat even where nobody is there to ask."""
    live = None if record.over else record.live
    return [side for side in (1, 2) if live and live.guests[side - 1] and live.away_since[side - 1]]


def askable_seat(record: GameRecord) -> int | None:
    try:
        return empty_seat(record)
    except Refused:
        return None
