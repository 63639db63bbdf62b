"""Every open offer, for when there are more than the lobby lists."""

from textual.app import ComposeResult
from textual.reactive import var
from typing_extensions import override

from dots_tui.online.records import Offer
from dots_tui.ui.screens.online import listed
from dots_tui.ui.screens.online.waiting import WaitingScreen, take
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.rows import Picked, Rows


class OffersScreen(Page):
    TITLE = "Offers"

    offers: var[list[Offer]] = loaded()

    async def load(self) -> None:
        self.sets(OffersScreen.offers)(await self.services.need_online().offers())

    def resumed(self) -> None:
        self.attempt(self.load)

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        yield Body(Rows())

    def on_mount(self) -> None:
        self.observe(self._list, "offers")

    def _list(self) -> None:
        rows = [listed.offer_row(offer, self.profile.id) for offer in self.offers]
        self.query_one(Rows).show(listed.section("Open offers, by name", rows, "None is left.")[:-1])

    @refusable
    async def on_picked(self, event: Picked) -> None:
        kind, offer = event.key
        if kind == "mine":
            self.host.open(WaitingScreen(offer))
        else:
            await take(self.host, offer.id)
