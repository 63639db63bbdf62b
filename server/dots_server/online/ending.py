"""All that follows from the end of a game between people. It runs in that transaction, and so exactly once."""

from dataclasses import replace

from dots_server.online.establishing import establish
from dots_server.online.ratings import rated
from dots_tui.play import topics
from dots_tui.play.records import GameRecord
from dots_tui.storage.transaction import SqlTransaction


def end_game(tx: SqlTransaction, old: GameRecord, new: GameRecord) -> GameRecord:
    """Stores `new`, and returns it as stored. The caller holds the game's lock, so the lobby's cannot be taken."""
    live, players = new.live, [*filter(None, new.player_ids)]
    assert live
    if live.rated and new.reason != "void":
        new = replace(new, live=(live := rated(tx, new, live)))
    tx.games.replace(old, new)
    if live.rating_changes:
        for skill in tx.ratings.of(players).values():
            establish(tx, skill)
    askers = [
        offer.player_id for one in players for offer in tx.offers.concerning(one) if offer.kind == "sit"
    ]
    for topic in (topics.LOBBY, *map(topics.inbox, players + askers)):
        tx.notify(topic)
    if live.tournament:
        tx.notify(topics.tournament(live.tournament))
    return new
