"""Where a player waits while their offer is open."""

from collections.abc import Awaitable, Callable

from dots_tui.play.accounts.names import clean_name
from dots_tui.play.online.ports import Online
from dots_tui.play.online.records import Offer
from dots_tui.play.online.terms import Terms
from dots_tui.ui.online.live import LiveScreen
from dots_tui.ui.online.terms import TermsCard, describe_terms
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column


def ask_challenge(page: Page, name: str) -> None:
    def challenge(terms: Terms, typed: str) -> None:
        whom = clean_name(typed)
        page.dots.open_page(WaitingScreen(lambda online: online.challenge(whom, terms)))

    page.show(TermsCard("Challenge", "Send the challenge", challenge, "The player's name:", name))


class WaitingScreen(ScrollPage, inherit_css=False):
    heading = "Waiting"
    COLUMN_WIDTH = 76
    CENTRED = True

    def __init__(self, make_offer: Callable[[Online], Awaitable[int | None]] | None = None) -> None:
        """`make_offer` may come back with the id of a game to go to instead."""
        super().__init__()
        self._make_offer = make_offer
        self.focus_id = "Play the computer meanwhile"

    async def load(self) -> None:
        online = self.services.need_online()
        game_id = await self._make_offer(online) if self._make_offer else None
        game_id = game_id or (online.inbox.game_id if online.inbox.playing else None)
        if game_id and self in self.app.screen_stack:
            self.dots.close_page(self)
            self.dots.open_page(LiveScreen(game_id))

    async def back(self) -> None:
        online = self.services.need_online()
        if online.inbox.offer:
            await online.withdraw()
        self.dots.close_page(self)

    def paint_body(self, column: Column) -> None:
        offer = self.services.need_online().inbox.offer
        if offer is None:
            column.text("Your offer was declined, or has ended.", "bright bold", "center")
            column.gap()
            column.buttons([Button("Back", "enter", self.back)], "center")
            return
        column.text([("●", "red"), ("━━━━━", "red"), "●", ("─────", "faint"), ("●", "dim")], align="center")
        column.gap()
        column.text(_title(offer), "bright bold", "center")
        column.text(describe_terms(offer.terms), "muted", "center")
        column.gap()
        if offer.room:
            column.text("Send your friend this command:", align="center")
            column.command(self.services.need_online().room_command(offer.room), "center")
            column.gap()
        column.buttons(
            [Button("Play the computer meanwhile", "c", lambda: self.dots.open_page(ClassicScreen()))],
            "center",
        )
        column.text("Your offer stays open.", "dim", "center")
        column.gap()
        column.buttons([Button("Withdraw", "w", self.back)], "center")


def _title(offer: Offer) -> str:
    if offer.room:
        return f"Waiting in room {offer.room}"
    return f"Waiting for {offer.target_name} to answer" if offer.target_name else "Looking for an opponent"
