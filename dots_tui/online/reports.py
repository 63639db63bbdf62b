"""What a player tells the host about another."""

from collections.abc import Collection
from typing import NamedTuple

from dots_tui.accounts.identity import existing, find_player
from dots_tui.errors import Refused
from dots_tui.notation.words import counted
from dots_tui.online.queries.reports import Reports
from dots_tui.online.talk import JOINERS
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

MAX_CHARACTERS = 500
A_DAY = 5
"""Of one player's, while they are open."""
AN_HOUR_FROM_ONE_ADDRESS = 30
MAX_OPEN = 1000


class Filed(NamedTuple):
    """Only numbers, so that it can be logged."""

    id: int
    player_id: int
    about_id: int


def parse_report(typed: str) -> str:
    """It may well quote something nasty, so what could steer a terminal is replaced rather than refused."""
    if len(typed) > MAX_CHARACTERS:
        raise Refused("too-long", f"A report can be at most {MAX_CHARACTERS} characters long.")
    if not (text := " ".join(typed.split())):
        raise Refused("bad-text", "Say what happened.")
    return "".join(one if one.isprintable() or one in JOINERS else "?" for one in text)


def file_report(name: str, text: str, player_id: int, tx: Transaction) -> Filed:
    tx.lock(topics.LOBBY)  # So that the counts hold, and neither player is deleted meanwhile.
    about, reports = find_player(tx, name), Reports(tx)
    if about.id == existing(tx, player_id).id:
        raise Refused("self-play", "You cannot report yourself.")
    if reports.count_by(player_id, tx.now - 86_400) >= A_DAY:
        raise Refused("rate-limited", f"You have made {A_DAY} reports in a day. Try again tomorrow.")
    if reports.count() >= MAX_OPEN:
        raise Refused("rate-limited", f"The host has {MAX_OPEN:,} reports to read. Try again later.")
    return Filed(reports.add(player_id, about, text), player_id, about.id)


def close_reports(tx: Transaction, report_ids: Collection[int]) -> str:
    for report_id in report_ids:
        if not Reports(tx).remove(report_id):
            raise Refused("no-such-report", f"There is no open report {report_id}.")
    return f"Closed {counted(len(report_ids), 'report')}."
