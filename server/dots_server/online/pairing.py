"""Offers, and the games that come of them, within one transaction."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from dots_server.online import stand_ins
from dots_server.online.ratings import why_casual
from dots_server.online.referee import Referee
from dots_tui.errors import Refused, Unavailable, quoted
from dots_tui.play import topics
from dots_tui.play.accounts.identity import check_not_in_live_game, existing, named
from dots_tui.play.accounts.profile import Profile
from dots_tui.play.games.clocks import Clocks
from dots_tui.play.online.records import Offer, OfferKind
from dots_tui.play.online.terms import Terms
from dots_tui.play.records import GameRecord, Live
from dots_tui.rules import Game
from dots_tui.storage.transaction import SqlTransaction

REMATCH_SECONDS = 120
"""After this long, asking for a rematch counts as a challenge, which a player may have turned off."""


def terms_of(record: GameRecord) -> Terms:
    clocks = record.live and record.live.clocks
    return Terms(record.game.board, clocks.control if clocks else None)


def find_player(tx: SqlTransaction, name: str) -> Profile:
    profile = named(tx, name)
    if profile is None:
        raise Refused("no-such-player", f"Nobody is called {quoted(name)}.")
    return profile


class Pairing:
    """Acts for one connection. It holds the lobby's lock, so two who take one offer at once make one game."""

    def __init__(
        self,
        tx: SqlTransaction,
        player_id: int,
        connection_id: str,
        on_game: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_game` may refuse to begin one."""
        self._on_game = on_game
        tx.lock(topics.LOBBY)
        self._tx, self._me, self._connection_id = tx, existing(tx, player_id), connection_id
        if not tx.presence.has(connection_id):
            raise Unavailable("storage-unavailable", "The server is reconnecting. Try again in a moment.")

    def seek(self, terms: Terms) -> None:
        self._check_free()
        self._take_or_make(self._tx.offers.quick_match(terms), self._new_offer("quick", terms))

    def room(self, code: str, terms: Terms, take_over: bool = False) -> int | None:
        """With `take_over`, the player's own offer in that room moves to this connection."""
        if game := self._tx.games.live_in_room(code):
            return game.id
        self._check_free()
        found, mine = self._tx.offers.in_room(code), replace(self._new_offer("room", terms), room=code)
        if take_over and found and found.player_id == self._me.id and not self._made_here(found):
            return self._take_or_make(None, found)
        return self._take_or_make(found, mine)

    def challenge(self, name: str, terms: Terms) -> None:
        self._check_free()
        target = find_player(self._tx, name)
        if target.id == self._me.id:
            raise Refused("self-play", "You cannot play yourself.")
        theirs = self._offer_from(target.id, "challenge")
        if theirs is None or theirs.terms != terms:
            theirs = None
            self._check_available(target)
            self._check_open_to_challenges(target)
        self._take_or_make(theirs, replace(self._new_offer("challenge", terms), target_id=target.id))

    def rematch(self) -> None:
        self._check_free()
        last = self._tx.games.current(self._me.id, "online")
        if last is None:
            raise Refused("no-game", "You have played no live game yet.")
        opened = last.player_ids[0] == self._me.id
        opponent = self._tx.players.get(last.player_ids[opened] or 0)
        if opponent is None or opponent.id == self._me.id:
            raise Refused("player-away", "Your last opponent is gone.")
        self._check_available(opponent)
        theirs = self._offer_from(opponent.id, "rematch")
        if theirs is None and self._tx.now - (last.finished_at or 0) > REMATCH_SECONDS:
            self._check_open_to_challenges(opponent)
        mine = replace(self._new_offer("rematch", terms_of(last)), target_id=opponent.id, opens=not opened)
        self._take_or_make(theirs, mine)

    def sit(self, game_id: int, invited: bool, on_request: Callable[[int], None]) -> None:
        """`on_request` gets the absent guest's id, and may refuse."""
        self._check_free()
        record = Referee(self._tx, game_id).record
        absent_id, opponent_id = stand_ins.seated(record)
        mine = self._offer_from(self._me.id, "sit")
        if mine and mine.target_id == opponent_id:
            return
        if not invited:
            self._check_open_to_challenges(existing(self._tx, opponent_id))
        on_request(absent_id)
        request = replace(self._new_offer("sit", terms_of(record)), target_id=opponent_id)
        self._tx.offers.add(request, self._connection_id)

    def accept(self, offer_id: int) -> None:
        offer = self._tx.offers.get(offer_id)
        if offer is None or not (offer.kind == "quick" or offer.target_id == self._me.id):
            raise Refused("no-such-offer", "That offer is no longer open.")
        if offer.kind == "sit":
            stand_ins.grant(self._tx, offer, self._me.id)
        else:
            self._check_free()
            self._begin(offer)

    def decline(self, offer_id: int) -> None:
        offer = self._tx.offers.get(offer_id)
        if offer and offer.target_id == self._me.id:
            self._tx.offers.cancel(offer.id)

    def withdraw(self) -> None:
        self._tx.offers.cancel_own(self._me.id)

    def _new_offer(self, kind: OfferKind, terms: Terms) -> Offer:
        return Offer(
            0, kind, terms, self._me.id, self._me.name, opens=kind == "room" or bool(secrets.randbits(1))
        )

    def _offer_from(self, player_id: int, kind: OfferKind) -> Offer | None:
        offers = self._tx.offers.concerning(self._me.id)
        return next((offer for offer in offers if (offer.player_id, offer.kind) == (player_id, kind)), None)

    def _made_here(self, offer: Offer) -> bool:
        return self._tx.offers.made_through(offer.id, self._connection_id)

    def _take_or_make(self, found: Offer | None, mine: Offer) -> int | None:
        """Asking again from the same connection only repeats the offer."""
        if found and not self._made_here(found):
            return self._begin(found)
        if found is None or found.terms != mine.terms:
            self._tx.offers.add(mine, self._connection_id)
        return None

    def _begin(self, offer: Offer) -> int:
        tx, terms = self._tx, offer.terms
        if offer.player_id == self._me.id:
            raise Refused("self-play", "You cannot play yourself, and it is you who is waiting there.")
        first, second = (offer.player_id, self._me.id) if offer.opens else (self._me.id, offer.player_id)
        self._on_game()
        live = Live(
            clocks=Clocks(terms.clock, (terms.clock.base_ms, terms.clock.base_ms), tx.now)
            if terms.clock
            else None,
            rated=why_casual(tx, offer, self._me.id) is None,
            room=offer.room,
        )
        for player_id in (first, second):
            tx.offers.cancel_all_of(player_id)
            tx.notify(topics.inbox(player_id))
        tx.notify(topics.LOBBY)
        return tx.games.add(
            GameRecord(0, "online", Game.of(terms.board), (first, second), "person", live=live)
        ).id

    def _check_free(self) -> None:
        check_not_in_live_game(self._tx, self._me.id)

    def _check_open_to_challenges(self, player: Profile) -> None:
        if not player.settings.challenges:
            raise Refused("challenges-off", f"{player.name} has turned challenges off.")

    def _check_available(self, player: Profile) -> None:
        if self._tx.presence.heard_from(player.id) is None:
            raise Refused("player-away", f"{player.name} is not here.")
        if self._tx.games.playing([player.id]):
            raise Refused("player-busy", f"{player.name} is in a live game.")
