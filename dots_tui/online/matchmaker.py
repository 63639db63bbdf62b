"""Offers, and the games that come of them, within one transaction."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from dots_server.online import correspondence, stand_ins
from dots_server.online.ratings import why_casual
from dots_server.online.referee import Referee
from dots_server.online.starting import start_game
from dots_tui.errors import Refused, Unavailable, quoted
from dots_tui.play import topics
from dots_tui.play.accounts.identity import check_not_in_live_game, existing, named
from dots_tui.play.accounts.profile import Profile
from dots_tui.play.online.records import Offer, OfferKind
from dots_tui.play.online.terms import Terms
from dots_tui.rules import Start
from dots_tui.storage.transaction import SqlTransaction

REMATCH_SECONDS = 120
"""After this long, asking for a rematch counts as a challenge, which a player may have turned off."""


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
        check_start: Callable[[Start], None] = lambda _: None,
    ) -> None:
        """`on_game` may refuse to begin one."""
        self._on_game, self._check_start = on_game, check_start
        self.made: Offer | None = None
        tx.lock(topics.LOBBY)
        self._tx, self._me, self._connection_id = tx, existing(tx, player_id), connection_id
        if not tx.presence.has(connection_id):
            raise Unavailable("storage-unavailable", "The server is reconnecting. Try again in a moment.")

    # Each of the next four returns the id of the game, or None if the offer now waits.

    def seek(self, terms: Terms) -> int | None:
        if not terms.start.plain:
            raise Refused("bad-position", "Quick play begins on an empty board. Use a room or a challenge.")
        found = self._tx.offers.quick_match(terms, self._me.id)
        return self._take_or_make(found, self._new_offer("quick", terms))

    def room(self, code: str, terms: Terms, take_over: bool = False) -> int | None:
        """With `take_over`, the player's own offer in that room moves to this connection."""
        if game := self._tx.games.live_in_room(code):
            return game.id
        found, mine = self._tx.offers.in_room(code), replace(self._new_offer("room", terms), room=code)
        if found and found.player_id == self._me.id:
            if found.terms.correspondence and not terms.correspondence:
                return None  # Its maker has only followed the invitation.
            if take_over and not self._made_here(found):
                return self._take_or_make(None, found)
        return self._take_or_make(found, mine)

    def challenge(self, name: str, terms: Terms) -> int | None:
        self._check_free(terms)
        target = find_player(self._tx, name)
        if target.id == self._me.id:
            raise Refused("self-play", "You cannot play yourself.")
        found = self._between(target.id, "challenge", terms, None)
        if found is None or found.player_id == self._me.id:
            self._check_available(target, terms)
            self._check_open_to_challenges(target)
        return self._take_or_make(found, replace(self._new_offer("challenge", terms), target_id=target.id))

    def rematch(self, game_id: int | None = None) -> int | None:
        """Of that correspondence game, or else of the player's last live one."""
        last = self._tx.games.get(game_id) if game_id else None
        if not (last and last.correspondence and last.over and self._me.id in last.player_ids):
            last = self._tx.games.current(self._me.id, "online")
        if last is None:
            raise Refused("no-game", "You have played no live game yet.")
        self._check_free(terms := Terms.of(last))
        opened = last.player_ids[0] == self._me.id
        opponent = self._tx.players.get(last.player_ids[opened] or 0)
        if opponent is None or opponent.id == self._me.id:
            raise Refused("player-away", "Your last opponent is gone.")
        found = self._between(opponent.id, "rematch", terms, last.id)
        asked = found is not None and found.player_id == opponent.id
        if not asked:
            self._check_available(opponent, terms)
        if not asked and self._tx.now - (last.finished_at or 0) > REMATCH_SECONDS:
            self._check_open_to_challenges(opponent)
        mine = self._new_offer("rematch", terms)
        return self._take_or_make(
            found, replace(mine, target_id=opponent.id, opens=not opened, rematch_of=last.id)
        )

    def sit(self, game_id: int, invited: bool, on_request: Callable[[int], None]) -> None:
        """`on_request` gets the absent guest's id, and may refuse."""
        check_not_in_live_game(self._tx, self._me.id)
        record = Referee(self._tx, game_id).record
        absent_id, opponent_id = stand_ins.seated(record)
        if any(
            one.kind == "sit" and one.target_id == opponent_id
            for one in self._tx.offers.concerning(self._me.id)
        ):
            return
        if not invited:
            self._check_open_to_challenges(existing(self._tx, opponent_id))
        on_request(absent_id)
        request = replace(self._new_offer("sit", Terms.of(record)), target_id=opponent_id)
        self._tx.offers.add(request, self._connection_id)

    def accept(self, offer_id: int) -> int | None:
        offer = self._tx.offers.get(offer_id)
        if offer is None or not (offer.kind == "quick" or offer.target_id == self._me.id):
            raise Refused("no-such-offer", "That offer is no longer open.")
        if offer.kind != "sit":
            return self._begin(offer)
        stand_ins.grant(self._tx, offer, self._me.id)
        return None

    def decline(self, offer_id: int) -> None:
        offer = self._tx.offers.get(offer_id)
        if offer and offer.target_id == self._me.id:
            self._tx.offers.cancel(offer.id)

    def withdraw(self, offer_id: int | None = None) -> None:
        """That offer, or else the one of a live game."""
        if offer_id is None:
            self._tx.offers.cancel_own(self._me.id)
        elif (offer := self._tx.offers.get(offer_id)) and offer.player_id == self._me.id:
            self._tx.offers.cancel(offer_id)

    def _new_offer(self, kind: OfferKind, terms: Terms) -> Offer:
        return Offer(
            0, kind, terms, self._me.id, self._me.name, opens=kind == "room" or bool(secrets.randbits(1))
        )

    def _between(self, other_id: int, kind: OfferKind, terms: Terms, rematch_of: int | None) -> Offer | None:
        """Their offer to this player, or else this player's standing one to them."""
        offers = [
            one
            for one in self._tx.offers.concerning(self._me.id)
            if (one.kind, one.terms, one.rematch_of) == (kind, terms, rematch_of)
        ]
        theirs = (offer for offer in offers if offer.player_id == other_id)
        mine = (offer for offer in offers if offer.target_id == other_id and terms.correspondence)
        return next(theirs, None) or next(mine, None)

    def _made_here(self, offer: Offer) -> bool:
        if offer.terms.correspondence:
            return offer.player_id == self._me.id
        return self._tx.offers.made_through(offer.id, self._connection_id)

    def _take_or_make(self, found: Offer | None, mine: Offer) -> int | None:
        """Asking again from the same connection only repeats the offer."""
        if found and not self._made_here(found):
            return self._begin(found)
        if found and found.terms == mine.terms:
            return None
        if found:
            self._tx.offers.cancel(found.id)
        self._check_free(mine.terms)
        if mine.terms.correspondence:
            correspondence.check_room_for_offer(self._tx, self._me.id)
        self.made = replace(mine, id=self._tx.offers.add(mine, self._connection_id))
        return None

    def _begin(self, offer: Offer) -> int:
        tx = self._tx
        self._check_free(offer.terms)
        if offer.player_id == self._me.id:
            raise Refused("self-play", "You cannot play yourself, and it is you who is waiting there.")
        players = (offer.player_id, self._me.id) if offer.opens else (self._me.id, offer.player_id)
        self._on_game()
        rated = why_casual(tx, offer, self._me.id) is None
        tx.offers.cancel(offer.id)
        game = start_game(tx, players, offer.terms, rated=rated, room=offer.room, rematch_of=offer.rematch_of)
        for player_id in players if offer.terms.correspondence else ():
            correspondence.withdraw_surplus(tx, player_id)
        return game.id

    def _check_free(self, terms: Terms) -> None:
        self._check_start(terms.start)
        if terms.correspondence:
            correspondence.check_room_for_game(self._tx, self._me.id)
        else:
            check_not_in_live_game(self._tx, self._me.id)

    def _check_open_to_challenges(self, player: Profile) -> None:
        if not player.settings.challenges:
            raise Refused("challenges-off", f"{player.name} has turned challenges off.")

    def _check_available(self, player: Profile, terms: Terms) -> None:
        if terms.correspondence:
            correspondence.check_room_for_challenge(self._tx, self._me.id, player)
            return
        if self._tx.presence.heard_from(player.id) is None:
            raise Refused("player-away", f"{player.name} is not here.")
        if self._tx.games.playing([player.id]):
            raise Refused("player-busy", f"{player.name} is in a live game.")
