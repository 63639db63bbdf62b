"""A game between two people begins, whoever asked for it and wherever they are."""

from dots_server.online.ratings import rating_of
from dots_tui.play import topics
from dots_tui.play.games.clocks import Clocks
from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord, Live
from dots_tui.rules import Game
from dots_tui.storage.transaction import SqlTransaction


def start_game(
    tx: SqlTransaction,
    player_ids: tuple[int, int],
    terms: Terms,
    *,
    rated: bool = False,
    room: str | None = None,
    rematch_of: int | None = None,
    tournament: str | None = None,
    delay: float = 0.0,
) -> GameRecord:
    """The caller holds the lobby's lock, and has seen that both are free. No clock runs for `delay` seconds."""
    clock, skills = terms.clock, tx.ratings.of(player_ids)
    first, second = (rating_of(skills[one]).points if one in skills else None for one in player_ids)
    away = [
        None if terms.correspondence or tx.presence.heard_from(one) is not None else tx.now
        for one in player_ids
    ]
    live = Live(
        clocks=Clocks(clock, (clock.base_ms, clock.base_ms), tx.now + delay) if clock else None,
        rated=rated,
        room=room,
        away_since=(away[0], away[1]),
        ratings=(first, second),
        tournament=tournament,
        rematch_of=rematch_of,
    )
    for player_id in player_ids:
        if not terms.correspondence:
            tx.offers.cancel_all_of(player_id)
        tx.notify(topics.inbox(player_id))
    tx.notify(topics.LOBBY)
    if rematch_of:
        tx.notify(topics.live_game(rematch_of))
    return tx.games.add(GameRecord(0, "online", Game.of(terms.start), player_ids, "person", live=live))
