"""What a host can list, as the objects that `--json` prints."""

from dataclasses import asdict
from typing import Any

from dots_tui.accounts.queries import Players
from dots_tui.notation.words import moment
from dots_tui.online.presence import connected
from dots_tui.online.queries.reports import Reports
from dots_tui.storage.transaction import Transaction
from dots_tui.text.tournament_reports import list_reply
from dots_tui.tournaments.queries import StoredTournaments

Row = dict[str, Any]


def players(tx: Transaction) -> list[Row]:
    here = {one.player_id for one in connected(tx)}
    return [
        {
            "name": one.name,
            "first_seen": one.first_seen_at and moment(one.first_seen_at),
            "last_seen": moment(tx.now) if one.id in here else one.seen_at and moment(one.seen_at),
            "games": one.games,
        }
        for one in Players(tx).everyone()
    ]


def reports(tx: Transaction) -> list[Row]:
    return [
        {
            "id": one.id,
            "by": one.by,
            "about": one.about,
            "text": one.text,
            "at": moment(one.at),
            "named": one.named,
            "game": one.game_id,
            "talk": [*map(asdict, one.talk)],
        }
        for one in Reports(tx).open()
    ]


def report_text(report: Row) -> str:
    """A player's words are always indented and labelled, so that they cannot pass for another report."""
    renamed = f" (then {report['named']})" * (report["named"] != report["about"])
    rows = [
        f"Report {report['id']}, {report['at']}",
        f"  By:     {report['by']}",
        f"  About:  {report['about']}{renamed}",
        f"  Text:   {report['text']}",
        f"  Game:   {report['game'] or 'none together'}",
        *(f"  Talk:   {said['name']}: {said['text']}" for said in report["talk"]),
    ]
    return "\n".join(rows)


def tournaments(tx: Transaction) -> list[Row]:
    """With the fields of text mode's list."""
    return [*list_reply(StoredTournaments(tx).unfinished()).fields["tournaments"]]
