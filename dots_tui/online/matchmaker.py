"""Offers, and the games that come of them, within one transaction."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from dots_tui.accounts.identity import check_not_in_live_game, existing, find_player
from dots_tui.accounts.profile import Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.state import SeatState
from dots_tui.online import correspondence
from dots_tui.online.actions import check_rematch, empty_seat
from dots_tui.online.blocks import challenges_off, check_may_meet
from dots_tui.online.presence import reconnecting
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.rooms import Rooms
from dots_tui.online.ratings import why_casual
from dots_tui.online.records import Offer, OfferKind, Outcome, Started, Waiting
from dots_tui.online.referee import Referee, start_game
from dots_tui.online.terms import Terms
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

REMATCH_SECONDS = 120
"""After this long, asking for a rematch counts as a challenge, which a player may have turned off."""


class Matchmaker:
    """Acts for one connection. It holds the lobby's lock, so two who take one offer at once make one game."""

    def __init__(
        self,
        tx: Transaction,
        player_id: int,
        connection_id: str,
        on_game: Callable[[], None] = lambda: None,
    ) -> None:
        """`on_game` may refuse to begin one."""
        self._on_game = on_game
        tx.lock(topics.LOBBY)
        self._tx, self._me, self._connection_id = tx, existing(tx, player_id), connection_id
        self._offers, self._games = Offers(tx), Games(tx)
        if not Presence(tx).has(connection_id):
            raise reconnecting()

    def seek(self, terms: Terms) -> Outcome:
        if not terms.start.plain:
            raise Refused("bad-position", "Quick play begins on an empty board. Use a room or a challenge.")
        found = self._offers.quick_match(terms, self._me.id)
        return self._take_or_make(found, self._new_offer("quick", terms))

    def room(self, code: str, terms: Terms, take_over: bool = False) -> Outcome:
        """With `take_over`, the player's own offer in that room moves to this connection."""
        if game_id := Rooms(self._tx).game_for(code, self._me.id):
            return Started(game_id)
        found, mine = self._offers.in_room(code), replace(self._new_offer("room", terms), room=code)
        if held := self._offers.held_room(code):
            own = held.player_id == self._me.id
            if not own or terms in (Terms(), held.terms):  # Only its maker can change the terms.
                mine = replace(mine, terms=held.terms, opens=held.opens == own)
        if found and found.player_id == self._me.id:
            if found.terms.correspondence and not terms.correspondence:
                return Waiting(found)  # Its maker has only followed the invitation.
            if take_over and not self._made_here(found):
                return self._take_or_make(None, found)
        return self._take_or_make(found, mine)

    def challenge(self, name: str, terms: Terms) -> Outcome:
        self._check_free(terms)
        target = find_player(self._tx, name)
        if target.id == self._me.id:
            raise Refused("self-play", "You cannot play yourself.")
        found = self._between(target.id, "challenge", terms, None)
        if found is None or found.player_id == self._me.id:
            self._check_available(target, terms)
            self._check_open_to_challenges(target)
            check_may_meet(self._tx, self._me.id, target.id)
        return self._take_or_make(found, replace(self._new_offer("challenge", terms), target_id=target.id))

    def rematch(self, game_id: int | None = None) -> Outcome:
        """Of that game, or else of the player's last live one."""
        latest = self._games.current(self._me.id, "online")
        last = self._games.get(game_id) if game_id else latest
        if last is None:
            raise Refused("no-game", "You have played no live game yet.")
        self._check_free(terms := Terms.of(last))
        check_rematch(SeatState.seen_by(self._me.id, last), latest.id if latest else None)
        opened = last.player_ids[0] == self._me.id
        opponent = Players(self._tx).get(last.player_ids[opened] or 0)
        if opponent is None or opponent.id == self._me.id:
            raise Refused("player-away", "Your last opponent is gone.")
        found = self._between(opponent.id, "rematch", terms, last.id)
        if found is None or found.player_id == self._me.id:
            self._check_available(opponent, terms)
            if self._tx.now - (last.finished_at or 0) > REMATCH_SECONDS:
                self._check_open_to_challenges(opponent)
            check_may_meet(self._tx, self._me.id, opponent.id)
        mine = self._new_offer("rematch", terms)
        return self._take_or_make(
            found, replace(mine, target_id=opponent.id, opens=not opened, rematch_of=last.id)
        )

    def ask_for_seat(self, game_id: int, invited: bool, on_request: Callable[[int], None]) -> Outcome:
        """`on_request` gets the absent guest's id, and may refuse."""
        record = Referee(self._tx, game_id).record
        check_not_in_live_game(self._tx, self._me.id)
        absent_id, opponent_id = _seated(record)
        for offer in self._offers.concerning(self._me.id):
            if offer.kind == "sit" and offer.target_id == opponent_id:
                return Waiting(offer)
        opponent = existing(self._tx, opponent_id)
        if not invited:
            self._check_open_to_challenges(opponent)
        check_may_meet(self._tx, self._me.id, opponent_id)
        if (
            absent_id in Blocks(self._tx).around(opponent_id)[0]
        ):  # Whoever asks says that they are that guest.
            raise challenges_off(opponent.name)
        on_request(absent_id)
        request = replace(self._new_offer("sit", Terms.of(record)), target_id=opponent_id)
        return Waiting(self._offers.add(request, self._connection_id))

    def accept(self, offer_id: int) -> Outcome:
        offer = self._offers.get(offer_id)
        if offer is None or not (offer.kind == "quick" or offer.target_id == self._me.id):
            raise Refused("no-such-offer", "That offer is no longer open.")
        if offer.kind != "sit":
            return self._begin(offer)
        return Started(_hand_over(self._tx, offer, self._me.id))

    def decline(self, offer_id: int) -> None:
        offer = self._offers.get(offer_id)
        if offer and offer.target_id == self._me.id:
            self._offers.cancel(offer.id)

    def withdraw(self, offer_id: int | None = None) -> None:
        """That offer, or else the one of a live game."""
        if offer_id is None:
            self._offers.cancel_own(self._me.id)
        elif (offer := self._offers.get(offer_id)) and offer.player_id == self._me.id:
            self._offers.cancel(offer_id)

    def set_aside(self) -> Offer | None:
        """This connection's offer, for a player who may be back soon. A room keeps its terms for whoever comes."""
        offers = self._offers.concerning(self._me.id)
        offer = next((one for one in offers if self._offers.made_through(one.id, self._connection_id)), None)
        if offer and offer.room:
            self._offers.hold_room(offer)
        elif offer:
            self._offers.cancel(offer.id)
        return offer

    def _new_offer(self, kind: OfferKind, terms: Terms) -> Offer:
        return Offer(
            0, kind, terms, self._me.id, self._me.name, opens=kind == "room" or bool(secrets.randbits(1))
        )

    def _between(self, other_id: int, kind: OfferKind, terms: Terms, rematch_of: int | None) -> Offer | None:
        """Their offer to this player, or else this player's standing one to them."""
        offers = [
            one
            for one in self._offers.concerning(self._me.id)
            if (one.kind, one.terms, one.rematch_of) == (kind, terms, rematch_of)
        ]
        theirs = (offer for offer in offers if offer.player_id == other_id)
        mine = (offer for offer in offers if offer.target_id == other_id and terms.correspondence)
        return next(theirs, None) or next(mine, None)

    def _made_here(self, offer: Offer) -> bool:
        if offer.terms.correspondence:
            return offer.player_id == self._me.id
        return self._offers.made_through(offer.id, self._connection_id)

    def _take_or_make(self, found: Offer | None, mine: Offer) -> Outcome:
        """Asking again from the same connection only repeats the offer."""
        if found and not self._made_here(found):
            return self._begin(found)
        if found and found.terms == mine.terms:
            return Waiting(found)
        if found:
            self._offers.cancel(found.id)
        self._check_free(mine.terms)
        if mine.terms.correspondence:
            correspondence.check_room_for_offer(self._tx, self._me.id)
        return Waiting(self._offers.add(mine, self._connection_id))

    def _begin(self, offer: Offer) -> Started:
        tx = self._tx
        self._check_free(offer.terms)
        if offer.player_id == self._me.id:
            raise Refused("self-play", "You cannot play yourself, and it is you who is waiting there.")
        check_may_meet(tx, self._me.id, offer.player_id)
        players = (offer.player_id, self._me.id) if offer.opens else (self._me.id, offer.player_id)
        self._on_game()
        rated = why_casual(tx, offer, self._me.id) is None
        self._offers.cancel(offer.id)
        game = start_game(tx, players, offer.terms, offer=offer, rated=rated)
        for player_id in players if offer.terms.correspondence else ():
            correspondence.withdraw_surplus(tx, player_id)
        return Started(game.id, summons=not game.correspondence)

    def _check_free(self, terms: Terms) -> None:
        if terms.correspondence:
            correspondence.check_room_for_game(self._tx, self._me.id)
        else:
            check_not_in_live_game(self._tx, self._me.id)

    def _check_open_to_challenges(self, player: Profile) -> None:
        if not player.settings.challenges:
            raise challenges_off(player.name)

    def _check_available(self, player: Profile, terms: Terms) -> None:
        if terms.correspondence:
            correspondence.make_room_for_challenge(self._tx, self._me.id, player)
            return
        if Presence(self._tx).heard_from(player.id) is None:
            raise Refused("player-away", f"{player.name} is not here.")
        if self._games.playing([player.id]):
            raise Refused("player-busy", f"{player.name} is in a live game.")


def _seated(record: GameRecord) -> tuple[int, int]:
    """The guest whose seat can be asked for, and the opponent who answers."""
    side = empty_seat(record)
    absent, opponent = record.player_ids[side - 1], record.player_ids[2 - side]
    assert absent and opponent
    return absent, opponent


def _hand_over(tx: Transaction, request: Offer, opponent_id: int) -> int:
    """A guest who dropped and has no code gets their seat back as a new player. Returns the game's id."""
    referee = Referee.of_player(tx, opponent_id)
    if referee is None:
        raise Refused("no-such-offer", "That game is over.")
    absent, _ = _seated(referee.record)
    referee.hand_over(absent, request.player_id)
    for player_id in (absent, opponent_id, request.player_id):
        Offers(tx).cancel_all_of(player_id)
        tx.notify(topics.inbox(player_id))
    tx.notify(topics.LOBBY)
    return referee.record.id
