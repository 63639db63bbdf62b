"""Text mode's commands for live play, and the news that it brings."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from dots_tui.errors import Refused
from dots_tui.play.archive import parse_id
from dots_tui.play.online.newcomers import needs_name, suggested_name
from dots_tui.play.online.ports import LiveSeat, Online
from dots_tui.play.online.records import Inbox, Offer
from dots_tui.play.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.play.online.wording import marked
from dots_tui.play.services import Services
from dots_tui.text import listings
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done, notice
from dots_tui.text.states import state_reply
from dots_tui.text.verbs import parse_switch, verb


class OnlineVerbs:
    def __init__(self, services: Services, open_game: OpenGame, say: Callable[[Reply], None]) -> None:
        self._services, self._open_game, self._say = services, open_game, say
        self._waiting_after: Inbox | None = None
        """The inbox as it was when this connection asked for a game, for as long as it waits for one."""
        self._announced: set[int] = set()
        self._asked_for_seat = self._name_suggested = False

    @property
    def _online(self) -> Online:
        return self._services.need_online()

    async def catch_up(self) -> None:
        """Tells what has come of this connection's offer, and of any new challenge."""
        inbox, before = self._online.inbox, self._waiting_after
        if before and inbox.game_id and inbox.game_id != before.game_id:
            seat = await self._online.seat(inbox.game_id, self._services.bot)
            if not self._services.bot and (command := await self._online.way_back()):
                self._say(done(f"If you drop, come back with: {command}"))
            self._open_game.sit(seat, from_the_start=not self._asked_for_seat)
            self._waiting_after = None
        elif before and inbox.offer is None:
            self._waiting_after = None
            self._say(notice("offer-ended", "Your offer was declined, or is no longer open."))
        for offer in inbox.challenges:
            if offer.id in self._announced:
                continue
            if offer.kind == "sit":
                message = f"{offer.name} asks for your opponent's empty seat. Type accept or decline."
                self._say(notice("sit", message, name=offer.name))
            else:
                asks = "wants a rematch" if offer.kind == "rematch" else f"challenges you to {offer.terms}"
                stakes = await self._online.stakes_of(offer)
                message = f"{marked(offer.name, offer.bot)} {asks}, {stakes}. Type accept or decline."
                self._say(notice(offer.kind, message, **listings.offer_fields(offer)))
        self._announced = {offer.id for offer in inbox.challenges}

    def stop_waiting(self) -> None:
        self._waiting_after = None

    @verb("seek SIZE CLOCK", "play the next person who asks the same: seek 5x5 5+3")
    async def seek(self, terms: str) -> Reply | None:
        return await self._ask(self._online.seek(parse_terms(terms)))

    @verb("room CODE [SIZE CLOCK]", "meet whoever gives the same code")
    async def room(self, rest: str) -> Reply | None:
        code, *terms = rest.split(maxsplit=1)
        before = self._online.inbox
        game_id = await self._online.room(parse_room_code(code), parse_terms("".join(terms)))
        if game_id and (game_id == before.game_id or game_id != self._online.inbox.game_id):
            await self._sit(game_id)
            return None
        return self._wait(before)

    @verb("challenge NAME [SIZE CLOCK]", "ask someone who is here for a game")
    async def challenge(self, rest: str) -> Reply | None:
        name, terms, words = rest, Terms(), rest.rsplit(maxsplit=2)
        if len(words) == 3:
            with suppress(Refused):  # Otherwise the last two words are part of the name.
                name, terms = words[0], parse_terms(" ".join(words[1:]))
        return await self._ask(self._online.challenge(name, terms))

    @verb("accept [NAME]", "accept a challenge, or a request for a seat")
    async def accept(self, name: str) -> Reply | None:
        offer = self._challenge(name)
        if offer.kind != "sit":
            return await self._ask(self._online.accept(offer.id))
        seat = await self._live_seat()
        await self._online.accept(offer.id)
        return state_reply(seat.state, None, time.time())

    @verb("decline [NAME]", "decline one")
    async def decline(self, name: str) -> Reply:
        await self._online.decline(self._challenge(name).id)
        return done("Declined.")

    @verb("cancel", "withdraw your offer")
    async def cancel(self) -> Reply:
        await self._online.withdraw()
        if not self._online.inbox.playing:
            self.stop_waiting()
        return done("You have no open offer now.")

    @verb("challenges on|off", "allow or refuse challenges")
    async def challenges(self, choice: str) -> Reply:
        self._services.need_online()
        account = self._services.account
        await account.set_settings(replace(account.profile.settings, challenges=parse_switch(choice)))
        return done(f"Challenges are {choice.lower()}.")

    @verb("online", "return to your live game")
    async def online(self) -> None:
        await self._sit(self._game_in_progress())

    @verb("resign", "give up your live game")
    async def resign(self) -> None:
        seat = (
            await self._live_seat()
            if self._online.inbox.playing or not self._open_game.held
            else self._open_game.held
        )
        await seat.resign()

    @verb("claim", "win against an opponent who has stayed away")
    async def claim(self) -> None:
        await (await self._live_seat()).claim()

    @verb("rematch", "play your last opponent again, with sides swapped")
    async def rematch(self) -> Reply | None:
        return await self._ask(self._online.rematch())

    @verb("games", "list the games in progress")
    async def games(self) -> Reply:
        return listings.games_reply((await self._online.lobby()).games)

    @verb("watch ID", "watch a game")
    async def watch(self, game_id: str) -> None:
        self._services.need_online()
        await self._sit(parse_id(game_id))

    @verb("sit", "while watching: ask for the seat of a guest who has dropped")
    async def sit(self) -> Reply | None:
        before = self._online.inbox
        await self._online.sit(self._open_game.seat.state.record.id)
        return self._wait(before, for_seat=True)

    @verb("lobby", "list who is here, and their offers")
    async def lobby(self) -> Reply:
        return listings.lobby_reply(await self._online.lobby())

    @verb("leaders", "list the highest ratings")
    async def leaders(self) -> Reply:
        return listings.leaders_reply(await self._online.leaders())

    @verb("profile [NAME]", "show a player's rating, record and recent games")
    async def profile(self, name: str) -> Reply:
        return listings.card_reply(await self._online.card(name or self._services.account.profile.name))

    async def _ask(self, request: Awaitable[None]) -> Reply | None:
        before = self._online.inbox
        await request
        return self._wait(before)

    def _suggest_name(self) -> None:
        """Not a question, so that no script is held up, and no command is taken for its answer."""
        account = self._services.account
        if needs_name(account.profile) and not (self._services.bot or self._name_suggested):
            self._name_suggested, name = True, suggested_name(account.user_name) or "NAME"
            self._say(done(f"Others see you as {account.profile.name}. To change that, type: name {name}"))

    def _wait(self, before: Inbox, for_seat: bool = False) -> Reply | None:
        """No reply if the game has begun already: `catch_up` then tells its state."""
        self._suggest_name()
        self._waiting_after, self._asked_for_seat, offer = before, for_seat, self._online.inbox.offer
        if offer is None:
            return None
        words = f"Waiting for {offer.target_name or 'an opponent'}: {offer.terms}."
        if for_seat:
            words = f"Waiting for {offer.target_name} to let you in."
        if offer.room:
            words += f" Send your friend this: {self._online.room_command(offer.room)}"
        return Reply("waiting", words)

    async def _sit(self, game_id: int, quietly: bool = False) -> None:
        self._open_game.sit(await self._online.seat(game_id, self._services.bot), quietly=quietly)

    async def _live_seat(self) -> LiveSeat:
        game_id, held = self._game_in_progress(), self._open_game.held
        if held is None or held.state.record.id != game_id:
            await self._sit(game_id, quietly=True)
        assert isinstance(self._open_game.held, LiveSeat)
        return self._open_game.held

    def _game_in_progress(self) -> int:
        inbox = self._online.inbox
        if inbox.game_id is None or not inbox.playing:
            last = f" To see how your last one ended, type: watch {inbox.game_id}" if inbox.game_id else ""
            raise Refused("no-game", f"You have no live game.{last}")
        return inbox.game_id

    def _challenge(self, name: str) -> Offer:
        for offer in self._online.inbox.challenges:
            if name.casefold() in ("", offer.name.casefold()):
                return offer
        raise Refused("no-such-offer", "There is no such challenge for you.")
