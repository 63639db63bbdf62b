"""Brings the inbox to any screen: a challenge asks for its answer, and a game takes the player to it."""

from typing import Any

from textual.app import App

from dots_tui.play.online.ports import Online
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.challenge import ChallengeCard
from dots_tui.ui.host import host_of
from dots_tui.ui.input_queue import OPENING
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.lobby import LobbyScreen
from dots_tui.ui.screens.tournaments.summons import summon


class InboxWatcher:
    def __init__(self, app: App[Any], online: Online) -> None:
        self._app, self._host, self._online = app, host_of(app), online
        self._seated_at: int | None = None
        self._card: ChallengeCard | None = None
        self._seen = online.inbox

    def look(self) -> None:
        """Call it when the inbox changes, and when another screen comes to the top."""
        self._seat()
        self._ask()
        self._mention()

    def _seat(self) -> None:
        inbox, stack = self._online.inbox, self._app.screen_stack
        if not inbox.playing or inbox.game_id is None or inbox.game_id == self._seated_at:
            return
        self._seated_at = inbox.game_id
        if not any(
            isinstance(page, LiveScreen) and page.game_id == inbox.game_id and page.state.sides
            for page in stack
        ):
            if any(isinstance(page, BoardPage) and page.in_sight and not page.decided for page in stack):
                self._host.inputs.interrupt()
            if inbox.tournament:
                self._app.run_worker(summon(self._app, inbox.tournament, inbox.game_id), group=OPENING)
            else:
                self._host.open(LiveScreen(inbox.game_id), above=LobbyScreen)
            self._app.bell()

    def _mention(self) -> None:
        """Correspondence can wait, so it gets no card. A game's own page rings for its turns."""
        seen, inbox = self._seen, self._online.inbox
        self._seen, known = inbox, {offer.id for offer in seen.challenges}
        waited = {game.listed.id for game in seen.correspondence if not game.your_turn}
        waited -= {page.game_id for page in self._app.screen_stack if isinstance(page, LiveScreen)}
        news = [
            f"{offer.name} offers a correspondence game. Answer in the lobby."
            for offer in inbox.challenges
            if offer.terms.correspondence and offer.id not in known
        ]
        news += [f"It is your turn in game {game_id}." for game_id in inbox.turns if game_id in waited]
        for words in () if inbox.playing else news:
            self._app.notify(words)
            self._app.bell()

    def _ask(self) -> None:
        top, stack = self._app.screen, self._app.screen_stack
        on_cards = [
            page.rematch_offer()
            for page in stack
            if isinstance(page, LiveScreen) and page.card and page.in_sight
        ]
        on_cards += [
            page.empty_seat.request for page in stack if isinstance(page, LiveScreen) and page.in_sight
        ]
        live = [offer for offer in self._online.inbox.challenges if not offer.terms.correspondence]
        offer = next((offer for offer in live if offer not in on_cards), None)
        if self._card and (self._card.offer != offer or self._card is not top):
            self._card.close()
            self._card, top = None, self._app.screen
        busy = isinstance(top, Card) and (top.closing or top.TAKES_TEXT)  # Let them type.
        if offer and not (self._card or busy):
            self._card = ChallengeCard(offer)
            self._app.push_screen(self._card)
            self._app.bell()
            self._host.inputs.interrupt()
