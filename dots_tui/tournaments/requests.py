"""What players and organisers may ask of a tournament, and what that does, within one transaction."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, get_args

from dots_tui.accounts.identity import existing, find_player
from dots_tui.errors import Refused, quoted
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments import shares
from dots_tui.tournaments.director import Director, advance, set_running
from dots_tui.tournaments.plan import MAX_PLAYERS, Plan
from dots_tui.tournaments.queries import StoredTournaments, find
from dots_tui.tournaments.records import Entrant, Summary, Tournament

MAX_UNFINISHED = 100
MAX_PER_ADDRESS = 40
MAX_PER_ORGANISER = 5
UNPLAYED_DAYS = 14
NEGLECTED_SECONDS = 3600
"""After this long without two players, or without its organiser, an open tournament may have to give way."""

Action = Literal["join", "leave", "start", "stop", "remove"]


def _refusal(action: Action, summary: Summary, player_id: int, entry: Entrant | None) -> Refused | None:
    if action not in ("join", "leave") and summary.organiser_id != player_id:
        return Refused("not-organiser", f"Only the organiser, {summary.organiser}, can do that.")
    if summary.status == "over" and action != "stop":
        return Refused("tournament-over", "That tournament is over.")
    if action == "join" and entry and entry.state == "removed":
        return Refused("removed", "The organiser has removed you from this tournament.")
    return None


def _changes_nothing(action: Action, summary: Summary, entry: Entrant | None) -> bool:
    """Such a request is harmless, but not worth offering."""
    return {
        "join": entry is not None and entry.state == "active",
        "leave": not (entry and entry.entered),
        "start": summary.status != "open",
        "stop": summary.status == "over",
        "remove": not summary.players,
    }[action]


def allowed(tournament: Tournament, player_id: int) -> frozenset[Action]:
    """Too few players, or too many, are left for the request to explain."""
    summary, row = tournament.summary, tournament.row_of(player_id)
    entry = row.entrant if row else None
    return frozenset(
        action
        for action in get_args(Action)
        if not (_refusal(action, summary, player_id, entry) or _changes_nothing(action, summary, entry))
    )


def forget_unplayed(tx: Transaction) -> None:
    """Those that were played keep nothing about addresses for longer either."""
    tx.lock(topics.LOBBY)
    stored, long_ago = StoredTournaments(tx), tx.now - UNPLAYED_DAYS * 86_400
    for summary in stored.unplayed_since(long_ago):
        stored.delete(summary)
    stored.forget_origins(long_ago)


def stop_by_host(tx: Transaction, code: str) -> str:
    tx.lock(topics.LOBBY)
    summary = find(tx, code)
    if summary.status == "over":
        raise Refused("tournament-over", "That tournament is over.")
    Director(tx, summary).finish("host-stopped")
    return f"Stopped {code}."


class Requests:
    """Acts for one player, on the tournament with one code."""

    def __init__(self, tx: Transaction, player_id: int, code: str) -> None:
        tx.lock(topics.LOBBY)
        self._stored = StoredTournaments(tx)
        self._tx, self._me, self._code = tx, existing(tx, player_id), code
        self._origin = shares.own_origin()

    def create(self, plan: Plan, in_minutes: float | None = None) -> None:
        if old := self._stored.get(self._code):
            if old.status != "over" or old.round or old.daily:
                raise Refused("tournament-exists", f"The code {self._code} is taken. Choose another.")
            self._stored.delete(old)
        unfinished = [one for one in self._stored.unfinished() if not one.daily]
        own = [one.code for one in unfinished if one.organiser_id == self._me.id]
        if len(own) >= MAX_PER_ORGANISER:
            raise Refused(
                "too-many-tournaments",
                f"You have {len(own)} unfinished tournaments. Stop one first: {', '.join(own)}.",
            )
        if len(near := [one for one in unfinished if one.origin == self._origin]) >= MAX_PER_ADDRESS:
            self._make_room("Your network", near, lambda one: one.organiser_id, self._me.id)
        elif len(unfinished) >= MAX_UNFINISHED:
            self._make_room("This server", unfinished, lambda one: one.origin, self._origin)
        starts_at = None if in_minutes is None else self._tx.now + in_minutes * 60
        self._stored.add(self._code, plan, self._me.id, self._origin, starts_at)

    def _make_room(
        self, where: str, rivals: list[Summary], holder: Callable[[Summary], int | None], newcomer: int
    ) -> None:
        neglected = self._stored.neglected_since(self._tx.now - NEGLECTED_SECONDS)
        if (loser := shares.giving_way(rivals, holder, newcomer, neglected)) is None:
            raise Refused(
                "too-many-tournaments", f"{where} has {len(rivals)} tournaments under way. Try later."
            )
        Director(self._tx, loser).finish("gave-way")

    def join(self, bot: bool) -> None:
        summary, entry = self._check("join")
        if not (entry and entry.entered):
            self._check_room(summary, entry)
        if entry is None:
            self._stored.add_entrant(summary, self._me.id, bot, self._origin)
        else:  # The moment keeps a forfeit that is yet to be dealt with from pausing them.
            values = {"state": "active", "bot": bot or entry.bot, "paused_at": self._tx.now}
            self._stored.update_entrant(summary, entry.id, **values)

    def _check_room(self, summary: Summary, entry: Entrant | None) -> None:
        most, origin = MAX_PLAYERS[summary.plan.format], entry.origin if entry else self._origin
        # Those who left keep their rows, so there is a limit to them too.
        if not entry and len(self._stored.entrants(summary)) >= 4 * most:
            self._stored.forget_leavers(summary)
        entrants = self._stored.entrants(summary)
        rows, places = (
            Counter(one.origin for one in some)
            for some in (entrants, [one for one in entrants if one.entered])
        )
        if not (shares.has_room(places, origin, most) and (entry or shares.has_room(rows, origin, 4 * most))):
            raise Refused("tournament-full", f"This tournament is full: it takes {most} players.")

    def leave(self) -> None:
        summary, entry = self._check("leave")
        if entry and entry.entered:
            self._stored.update_entrant(summary, entry.id, state="left")

    def start(self) -> None:
        summary, _ = self._check("start")
        if summary.status == "running":
            return
        if summary.players < 2:
            raise Refused("too-few-players", "A tournament needs two players before it can start.")
        set_running(self._tx, summary)
        advance(self._code, self._tx)

    def stop(self) -> None:
        summary, _ = self._check("stop")
        if summary.status != "over":
            Director(self._tx, summary).finish("stopped")

    def remove(self, name: str) -> None:
        summary, _ = self._check("remove")
        entry = self._entry(summary, find_player(self._tx, name).id)
        if entry is None:
            raise Refused("no-such-player", f"{quoted(name)} is not in this tournament.")
        self._stored.update_entrant(summary, entry.id, state="removed")
        advance(self._code, self._tx)

    def _check(self, action: Action) -> tuple[Summary, Entrant | None]:
        summary = find(self._tx, self._code)
        entry = self._entry(summary, self._me.id)
        if refused := _refusal(action, summary, self._me.id, entry):
            raise refused
        return summary, entry

    def _entry(self, summary: Summary, player_id: int) -> Entrant | None:
        return next((one for one in self._stored.entrants(summary) if one.player_id == player_id), None)
