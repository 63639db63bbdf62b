"""What players and organisers ask of a tournament, within one transaction."""

from dots_server.online.pairing import find_player
from dots_server.online.tournaments.director import Director, advance
from dots_server.online.tournaments.views import find
from dots_tui.errors import Refused, quoted
from dots_tui.play import topics
from dots_tui.play.accounts.identity import existing
from dots_tui.play.tournaments.plan import MAX_PLAYERS, Plan
from dots_tui.play.tournaments.records import Entrant, Summary
from dots_tui.storage.transaction import SqlTransaction

MAX_UNFINISHED = 100
MAX_PER_ORGANISER = 5
UNPLAYED_DAYS = 14
EMPTY_SECONDS = 3600
"""After this long, a tournament without two players gives way to a new one on a full server."""


def forget_unplayed(tx: SqlTransaction) -> None:
    tx.lock(topics.LOBBY)
    for summary in tx.tournaments.unplayed_since(tx.now - UNPLAYED_DAYS * 86_400):
        tx.tournaments.delete(summary)


class Registry:
    """Acts for one player, on the tournament with one code."""

    def __init__(self, tx: SqlTransaction, player_id: int, code: str) -> None:
        tx.lock(topics.LOBBY)
        self._tx, self._me, self._code = tx, existing(tx, player_id), code

    def create(self, plan: Plan) -> None:
        tournaments = self._tx.tournaments
        if old := tournaments.get(self._code):
            if old.status != "over" or old.round:
                raise Refused("tournament-exists", f"The code {self._code} is taken. Choose another.")
            tournaments.delete(old)
        unfinished = tournaments.unfinished()
        if sum(one.organiser_id == self._me.id for one in unfinished) >= MAX_PER_ORGANISER:
            raise Refused(
                "too-many-tournaments",
                f"You have {MAX_PER_ORGANISER} unfinished tournaments. Stop one first.",
            )
        if len(unfinished) >= MAX_UNFINISHED:
            stale = tournaments.unplayed_since(self._tx.now - EMPTY_SECONDS)
            if not (empty := [one for one in stale if one.status == "open" and one.players < 2]):
                raise Refused(
                    "too-many-tournaments",
                    f"This server has {MAX_UNFINISHED} tournaments under way. Try later.",
                )
            tournaments.delete(empty[-1])
        tournaments.add(self._code, plan, self._me.id)

    def join(self, bot: bool) -> None:
        summary = self._unfinished()
        entry, most = self._entry(summary, self._me.id), MAX_PLAYERS[summary.plan.format]
        if entry and entry.state == "removed":
            raise Refused("removed", "The organiser has removed you from this tournament.")
        # Those who left keep their rows, so there is a limit to them too.
        crowded = not entry and len(self._tx.tournaments.entrants(summary)) >= 4 * most
        if crowded or (summary.players >= most and not (entry and entry.entered)):
            raise Refused("tournament-full", f"This tournament is full: it takes {most} players.")
        if entry is None:
            self._tx.tournaments.add_entrant(summary, self._me.id, bot)
        else:  # The moment keeps a forfeit that is yet to be dealt with from pausing them.
            values = {"state": "active", "bot": bot or entry.bot, "paused_at": self._tx.now}
            self._tx.tournaments.update_entrant(summary, entry.id, **values)

    def leave(self) -> None:
        summary = self._unfinished()
        if (entry := self._entry(summary, self._me.id)) and entry.entered:
            self._tx.tournaments.update_entrant(summary, entry.id, state="left")

    def start(self) -> None:
        summary = self._unfinished(own=True)
        if summary.status == "running":
            return
        if summary.players < 2:
            raise Refused("too-few-players", "A tournament needs two players before it can start.")
        ends_at = self._tx.now + summary.plan.length * 60 if summary.plan.format == "arena" else None
        self._tx.tournaments.update(summary, status="running", ends_at=ends_at)
        advance(self._code, self._tx)

    def stop(self) -> None:
        if (summary := self._own()).status != "over":
            Director(self._tx, summary).finish()

    def remove(self, name: str) -> None:
        summary = self._unfinished(own=True)
        entry = self._entry(summary, find_player(self._tx, name).id)
        if entry is None:
            raise Refused("no-such-player", f"{quoted(name)} is not in this tournament.")
        self._tx.tournaments.update_entrant(summary, entry.id, state="removed")
        advance(self._code, self._tx)

    def _own(self) -> Summary:
        summary = find(self._tx, self._code)
        if summary.organiser_id != self._me.id:
            raise Refused("not-organiser", f"Only the organiser, {summary.organiser}, can do that.")
        return summary

    def _unfinished(self, own: bool = False) -> Summary:
        summary = self._own() if own else find(self._tx, self._code)
        if summary.status == "over":
            raise Refused("tournament-over", "That tournament is over.")
        return summary

    def _entry(self, summary: Summary, player_id: int) -> Entrant | None:
        return next(
            (one for one in self._tx.tournaments.entrants(summary) if one.player_id == player_id), None
        )
