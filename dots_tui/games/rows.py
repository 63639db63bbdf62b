"""Game records as rows, and back."""

from typing import Any

from sqlalchemy import Row

from dots_tui.games.clocks import Clocks, TimeControl
from dots_tui.games.records import GameRecord, Live, Run
from dots_tui.notation import start_name
from dots_tui.storage.repository import lines_column, stored_game

_NOT_LIVE = Live(None)


def time_control(row: Row[Any]) -> TimeControl | None:
    return None if row.base_ms is None else TimeControl(row.base_ms, row.increment_ms)


def time_control_columns(control: TimeControl | None) -> dict[str, Any]:
    return {"base_ms": control and control.base_ms, "increment_ms": control and control.increment_ms}


def game_columns(record: GameRecord) -> dict[str, Any]:
    return {
        "kind": record.kind,
        "size": start_name(record.game.start),
        "lines": lines_column(record.game),
        "revision": record.revision,
        "opponent": record.opponent,
        "started": record.started,
        "winner": record.winner,
        "reason": record.reason,
        "finished_at": record.finished_at,
        "match": record.match or record.reopens,
        "levels": " ".join(record.levels) or None,
        "counts_as": record.level if record.levels else None,
        "seats": "\n".join(record.seats) or None,
    }


def live_columns(record: GameRecord, live: Live) -> dict[str, Any]:
    return {
        "rated": live.rated,
        "room": live.room,
        **time_control_columns(live.clocks.control if live.clocks else None),
        "clocks_since": live.clocks and live.clocks.since,
        "due_at": record.turn and live.due_at(record.turn),
        "tournament": live.tournament,
        "rematch_of": live.rematch_of,
        "offer_id": live.offer_id,
        "takeback_by": live.takeback_by,
    }


def player_columns(record: GameRecord, side: int) -> dict[str, Any]:
    live, index = record.live or _NOT_LIVE, side - 1
    return {
        "bot": record.bots[index],
        "finished_at": record.finished_at,
        "bank_ms": live.clocks and live.clocks.banks_ms[index],
        "away_since": live.away_since[index],
        "excused_until": live.excused_until[index],
        "rating": live.ratings[index],
        "rating_change": live.rating_changes and live.rating_changes[index],
    }


def _pair(row: Row[Any], name: str) -> tuple[Any, Any]:
    return getattr(row, f"{name}_1"), getattr(row, f"{name}_2")


def _flags(row: Row[Any], name: str) -> tuple[bool, bool]:
    first, second = _pair(row, name)
    return bool(first), bool(second)


def game_record(row: Row[Any]) -> GameRecord:
    return GameRecord(
        id=row.id,
        kind=row.kind,
        game=stored_game(row.size, row.lines, row.seats),
        player_ids=_pair(row, "player_id"),
        opponent=row.opponent,
        revision=row.revision,
        player_names=_pair(row, "name"),
        started=row.started,
        winner=row.winner,
        reason=row.reason,
        finished_at=row.finished_at,
        bots=_flags(row, "bot"),
        run=Run(row.run_id, row.run_bot, row.saved_streak, row.personal_best or 0) if row.run_id else None,
        match=row.match if row.kind == "streak" else 0,
        reopens=row.match if row.kind == "classic" else 0,
        live=_live(row) if row.kind == "online" else None,
        levels=tuple((row.levels or "").split()),
        seats=tuple((row.seats or "").splitlines()),
        shared=row.shared,
        public=row.public,
    )


def _live(row: Row[Any]) -> Live:
    control = time_control(row)
    return Live(
        clocks=Clocks(control, _pair(row, "bank_ms"), row.clocks_since) if control else None,
        rated=row.rated,
        room=row.room,
        away_since=_pair(row, "away_since"),
        excused_until=_pair(row, "excused_until"),
        rating_changes=None if row.rating_change_1 is None else _pair(row, "rating_change"),
        ratings=_pair(row, "rating"),
        tournament=row.tournament,
        rematch_of=row.rematch_of,
        offer_id=row.offer_id,
        takeback_by=row.takeback_by,
        known_bots=_flags(row, "known_bot"),
        established=_flags(row, "established"),
        guests=_flags(row, "guest"),
    )
