"""Brings the inbox to whichever page is on top: a challenge asks for its answer, and a game takes the player to it."""

from functools import partial
from typing import TYPE_CHECKING

from dots_tui.play.online.ports import Online
from dots_tui.play.online.records import Inbox, Offer
from dots_tui.ui.online.live import LiveScreen
from dots_tui.ui.online.lobby import LobbyScreen
from dots_tui.ui.online.terms import describe_terms
from dots_tui.ui.screens.board_page import BoardPage
from dots_tui.ui.screens.page import Page
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp


class ChallengeCard(Card):
    def __init__(self, offer: Offer, online: Online) -> None:
        title, asks = (
            ("Rematch", "wants a rematch") if offer.kind == "rematch" else ("Challenge", "challenges you")
        )
        self.offer, self._decline = offer, partial(online.decline, offer.id)
        super().__init__(
            title,
            [(offer.name, "bright bold"), f" {asks}.\n", (describe_terms(offer.terms), "muted")],
            # Neither key names a column, so a typed line cannot answer.
            [Button("Decline", "x", self._decline), Button("Accept", "y", partial(online.accept, offer.id))],
        )
        self.focus_id = "nothing"  # An Enter that was meant for the board must not answer it.

    def cancel(self) -> object:
        return self._decline()


class Usher:
    def __init__(self, app: "DotsApp", online: Online) -> None:
        self._app, self._online = app, online
        self._seated_at: int | None = None
        self._card: ChallengeCard | None = None

    def heard(self, _: Inbox | None = None) -> None:
        inbox, app = self._online.inbox, self._app
        if not inbox.playing or inbox.game_id is None or inbox.game_id == self._seated_at:
            return
        self._seated_at = inbox.game_id
        if not any(
            isinstance(page, LiveScreen) and page.game_id == inbox.game_id for page in app.screen_stack
        ):
            if isinstance(app.page, BoardPage) and not (app.page.ready and app.page.decided):
                app.inputs.interrupt()
            while len(app.screen_stack) > 1 and not isinstance(app.page, LobbyScreen):
                app.close_page(app.page)
            app.open_page(LiveScreen(inbox.game_id))
            app.bell()

    def visit(self, page: Page) -> None:
        """Runs before each paint, so that the prompt follows the player from page to page."""
        offers = self._online.inbox.challenges
        on_result_card = (
            page.rematch_offer() if offers and isinstance(page, LiveScreen) and page.card else None
        )
        offer = next((offer for offer in offers if offer != on_result_card), None)
        if self._card and (self._card.offer != offer or self._card not in page.cards):
            self._card.close()
            self._card = None
        if offer and self._card is None and not (page.card and page.card.field):  # Let them finish typing.
            self._card = ChallengeCard(offer, self._online)
            page.show(self._card)
            self._app.inputs.interrupt()
