"""Making an offer, and where a player waits while it is open."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import quote

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Middle
from textual.reactive import var
from typing_extensions import override

from dots_tui.accounts.names import tidy_name
from dots_tui.online.records import Lobby, Offer, Outcome, Waiting
from dots_tui.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.online.wording import describe_terms, invitation
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.cards.terms import OpponentCard, QuickPlayCard, stakes_of
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.online import listed
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.page import SMALLEST, Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller, refusable
from dots_tui.ui.text import Span, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, CopyRow, QrCode
from dots_tui.ui.widgets.rows import Picked, Rows
from dots_tui.ui.widgets.words import Words

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp

_COLUMN, _COLUMN_BESIDE_CODE = 78, 60
"""Unless a link needs more."""
_ROWS_OF_TEXT, _ROWS_OF_TOUCH = 19, 22
"""What a QR code in the column must leave."""


async def seek(host: "DotsApp", terms: Terms) -> None:
    _follow(host, await host.services.need_online().seek(terms))


async def take(host: "DotsApp", offer_id: int) -> None:
    _follow(host, await host.services.need_online().accept(offer_id))


async def enter_room(host: "DotsApp", terms: Terms, typed: str) -> None:
    _follow(host, await host.services.need_online().room(parse_room_code(typed), terms), invited=True)


def _follow(host: "DotsApp", outcome: Outcome, invited: bool = False) -> None:
    if isinstance(outcome, Waiting):
        host.open(WaitingScreen(outcome.offer))
    elif not outcome.summons:
        host.open(LiveScreen(outcome.game_id, invited))


async def arrive_in_room(host: "DotsApp", typed: str, terms: str) -> None:
    """From the command line. The name comes first, before any clock runs, unless the game is on already."""
    online, enter = host.services.need_online(), partial(enter_room, host, parse_terms(terms), typed)
    if online.name_is_due and not await online.game_in_room(parse_room_code(typed)):
        host.push_screen(NameCard(host.services, enter))
    else:
        await enter()


def challenge_card(host: "DotsApp", name: str) -> OpponentCard:
    async def challenge(terms: Terms, typed: str) -> None:
        _follow(host, await host.services.need_online().challenge(tidy_name(typed), terms))

    return OpponentCard(name, challenge)


class WaitingScreen(Page):
    TITLE = "Waiting"
    AUTO_FOCUS = ".first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "practise", "Play the computer meanwhile"),
        Binding("o", "other_terms", "Other terms"),
        Binding("w", "withdraw", "Withdraw"),
        Binding("enter", "leave", "Back", key_display="Enter"),
        COPY,
    ]

    lobby: var[Lobby] = loaded()

    def __init__(self, offer: Offer) -> None:
        super().__init__()
        self.first_offer = offer
        self._standing = offer if offer.terms.correspondence else None
        self._link, self._command = (CopyRow(what=what, classes="centred") for what in ("link", "command"))

    async def load(self) -> None:
        online = self.services.need_online()
        self.keep(await online.follow_lobby(self.sets(WaitingScreen.lobby), self.sets(Page.trouble)))

    @property
    def redundant(self) -> bool:
        return self.inbox.playing and not self._standing

    @property
    def offer(self) -> Offer | None:
        """While it is open."""
        inbox = self.services.need_online().inbox
        if self._standing:
            return next((offer for offer in inbox.standing_offers if offer.id == self._standing.id), None)
        return inbox.offer

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        with Body(aside=Middle(QrCode(id="beside"))), Scroller():
            yield Words(id="about", classes="centred")
            yield from (self._link, Center(QrCode(id="below")), Words(id="or", classes="centred muted"))
            yield self._command
            yield ButtonRow(
                ActionButton(self, "practise", focusable=not self._standing, classes="first"),
                ActionButton(self, "leave"),
            )
            yield Words(id="stays", classes="centred dim")
            actions = "copy", "other_terms", "withdraw"
            yield ButtonRow(*(ActionButton(self, action, focusable=True) for action in actions))
            yield Rows()

    def on_mount(self) -> None:
        self.observe(self._show_offer, "inbox")
        self.observe(self._place_code, "inbox", "window", "profile")
        self.observe(self._list_others, "inbox", "lobby")

    def _show_offer(self) -> None:
        offer, site = self.offer, self.services.web_url
        room = offer.room if offer else None
        self._link.show(f"{site}/room/{quote(room)}" if site and room else "")
        self._command.show(self.services.need_online().room_command(room) if room and not self.touch else "")
        self.query_one("#or", Words).show(
            "\nOr, in a terminal:" * bool(self._link.text and self._command.text)
        )
        about = _about(offer, "link" if site else "command")
        if offer and offer.kind == "quick" and not self._standing:
            about += ["\n", stakes_of(offer.terms, self.services.account)]
        self.query_one("#about", Words).show(about)
        stays = "The offer stays open after you leave. Home will say when it is your turn."
        self.query_one("#stays", Words).show(
            (stays if self._standing else "Your offer stays open.") * bool(offer)
        )
        if offer is None:
            self.set_focus(None)
        if self._standing and (game_id := self.inbox.game_from(self._standing.id)):
            self.host.close(self)
            self.host.open(LiveScreen(game_id))

    def _place_code(self) -> None:
        link = self._link.text
        text_width = max(width_of(link), width_of(self._command.text), SMALLEST.width) + 2
        beside = self.query_one("#beside", QrCode).offer(link, self.window - (text_width + 3, 1))
        room = self.window - (2, _ROWS_OF_TOUCH if self.touch else _ROWS_OF_TEXT)
        self.query_one("#below", QrCode).offer("" if beside else link, room)
        self.query_one(Body).column.styles.max_width = max(
            text_width, _COLUMN_BESIDE_CODE if beside else _COLUMN
        )

    def _list_others(self) -> None:
        me, rows = self.profile.id, self.query_one(Rows)
        others = [
            listed.offer_row(one, me) for one in self.lobby.offers if self.offer and one.player_id != me
        ]
        rows.show(listed.section("Or take one of these", others)[:-1])
        rows.display = bool(others)

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        offer = self.offer
        only_if = {
            "practise": bool(offer) and not self._standing,
            "withdraw": bool(offer),
            "other_terms": bool(offer and offer.kind == "quick" and not self._standing),
            "leave": not offer or bool(self._standing),
            "copy": bool(offer and offer.room) and not self.keyless,
        }
        return only_if.get(action, True) and super().check_action(action, parameters)

    @refusable
    async def on_picked(self, event: Picked) -> None:
        await take(self.host, event.key[1].id)

    def action_practise(self) -> None:
        self.host.open(ClassicScreen())

    @refusable
    async def action_withdraw(self) -> None:
        if offer := self.offer:
            await self.services.need_online().withdraw(offer.id)
        self.host.close(self)

    def action_other_terms(self) -> None:
        async def change(terms: Terms) -> None:
            host, online = self.host, self.services.need_online()
            if offer := self.offer:
                await online.withdraw(offer.id)
            outcome = await online.seek(terms)
            host.close(self)  # First, since that closes whatever is above it too.
            _follow(host, outcome)

        if offer := self.offer:
            self.app.push_screen(QuickPlayCard(change, offer.terms))

    def action_leave(self) -> None:
        self.action_back()


def _about(offer: Offer | None, way_in: str) -> list[str | Span]:
    if offer is None:
        return [("Your offer was declined, or has ended.", "$bright bold")]
    title = f"Waiting for {offer.target_name} to answer" if offer.target_name else "Looking for an opponent"
    return [
        *(("●━━━━━", "$red"), "●", ("─────", "$faint"), ("●\n\n", "$dim")),
        (f"Waiting in room {offer.room}" if offer.room else title, "$bright bold"),
        (f"\n{describe_terms(offer.terms)}", "$muted"),
        f"\n\n{invitation(offer, f'this {way_in}')}" * bool(offer.room),
    ]
