"""Brings the inbox to any screen: a challenge asks for its answer, and a game takes the player to it."""

from typing import Any

from textual.app import App

from dots_tui.online.connection import Online
from dots_tui.online.events import Arrived, Begun, Challenged, Event, OfferEnded, YourTurn
from dots_tui.online.records import Inbox, Offer
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.challenge import ChallengeCard
from dots_tui.ui.host import host_of
from dots_tui.ui.input_queue import OPENING
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.lobby import LobbyScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen
from dots_tui.ui.widgets.stage import Stage


class InboxWatcher:
    def __init__(self, app: App[Any], online: Online) -> None:
        self._app, self._host, self._online = app, host_of(app), online
        self._card: ChallengeCard | None = None

    def hear(self, event: Event) -> None:
        """Correspondence can wait, so it gets no card. A game's own page rings for its turns."""
        shown = [page.game_id for page in self._app.screen_stack if isinstance(page, LiveScreen)]
        match event:
            case Arrived(Inbox(game_id=game_id)) | Begun(game_id, correspondence=False):
                self._seat(game_id)
            case Challenged(offer) if offer.terms.correspondence:
                self._mention(f"{offer.name} offers a correspondence game. Answer in the lobby.")
            case YourTurn(game_id, first=False) if game_id not in shown:
                self._mention(f"It is your turn in game {game_id}.")
            case OfferEnded(Offer(kind="challenge", target_name=name)):
                if not (self._online.inbox.playing or isinstance(self._app.screen, WaitingScreen)):
                    self._app.notify(f"Your challenge to {name} is no longer open.")

    def _mention(self, message: str) -> None:
        if not self._online.inbox.playing:
            self._app.notify(message)
            self._app.bell()

    def _seat(self, game_id: int | None) -> None:
        inbox, stack = self._online.inbox, self._app.screen_stack
        if not (inbox.playing and game_id and game_id == inbox.game_id):
            return
        if any(
            isinstance(page, LiveScreen) and page.game_id == game_id and page.state.sides for page in stack
        ):
            return
        page = next(page for page in reversed(stack) if isinstance(page, Page))
        if page.query(Stage) and not page.decided:
            self._host.inputs.interrupt()
        if inbox.tournament:
            self._app.run_worker(summon(self._app, inbox.tournament, game_id), group=OPENING)
        else:
            self._host.open(LiveScreen(game_id), above=LobbyScreen)
        self._app.bell()

    def ask(self) -> None:
        """Call it when the inbox changes, and when another screen comes to the top."""
        top, stack = self._app.screen, self._app.screen_stack
        pages = [page for page in stack if isinstance(page, LiveScreen)]
        live = [offer for offer in self._online.inbox.challenges if not offer.terms.correspondence]
        if self._card and self._card.offer in live:
            live.insert(0, self._card.offer)  # The question must not change under a finger.
        offer = next((offer for offer in live if not any(page.answers(offer) for page in pages)), None)
        if self._card and (self._card.offer != offer or self._card is not top):
            self._card.close()
            self._card, top = None, self._app.screen
        busy = isinstance(top, Card) and (top.closing or top.TAKES_TEXT)  # Let them type.
        if offer and not (self._card or busy):
            self._card = ChallengeCard(offer)
            self._app.push_screen(self._card)
            self._app.bell()
            self._host.inputs.interrupt()


async def summon(app: App[Any], code: str, game_id: int) -> None:
    """The standings go under the board, so that leaving it leads to them."""
    host, stack = host_of(app), app.screen_stack
    page = next((page for page in stack if isinstance(page, TournamentScreen) and page.code == code), None)
    host.inputs.interrupt()
    if page is None:
        host.open(TournamentScreen(code), above=LobbyScreen)
    elif page is not stack[-1]:
        host.close(stack[stack.index(page) + 1])
    host.open(TournamentBoard(code, game_id, summoned=True), above=TournamentScreen)
