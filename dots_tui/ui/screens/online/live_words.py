"""What the page of a live game says about it."""

import math

from dots_tui.games.state import SeatState
from dots_tui.online.terms import Terms
from dots_tui.online.wording import describe_terms, rating_news, series_text, stakes
from dots_tui.rules import other
from dots_tui.ui.text import COLOURS, Span

_ENDINGS = {"resign": "{} resigned.", "time": "{} ran out of time.", "abandoned": "{} did not come back."}


def away(state: SeatState) -> list[int]:
    live = state.record.live
    if live is None or state.record.over:
        return []
    return [side for side, since in enumerate(live.away_since, 1) if since and side != state.you]


def series(state: SeatState) -> str:
    """By colour, since a name may be long."""
    return series_text(state, (COLOURS[1], COLOURS[2]))


def terms(state: SeatState) -> list[Span]:
    record = state.record
    if record.live is None:
        return []
    words = f"{describe_terms(Terms.of(record))} · {stakes(record, state.you)}"
    return [(words, ""), (f"\n{series(state)}", "$muted")] if state.series else [(words, "")]


def takeback(state: SeatState) -> Span | None:
    if state.takeback_by is None or not state.you:
        return None
    asks = f"{COLOURS[state.takeback_by]} asks for a takeback."
    return (asks, "$accent bold") if state.takeback_to_answer else ("Takeback asked for...", "$accent")


def absence(state: SeatState, names: tuple[str, str], now: float) -> list[Span]:
    if not (sides := away(state)):
        return []
    news = [(f"{' and '.join(names[side - 1] for side in sides)} disconnected.", "$error bold")]
    if state.claim_at:
        wait = math.ceil(state.claim_at - now)
        deed = "claim the win" if state.record.counts else "call it off"
        news.append((f"\nYou can {deed}" + (f"\nin {wait} s." if wait > 0 else "."), "$foreground"))
    return news


def brief_absence(state: SeatState, now: float) -> list[Span]:
    wait = math.ceil((state.claim_at or 0) - now)
    claim = f" Claim in {wait} s." * (wait > 0)
    return (
        [(f"{COLOURS[sides[0]]} disconnected.", "$error bold"), (claim, "")] if (sides := away(state)) else []
    )


def outcome(state: SeatState, names: tuple[str, str]) -> list[Span]:
    """How it ended, and what it did to the player's rating."""
    record, you, rows = state.record, state.you, []
    if record.reason == "void":
        rows.append(("One side drew no line, so it does not count.", "$muted"))
    elif record.winner and record.reason in _ENDINGS:
        loser = other(record.winner)
        no_show = record.reason == "abandoned" and loser not in record.game.movers
        rows.append(
            (
                ("{} did not start." if no_show else _ENDINGS[record.reason]).format(
                    "You" if loser == you else names[loser - 1]
                ),
                "",
            )
        )
    if you and record.live and record.live.rating_changes:
        gained = record.live.rating_changes[you - 1] >= 0
        rows.append((rating_news(record, you), "$success" if gained else "$error"))
    return rows
