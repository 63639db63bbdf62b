"""A player's private Atom feed. It is worked out afresh for each request, and reading it changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID, uuid5

from dots_tui.accounts.identity import existing
from dots_tui.accounts.profile import Profile
from dots_tui.accounts.queries import Players
from dots_tui.games.clocks import clock_face
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.notation.words import minute
from dots_tui.online import views, wording
from dots_tui.online.queries.news import AtomTokens, StoredNews
from dots_tui.online.terms import Terms
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

RESULTS, RESULT_DAYS = 50, 30
REMINDER_SHARE = 1 / 5
"""Of a turn's time."""


@dataclass(frozen=True)
class Entry:
    key: str
    """The same for as long as it tells of the same thing, so that a reader shows it once."""
    at: float
    title: str
    text: str
    game_id: int | None = None


@dataclass(frozen=True)
class Atom:
    id: UUID
    owner: Profile
    entries: list[Entry]
    """Newest first."""

    def id_of(self, entry: Entry) -> UUID:
        return uuid5(self.id, entry.key)


def token_for(player_id: int, renew: bool, tx: Transaction) -> str:
    """The secret part of the feed's address. A new one ends the old."""
    tx.lock(topics.player(player_id))
    existing(tx, player_id)
    return (None if renew else AtomTokens(tx).of(player_id)) or AtomTokens(tx).renew(player_id)


def read_atom(token: str, tx: Transaction) -> Atom | None:
    if not (found := AtomTokens(tx).owner(token)):
        return None
    player_id, atom_id = found
    if (owner := Players(tx).get(player_id)) is None or owner.banned:
        return None
    entries = [*_challenges(tx, player_id), *_results(tx, player_id)]
    for record in Games(tx).correspondence(player_id):
        if record.player_ids[record.game.turn - 1] == player_id:
            entries += _turn(record, tx.now)
    return Atom(atom_id, owner, sorted(entries, key=lambda entry: -entry.at))


def _challenges(tx: Transaction, player_id: int) -> Iterator[Entry]:
    made_at = StoredNews(tx).challenged_at(player_id)
    for offer in views.inbox(player_id, tx).challenges:
        if offer.terms.correspondence and offer.id in made_at:
            title = f"{wording.marked(offer.name, offer.bot)} {wording.asks(offer)}"
            text = f"{wording.describe_terms(offer.terms)}. Answer under Online."
            yield Entry(f"challenge {offer.id}", made_at[offer.id], title, text)


def _results(tx: Transaction, player_id: int) -> Iterator[Entry]:
    game_ids = StoredNews(tx).ended_since(tx.now - RESULT_DAYS * 86_400, player_id, RESULTS)
    for record in Games(tx).several(game_ids):
        title = wording.news_item(record, player_id).message.removesuffix(".")
        yield Entry(f"result {record.id}", record.finished_at or 0, title, _about(record), record.id)


def _turn(record: GameRecord, now: float) -> Iterator[Entry]:
    side, live = record.game.turn, record.live
    assert live and live.clocks
    due_at, seconds = live.flag_at(side) or now, live.clocks.control.base_ms / 1000
    # The revision at which the turn began: captures do not make it another, but a takeback does.
    captures = next((count for count, mover in enumerate(record.game.movers[::-1]) if mover != side), None)
    key = f"{record.id} {record.revision - (len(record.game.lines) if captures is None else captures)}"
    rival = wording.marked_names(record)[2 - side]
    text = f"{_about(record)} Your time runs out on {minute(due_at)}."
    yield Entry(f"turn {key}", min(now, due_at - seconds), f"Your turn against {rival}", text, record.id)
    if (low_at := due_at - seconds * REMINDER_SHARE) <= now:
        left = clock_face(round(1000 * seconds * REMINDER_SHARE), by_days=True)
        title = f"Reminder: under {left} left against {rival}"
        yield Entry(f"reminder {key}", low_at, title, text, record.id)


def _about(record: GameRecord) -> str:
    return f"Game {record.id}, {wording.describe_terms(Terms.of(record))}."
