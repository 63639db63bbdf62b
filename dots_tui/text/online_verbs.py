"""Text mode's commands for play between people."""

import re
import time
from collections.abc import Callable
from dataclasses import replace

from dots_tui.accounts.names import needs_name
from dots_tui.errors import Refused
from dots_tui.games.records import parse_id
from dots_tui.online.connection import Online
from dots_tui.online.records import Offer, Outcome, Started, Waiting
from dots_tui.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.online.wording import invitation, waits_for
from dots_tui.services import Services
from dots_tui.text import listings
from dots_tui.text.arrivals import Arrivals
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done
from dots_tui.text.seating import Seating
from dots_tui.text.states import state_reply
from dots_tui.text.table_verbs import TableVerbs
from dots_tui.text.verbs import parse_switch, verb


class OnlineVerbs:
    def __init__(self, services: Services, open_game: OpenGame, say: Callable[[Reply], None]) -> None:
        self._services, self._open_game, self._say = services, open_game, say
        self.arrivals = Arrivals(services, open_game, say)
        self.table, self._seating = TableVerbs(services, open_game), Seating(services, open_game)
        self._name_suggested = False

    @property
    def _online(self) -> Online:
        return self._services.need_online()

    @verb("seek SIZE CLOCK", "play the next person who asks the same: seek 5x5 5+3, or 3d for days a turn")
    async def seek(self, typed: str) -> Reply | None:
        return await self._follow(await self._online.seek(parse_terms(typed)))

    @verb("room CODE [SIZE CLOCK]", "meet whoever gives the same code")
    async def room(self, rest: str) -> Reply | None:
        typed, *terms = rest.split(maxsplit=1)
        code, wanted = parse_room_code(typed), parse_terms("".join(terms))
        return await self._follow(await self._online.room(code, wanted))

    @verb("challenge NAME [SIZE CLOCK]", "ask someone for a game")
    async def challenge(self, rest: str) -> Reply | None:
        name, terms, words = rest, Terms(), rest.rsplit(maxsplit=2)
        if len(words) == 3:
            try:
                name, terms = words[0], parse_terms(" ".join(words[1:]))
            except Refused as refusal:  # Most likely, the last two words are part of the name.
                days = refusal.code == "bad-clock" and re.fullmatch("[0-9]+d", words[2].lower())
                if days or (refusal.code == "bad-position" and words[1][0].isdigit()):
                    raise
        return await self._follow(await self._online.challenge(name, terms))

    @verb("accept [NAME]", "accept a challenge, a takeback, or a request for a seat")
    async def accept(self, name: str) -> Reply | None:
        if await self.table.answer_takeback(name, True):
            return None
        offer = self._challenge(name)
        if offer.kind != "sit":
            return await self._follow(await self._online.accept(offer.id))
        seat = await self._seating.at_live_board(lambda _: self._online.accept(offer.id), quietly=True)
        return state_reply(seat.state, None, time.time(), watching=seat.company.watching)

    @verb("decline [NAME]", "decline one")
    async def decline(self, name: str) -> Reply:
        if not await self.table.answer_takeback(name, False):
            await self._online.decline(self._challenge(name).id)
        return done("Declined.")

    @verb("cancel", "withdraw your offer of a live game; without one, those of correspondence games")
    async def cancel(self) -> Reply:
        inbox = self._online.inbox
        await self._online.withdraw()
        for offer in () if inbox.offer else inbox.standing_offers:
            await self._online.withdraw(offer.id)
            self.arrivals.stop_waiting(offer.id)
        if not self._online.inbox.playing:
            self.arrivals.stop_waiting()
        if self._online.inbox.standing_offers:
            return done("Withdrawn. Type cancel again to withdraw your correspondence offers too.")
        return done("You have no open offer now.")

    @verb("challenges on|off", "allow or refuse challenges")
    async def challenges(self, choice: str) -> Reply:
        self._services.need_online()
        account = self._services.account
        await account.set_settings(replace(account.profile.settings, challenges=parse_switch(choice)))
        return done(f"Challenges are {choice.lower()}.")

    @verb("mine", "list your unfinished games with people")
    async def mine(self) -> Reply:
        return listings.own_games_reply(await self._online.own_games())

    @verb("online [ID]", "return to your live game, or open one of yours")
    async def online(self, typed: str) -> None:
        inbox = self._online.inbox
        if not typed:
            return await self._seating.open(
                inbox.turns[0] if inbox.turns and not inbox.playing else self._seating.live_game_id()
            )
        game_id = parse_id(typed)
        if all(game.listed.id != game_id for game in await self._online.own_games()):
            raise Refused("no-such-game", f"You have no unfinished game {game_id}. Type mine for the list.")
        return await self._seating.open(game_id)

    @verb("resign", "give up the correspondence game that is open, or else your live game")
    async def resign(self) -> None:
        held = self._open_game.held
        if held is None or (self._online.inbox.playing and not self._seating.correspondence_id()):
            await self._seating.at_live_board(lambda seat: seat.resign())
        else:
            await held.resign()

    @verb("claim", "win against an opponent who has stayed away")
    async def claim(self) -> None:
        await self._seating.at_live_board(lambda seat: seat.claim())

    @verb("rematch", "play your last opponent again, with sides swapped")
    async def rematch(self) -> Reply | None:
        held = self._open_game.held
        ended_id = self._seating.correspondence_id() if held and held.state.record.over else None
        return await self._follow(await self._online.rematch(ended_id))

    @verb("games", "list the games in progress")
    async def games(self) -> Reply:
        return listings.games_reply((await self._online.lobby()).games)

    @verb("watch ID", "watch a game")
    async def watch(self, game_id: str) -> None:
        self._services.need_online()
        await self._seating.open(parse_id(game_id))

    @verb("sit", "while watching: ask for the seat of a guest who has dropped")
    async def sit(self) -> Reply | None:
        return await self._follow(await self._online.ask_for_seat(self._open_game.seat.state.record.id))

    @verb("lobby", "list who is here, and their offers")
    async def lobby(self) -> Reply:
        return listings.lobby_reply(await self._online.lobby())

    @verb("offers", "list every open offer, by name")
    async def offers(self) -> Reply:
        return listings.offers_reply(await self._online.offers())

    @verb("leaders", "list the highest ratings")
    async def leaders(self) -> Reply:
        return listings.leaders_reply(await self._online.leaders())

    @verb("profile [NAME]", "show a player's rating, record and recent games")
    async def profile(self, name: str) -> Reply:
        return listings.card_reply(await self._online.card(name or self._services.account.profile.name))

    def _suggest_name(self) -> None:
        """Not a question, so that no script is held up, and no command is taken for its answer."""
        account = self._services.account
        if needs_name(account.profile) and not (self._services.bot or self._name_suggested):
            self._name_suggested, name = True, account.offered_name or "NAME"
            self._say(done(f"Others see you as {account.profile.name}. To change that, type: name {name}"))

    async def _follow(self, outcome: Outcome) -> Reply | None:
        if isinstance(outcome, Started) and not outcome.summons:
            await self._seating.open(outcome.game_id)
            return None
        self.arrivals.expect(outcome)
        self._suggest_name()
        return self._waiting(outcome.offer) if isinstance(outcome, Waiting) else None

    def _waiting(self, offer: Offer) -> Reply:
        words = waits_for(offer)
        if offer.room:
            words += f" {invitation(offer)} {self._online.room_command(offer.room)}"
        return Reply("waiting", words)

    def _challenge(self, name: str) -> Offer:
        """One of a live game first: the others may have stood for days."""
        for offer in sorted(
            self._online.inbox.challenges, key=lambda one: (one.terms.correspondence, one.id)
        ):
            if name.casefold() in ("", offer.name.casefold()):
                return offer
        raise Refused("no-such-offer", "There is no such challenge for you.")
