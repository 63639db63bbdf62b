"""What the page of a live game says about it."""

from dots_tui.games.state import SeatState
from dots_tui.online.terms import Terms
from dots_tui.online.wording import describe_terms, rating_news, series_text, stakes
from dots_tui.rules import other
from dots_tui.ui.screens.game_parts import names_at
from dots_tui.ui.text import COLOURS, Span

_ENDINGS = {"resign": "{} resigned.", "time": "{} ran out of time.", "abandoned": "{} did not come back."}


def series(state: SeatState) -> str:
    """By colour, since a name may be long."""
    return series_text(state, (COLOURS[1], COLOURS[2]))


def terms(state: SeatState) -> list[Span]:
    record = state.record
    if record.live is None:
        return []
    words = f"{describe_terms(Terms.of(record))} · {stakes(record, state.you)}"
    return [(words, ""), (f"\n{series(state)}", "$muted")] if state.series else [(words, "")]


def outcome(state: SeatState) -> list[Span]:
    """How it ended, and what it did to the player's rating. A span to a row."""
    record, you, rows = state.record, state.you, []
    if record.reason == "void":
        rows.append(("One side drew no line, so it does not count.", "$muted"))
    elif record.winner and record.reason in _ENDINGS:
        loser = other(record.winner)
        no_show = record.reason == "abandoned" and loser not in record.game.movers
        ending = "{} did not start." if no_show else _ENDINGS[record.reason]
        rows.append((ending.format("You" if loser == you else names_at(state)[loser - 1]), ""))
    if you and record.live and record.live.rating_changes:
        gained = record.live.rating_changes[you - 1] >= 0
        rows.append((rating_news(record, you), "$success" if gained else "$error"))
    return rows
