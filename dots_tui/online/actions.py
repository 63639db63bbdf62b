"""What a player or a spectator may do at a game between people.

The referee and the matchmaker refuse by these checks, and a seat lists its state's `actions` by the same ones.
"""

from dots_tui.errors import NotNow, Refused
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState


def check_abort(state: SeatState) -> None:
    state.check_playing()
    if state.record.counts:
        raise Refused("too-late", "This game counts now, so it can only be resigned.")


def check_claim(state: SeatState) -> float:
    """Returns from when."""
    state.check_playing()
    if state.claim_at is None:
        raise Refused("too-soon", "Your opponent is connected.")
    return state.claim_at


def check_takeback(state: SeatState) -> None:
    state.check_playing()
    if (live := state.record.live) is None or live.rated or live.tournament:
        raise Refused("no-takeback", "There is no takeback in a rated game or a tournament.")
    if state.you not in state.game.movers:
        raise NotNow("no-takeback", "You have drawn no line yet.")
    if state.takeback_to_answer:
        raise NotNow("no-takeback", "Your opponent has asked first. Accept or decline that.")
    if state.takeback_by:
        raise NotNow("no-takeback", "You have asked already.")


def check_answer_takeback(state: SeatState) -> None:
    state.check_playing()
    if not state.takeback_to_answer:
        raise Refused("no-such-offer", "Your opponent does not ask for a takeback now.")


def check_rematch(state: SeatState, latest_id: int | None) -> None:
    """`latest_id` is of the player's latest live game."""
    record = state.record
    if not (record.live and state.sides):
        raise Refused("no-game", "That is not one of your games with people.")
    if record.live.tournament:
        raise Refused("no-rematch", "A tournament's game has no rematch.")
    if not record.over:
        raise Refused("no-rematch", "That game is not over yet.")
    if not (record.correspondence or record.id == latest_id):
        raise Refused("no-rematch", "Only your latest live game has a rematch.")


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
