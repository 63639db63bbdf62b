"""Game records as rows, and back."""

from functools import cache
from typing import Any

from sqlalchemy import Row

from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_size
from dots_tui.play.games.clocks import Clocks, TimeControl
from dots_tui.play.records import GameRecord, Live, Run
from dots_tui.rules import Board, Game
from dots_tui.storage.faults import damaged


@cache
def _names(board: Board) -> tuple[str, ...]:
    return tuple(line_name(board, slot) for slot in range(board.slot_count))


@cache
def _slots(size: str) -> tuple[Board, dict[str, int]]:
    board = parse_size(size)
    return board, {name: slot for slot, name in enumerate(_names(board))}


def stored_game(size: str, lines: str) -> Game:
    try:
        board, slots = _slots(size)
        return Game.of(board, (slots[name] for name in lines.split()))
    except (KeyError, Refused) as error:
        raise damaged() from error


def time_control(row: Row[Any]) -> TimeControl | None:
    return None if row.base_ms is None else TimeControl(row.base_ms, row.increment_ms)


def time_control_columns(control: TimeControl | None) -> dict[str, Any]:
    return {"base_ms": control and control.base_ms, "increment_ms": control and control.increment_ms}


def game_columns(record: GameRecord) -> dict[str, Any]:
    names = _names(record.game.board)
    return {
        "kind": record.kind,
        "size": str(record.game.board),
        "lines": " ".join(names[slot] for slot in record.game.lines),
        "revision": record.revision,
        "bot1": record.bots[0],
        "bot2": record.bots[1],
        "opponent": record.opponent,
        "started": record.started,
        "winner": record.winner,
        "reason": record.reason,
        "finished_at": record.finished_at,
        "match": record.match,
    }


def live_columns(record: GameRecord, live: Live) -> dict[str, Any]:
    clocks, changes = live.clocks, live.rating_changes or (None, None)
    return {
        "rated": live.rated,
        "room": live.room,
        **time_control_columns(clocks.control if clocks else None),
        "bank1_ms": clocks and clocks.banks_ms[0],
        "bank2_ms": clocks and clocks.banks_ms[1],
        "clocks_since": clocks and clocks.since,
        "away1_since": live.away_since[0],
        "away2_since": live.away_since[1],
        "excused1_until": live.excused_until[0],
        "excused2_until": live.excused_until[1],
        "rating1_change": changes[0],
        "rating2_change": changes[1],
        "due_at": record.turn and live.due_at(record.turn),
    }


def game_record(row: Row[Any]) -> GameRecord:
    return GameRecord(
        id=row.id,
        kind=row.kind,
        game=stored_game(row.size, row.lines),
        player_ids=(row.player1_id, row.player2_id),
        opponent=row.opponent,
        revision=row.revision,
        player_names=(row.name1, row.name2),
        started=row.started,
        winner=row.winner,
        reason=row.reason,
        finished_at=row.finished_at,
        bots=(row.bot1, row.bot2),
        run=Run(row.run_id, row.run_bot, row.saved_streak, row.personal_best or 0) if row.run_id else None,
        match=row.match,
        live=_live(row) if row.kind == "online" else None,
    )


def _live(row: Row[Any]) -> Live:
    control = time_control(row)
    return Live(
        clocks=Clocks(control, (row.bank1_ms, row.bank2_ms), row.clocks_since) if control else None,
        rated=row.rated,
        room=row.room,
        away_since=(row.away1_since, row.away2_since),
        excused_until=(row.excused1_until, row.excused2_until),
        rating_changes=None if row.rating1_change is None else (row.rating1_change, row.rating2_change),
        known_bots=(bool(row.rating1_bot), bool(row.rating2_bot)),
        established=(bool(row.rating1_established), bool(row.rating2_established)),
        guests=(bool(row.guest1), bool(row.guest2)),
    )
