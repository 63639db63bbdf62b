"""A game's state, as JSON and as sentences."""

from collections.abc import Sequence
from typing import Any

from dots_tui.engine.levels import stage_of
from dots_tui.games.clocks import clock_face
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.notation import diagram, line_name, start_in_full
from dots_tui.notation.words import listed
from dots_tui.online.terms import Terms, is_bot
from dots_tui.online.wording import (
    marked_names,
    rating_change,
    rating_points,
    rating_text,
    series_text,
    stakes,
)
from dots_tui.rules import other
from dots_tui.solo import wording
from dots_tui.solo.keyboard import initials
from dots_tui.text.reply import Reply


def state_reply(
    state: SeatState, before: SeatState | None, now: float, picture: bool = False, watching: int = 0
) -> Reply:
    """`before` is the state last told, if this one carries on from it."""
    same_game = before and before.record.id == state.record.id
    change = _what_changed(state, before.record) if before and same_game else _opening(state, watching)
    words = " ".join(filter(None, [change, _score(state), _clocks(state, now), _prospect(state)]))
    fields = _fields(state, now) | ({"watching": watching} if state.record.live else {})
    return Reply("state", f"{_picture(state)}\n{words}" if picture else words, **fields)


def _line_names(record: GameRecord) -> list[str]:
    return [line_name(record.game.board, slot) for slot in record.game.lines]


def _fields(state: SeatState, now: float) -> dict[str, Any]:
    record = state.record
    fields: dict[str, Any] = {
        "game": record.kind,
        "size": str(record.game.board),
        "start": record.game.preset and start_in_full(record.game.preset),
        "lines": _line_names(record),
        "score": record.game.score,
        "you": state.you,
        "turn": record.turn,
        "winner": record.winner,
        "streak": record.streak,
        "id": record.id,
    }
    if record.kind == "classic":
        fields["opponent"] = record.opponent
    if record.seats:
        fields["players"] = record.names
    if record.lost_streak is not None:
        fields |= {"lost_streak": record.lost_streak, "level": stage_of(record.match).name.lower()}
    if live := record.live:
        away = [since is not None for since in live.away_since]
        fields |= {
            "players": record.names,
            "clock": str(Terms.of(record).clock or "none"),
            "clocks_ms": state.clocks_ms(now),
            "rated": live.rated and record.reason != "void",
            "stakes": stakes(record, state.you),
            "bots": [is_bot(record, 1), is_bot(record, 2)],
            "away": away,
            "ratings": [rating_points(record, 1), rating_points(record, 2)],
            "series": state.series,
            "takeback": state.takeback_by,
        }
        if live.tournament:
            fields["tournament"] = live.tournament
        if record.over:
            fields["reason"] = record.reason
    return fields


def _name(state: SeatState, player: int) -> str:
    return "You" if player == state.you else state.record.names[player - 1]


def _yours_first(state: SeatState) -> Sequence[int]:
    return (2, 1) if state.you == 2 else range(1, state.game.seats + 1)


def _opening(state: SeatState, watching: int) -> str:
    record = state.record
    title = {
        "streak": f"Streak, match {record.match}",
        "classic": f"Classic {record.game.board}",
    }.get(record.kind, f"Game {record.id}, {record.game.board}")
    names = marked_names(record) if record.live else record.names
    if record.seats:
        names = tuple(map("{} ({})".format, names, initials(names)))
    players = [
        ("You" if side == state.you else names[side - 1])
        + (f" ({rating})" if (rating := rating_text(record, side)) else "")
        for side in _yours_first(state)
    ]
    counts = f" It is {stakes(record, state.you)}." if record.live and not record.over else ""
    if state.series and not record.over:
        counts += f" {series_text(state, record.names)}."
    if watching:
        counts += f" {watching} watching."
    drawn = f" Drawn: {' '.join(_line_names(record))}." if record.game.lines else ""
    return f"{title}: {listed(players) if players[2:] else ' against '.join(players)}.{counts}{drawn}"


def _what_changed(state: SeatState, before: GameRecord) -> str:
    game, names = state.game, _line_names(before)
    if len(game.lines) < len(names):
        return f"Took back {' '.join(names[len(game.lines) :])}."
    if len(game.lines) == len(names):
        return ""
    took = ("", " and took a box", " and took two boxes")[len(game.boxes_just_closed)]
    return f"{_name(state, game.movers[-1])} drew {line_name(game.board, game.lines[-1])}{took}."


def _score(state: SeatState) -> str:
    return (
        ", ".join(f"{_name(state, side)} {state.game.score[side - 1]}" for side in _yours_first(state)) + "."
    )


def _clocks(state: SeatState, now: float) -> str:
    clocks = state.clocks_ms(now)
    if clocks is None:
        return ""
    faces = (clock_face(clocks[side - 1], state.record.correspondence) for side in _yours_first(state))
    return f"Clocks {' and '.join(faces)}."


def _prospect(state: SeatState) -> str:
    record = state.record
    if record.winner is not None:
        series = f"{series_text(state, record.names)}." if state.series else ""
        return " ".join(filter(None, [_result(state, record.winner), series, _next_step(state)]))
    if record.turn is None:
        return "Type start to begin." if state.sides else "The match has not begun."
    again = " again" if state.game.boxes_just_closed else ""
    return (
        f"Your turn{again}." if record.turn == state.you else f"{_name(state, record.turn)} to move{again}."
    )


def _result(state: SeatState, winner: int) -> str:
    if winner == 0 and state.game.seats > 2:
        return f"{wording.leaders(state.record)} share first place."
    if winner == 0:
        return "The game is void." if state.record.reason == "void" else "A draw."
    how = {"resign": "resigned", "time": "ran out of time", "abandoned": "left"}.get(
        state.record.reason or ""
    )
    won = "You win." if winner == state.you else f"{_name(state, winner)} wins."
    return f"{_name(state, other(winner))} {how}. {won}" if how else won


def _next_step(state: SeatState) -> str:
    record = state.record
    if record.lost_streak is not None:
        return wording.run_ended(record) + " Type start to try again." * bool(state.sides)
    if record.seats and "again" in state.actions:
        return "Type again for the next game."
    if not state.sides or record.kind == "classic":
        return wording.counts_against(record)
    if record.live and record.live.tournament:
        return f"For the standings, type: tournament show {record.live.tournament}"
    if record.live:
        changes = record.live.rating_changes
        counted = stakes(record, state.sides[0])
        rating = f"{rating_change(record, state.sides[0])}. " if changes else ""
        rating = f"It was {counted}. " if changes and counted != "rated" else rating
        return f"{rating}Type rematch to play again."
    best = ", a personal best that is not saved yet" if state.unsaved_best else ""
    return f"Your streak is {record.streak}{best}. Type save NAME to save it, or start for the next match."


def _picture(state: SeatState) -> str:
    if state.record.seats:
        return diagram(state.game, initials(state.record.names))
    return diagram(state.game, ("A", "P") if state.record.kind == "streak" else ("R", "B"))
