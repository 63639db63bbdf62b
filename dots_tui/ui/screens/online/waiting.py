"""Making an offer, and where a player waits while it is open."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center

from dots_tui.play.accounts.names import tidy_name
from dots_tui.play.online.records import Offer
from dots_tui.play.online.terms import Terms, parse_room_code
from dots_tui.play.online.wording import describe_terms
from dots_tui.ui.cards.name import NameCard, name_is_due
from dots_tui.ui.cards.terms import NamedTermsCard
from dots_tui.ui.host import Host
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, Copyable
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.words import Words


async def seek(host: Host, terms: Terms) -> None:
    await host.services.need_online().seek(terms)
    host.open(WaitingScreen())


async def enter_room(host: Host, terms: Terms, typed: str) -> None:
    game_id = await host.services.need_online().room(parse_room_code(typed), terms)
    host.open(LiveScreen(game_id, invited=True) if game_id else WaitingScreen())


async def arrive_in_room(host: Host, typed: str) -> None:
    """From the command line. The name comes first, before any clock runs, unless the game is on already."""
    services, enter = host.services, partial(enter_room, host, Terms(), typed)
    if name_is_due(services) and not await services.need_online().game_in_room(parse_room_code(typed)):
        host.push_screen(NameCard(services, enter))
    else:
        await enter()


def challenge_card(host: Host, name: str) -> NamedTermsCard:
    async def challenge(terms: Terms, typed: str) -> None:
        await host.services.need_online().challenge(tidy_name(typed), terms)
        host.open(WaitingScreen())

    return NamedTermsCard("Challenge", "Send the challenge", "The player's name:", name, challenge)


class WaitingScreen(ColumnPage):
    heading = "Waiting"
    AUTO_FOCUS = ".first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "practise", "Play the computer meanwhile"),
        Binding("w", "withdraw", "Withdraw"),
        Binding("enter", "leave", "Back", key_display="Enter"),
        COPY,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._words, self._command, self._note = (
            Words(classes="centred"),
            Copyable(),
            Words(classes="centred dim"),
        )

    @property
    def redundant(self) -> bool:
        return self.services.need_online().inbox.playing

    @property
    def _offer(self) -> Offer | None:
        return self.services.need_online().inbox.offer

    def compose_column(self) -> ComposeResult:
        with Scroller():
            yield self._words
            yield Center(self._command)
            yield ButtonRow(
                ActionButton(self, "practise", focusable=True, classes="first"), ActionButton(self, "leave")
            )
            yield self._note
            yield ButtonRow(*(ActionButton(self, action, focusable=True) for action in ("copy", "withdraw")))

    def offers(self, action: str) -> bool:
        offer = self._offer
        waiting = offer is not None
        only_if = {
            "practise": waiting,
            "withdraw": waiting,
            "leave": not waiting,
            "copy": bool(offer and offer.room),
        }
        return only_if.get(action, True)

    def update_body(self) -> None:
        offer = self._offer
        self._words.show(
            _about(offer) if offer else [("Your offer was declined, or has ended.", "$bright bold")]
        )
        self._command.show(
            self.services.need_online().room_command(offer.room) if offer and offer.room else ""
        )
        self._note.show("Your offer stays open." if offer else "")
        if offer is None:
            self.set_focus(None)

    def action_copy(self) -> None:
        self._command.copy()

    def action_practise(self) -> None:
        self.host.open(ClassicScreen())

    @refusable
    async def action_back(self) -> None:
        if self._offer:
            await self.services.need_online().withdraw()
        self.host.close(self)

    action_withdraw = action_leave = action_back


def _about(offer: Offer) -> Text:
    title = f"Waiting for {offer.target_name} to answer" if offer.target_name else "Looking for an opponent"
    return [
        *(("●━━━━━", "$red"), "●", ("─────", "$faint"), ("●\n\n", "$dim")),
        (f"Waiting in room {offer.room}" if offer.room else title, "$bright bold"),
        (f"\n{describe_terms(offer.terms)}", "$muted"),
        "\n\nSend your friend this command:" * bool(offer.room),
    ]
