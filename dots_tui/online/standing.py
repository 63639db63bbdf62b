"""How the two players of a game stand, in words: their ratings, and their series."""

from dots_tui.play.games.state import SeatState
from dots_tui.play.records import GameRecord


def rating_points(record: GameRecord, side: int) -> int | None:
    """From before the game, until it has changed them."""
    live = record.live
    if live is None or (points := live.ratings[side - 1]) is None:
        return None
    return points + (live.rating_changes[side - 1] if live.rating_changes else 0)


def rating_text(record: GameRecord, side: int) -> str:
    if record.live is None or (points := rating_points(record, side)) is None:
        return ""
    return f"{points}{'' if record.live.established[side - 1] else '?'}"


def rating_news(record: GameRecord, side: int) -> str:
    if not (record.live and record.live.rating_changes):
        return ""
    now = rating_text(record, side)  # The first release did not store it.
    return f"Rating {record.live.rating_changes[side - 1]:+}" + f", now {now}" * bool(now)


def series_text(state: SeatState, names: tuple[str, str]) -> str:
    if (points := state.series) is None:
        return ""
    score, leader = f"{max(points):g}-{min(points):g}", 1 + (points[1] > points[0])
    if points[0] == points[1]:
        return f"Series level at {score}"
    return f"{'You lead' if leader == state.you else f'{names[leader - 1]} leads'} the series {score}"
