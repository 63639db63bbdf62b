"""What a live game will count for, in a few words."""

from dots_tui.play.accounts.profile import Profile
from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord


def describe_terms(terms: Terms) -> str:
    return f"{terms.board.rows}×{terms.board.cols} · {terms.clock or 'no clock'}"


def quick_play_stakes(terms: Terms, profile: Profile) -> tuple[bool, str]:
    """Whether quick play on these terms can be rated, and a sentence that says so."""
    if profile.guest:
        return False, "Casual: rated games need an SSH key."
    if not terms.may_be_rated:
        return False, "Casual: rated is 5×5 with a clock."
    return True, "Rated, if your opponent has a key."


def stakes(record: GameRecord, side: int | None) -> str:
    """What a live game counts for, to the player on that side or to a spectator."""
    return "rated" if record.live and record.live.rated else "casual"
