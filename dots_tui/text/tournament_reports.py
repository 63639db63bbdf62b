"""A tournament as a reply, as a spreadsheet and as game files."""

import time
from collections.abc import Iterable

from dots_tui.games.records import GameRecord
from dots_tui.notation import start_name
from dots_tui.notation.spreadsheet import BOM, as_csv
from dots_tui.notation.words import counted, moment
from dots_tui.text.reply import Reply
from dots_tui.text.report import export_text
from dots_tui.tournaments import wording
from dots_tui.tournaments.records import Pairing, Standing, Summary, Tournament

COLUMNS = ("rank", "name", "points", "wins", "draws", "losses", "byes", "boxes")
EXTRA_COLUMNS = ("sonneborn_berger", "bot", "state")


def _number(value: float) -> float:
    return value if value % 1 else int(value)


def _row_fields(row: Standing) -> dict[str, object]:
    who, counts = row.entrant, (row.wins, row.draws, row.losses, row.byes, row.boxes)
    values = (
        row.rank,
        who.name,
        _number(row.points),
        *counts,
        _number(row.sonneborn_berger),
        who.bot,
        who.state,
    )
    return dict(zip(COLUMNS + EXTRA_COLUMNS, values, strict=True))


def _game_fields(game: Pairing) -> dict[str, object]:
    return {
        "id": game.id,
        "round": game.round,
        "players": [player.name for player in game.players],
        "winner": game.winner,
        "reason": game.reason,
        "score": None if game.winner is None else game.boxes,
    }


def _summary_fields(summary: Summary) -> dict[str, object]:
    terms = summary.plan.terms
    return {
        "code": summary.code,
        "format": summary.plan.format,
        "status": summary.status,
        "round": summary.round,
        "length": summary.plan.length,
        "size": start_name(terms.start),
        "clock": str(terms.clock or "none"),
        "organiser": summary.organiser,
        "starts_at": summary.starts_at and moment(summary.starts_at),
        "ending": summary.ending if summary.status == "over" else None,
        "why": wording.why_over(summary) or None,
    }


def _title(summary: Summary) -> str:
    state = f"{wording.progress(summary, time.time())}, {counted(summary.players, 'player')}"
    plan = wording.describe_plan(summary.plan).replace(" ·", ",")
    return f"{summary.code}: {plan}. {state}. {wording.why_over(summary)}".rstrip()


def _row_words(row: Standing) -> str:
    who, byes = row.entrant, f", {counted(row.byes, 'bye')}" * bool(row.byes)
    record = (
        f"won {row.wins}, drew {row.draws}, lost {row.losses}{byes}, {counted(row.boxes, 'box', 'boxes')}"
    )
    state = f" ({who.state})" * (who.state != "active")
    return f"{row.rank}. {wording.name(who)}{state}: {wording.points(row.points)}; {record}"


def tournament_reply(tournament: Tournament, player_id: int = 0) -> Reply:
    lines = [_title(tournament.summary), *map(_row_words, tournament.rows)]
    lines += [f"Game {game.id}: {' v '.join(map(wording.name, game.players))}" for game in tournament.in_play]
    lines += filter(None, [wording.advice(tournament, player_id) if player_id else ""])
    return Reply(
        "tournament",
        "\n".join(lines),
        **_summary_fields(tournament.summary),
        rows=[*map(_row_fields, tournament.rows)],
        games=[*map(_game_fields, tournament.games)],
    )


def list_reply(summaries: Iterable[Summary]) -> Reply:
    listed = [*summaries]
    return Reply(
        "tournaments",
        "\n".join(map(_title, listed)) or "There are no tournaments yet.",
        tournaments=[_summary_fields(one) | {"players": one.players} for one in listed],
    )


def standings_csv(tournament: Tournament) -> str:
    rows = ([*_row_fields(row).values()] for row in tournament.rows)
    return BOM + as_csv([COLUMNS + EXTRA_COLUMNS, *rows])


def game_files(records: Iterable[GameRecord]) -> str:
    return "\n\n".join(map(export_text, records))
