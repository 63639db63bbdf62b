"""Making an offer, and where a player waits while it is open."""

from functools import partial
from typing import ClassVar
from urllib.parse import quote

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Middle

from dots_tui.accounts.names import tidy_name
from dots_tui.online.records import Lobby, Offer, Outcome, Waiting
from dots_tui.online.terms import Terms, parse_room_code, parse_terms
from dots_tui.online.wording import describe_terms
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.cards.opponent import OpponentCard
from dots_tui.ui.host import Host
from dots_tui.ui.screens.classic import ClassicScreen
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.screens.online import listed
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.qr_code import QrCode
from dots_tui.ui.widgets.rows import Picked, Rows
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.words import Words

_LEAST_COLUMN, _CODED_COLUMN, _COLUMN, _ROWS_OF_TEXT = 32, 60, 78, 19


async def seek(host: Host, terms: Terms) -> None:
    _follow(host, await host.services.need_online().seek(terms))


async def take(host: Host, offer_id: int) -> None:
    _follow(host, await host.services.need_online().accept(offer_id))


async def enter_room(host: Host, terms: Terms, typed: str) -> None:
    _follow(host, await host.services.need_online().room(parse_room_code(typed), terms), invited=True)


def _follow(host: Host, outcome: Outcome, invited: bool = False) -> None:
    if isinstance(outcome, Waiting):
        host.open(WaitingScreen(outcome.offer))
    elif not outcome.summons:
        host.open(LiveScreen(outcome.game_id, invited))


async def arrive_in_room(host: Host, typed: str, terms: str) -> None:
    """From the command line. The name comes first, before any clock runs, unless the game is on already."""
    services, enter = host.services, partial(enter_room, host, parse_terms(terms), typed)
    if services.need_online().name_is_due and not await services.need_online().game_in_room(
        parse_room_code(typed)
    ):
        host.push_screen(NameCard(services, enter))
    else:
        await enter()


def challenge_card(host: Host, name: str) -> OpponentCard:
    async def challenge(terms: Terms, typed: str) -> None:
        _follow(host, await host.services.need_online().challenge(tidy_name(typed), terms))

    return OpponentCard(name, challenge)


class WaitingScreen(ColumnPage):
    heading = "Waiting"
    AUTO_FOCUS = ".first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "practise", "Play the computer meanwhile"),
        Binding("w", "withdraw", "Withdraw"),
        Binding("enter", "leave", "Back", key_display="Enter"),
        COPY,
    ]

    def __init__(self, offer: Offer) -> None:
        super().__init__()
        self._standing = offer if offer.terms.correspondence else None
        self._others, self._other_offers = Rows(), list[Offer]()
        self._words, self._command, self._note = (
            Words(classes="centred"),
            CopyRow(what="command", classes="centred"),
            Words(classes="centred dim"),
        )
        self._link, self._or = CopyRow(what="link", classes="centred"), Words(classes="centred muted")
        self._code_below, self._code_beside = QrCode(), QrCode()

    async def load(self) -> None:
        online = self.services.need_online()
        self.keep(await online.follow_lobby(self.heard(self._take_lobby), self.heard(self.set_trouble)))

    def _take_lobby(self, lobby: Lobby) -> None:
        self._other_offers = [
            one for one in lobby.offers if one.player_id != self.services.account.profile.id
        ]
        self.update_view()

    @property
    def redundant(self) -> bool:
        return self.services.need_online().inbox.playing and not self._standing

    @property
    def offer(self) -> Offer | None:
        inbox = self.services.need_online().inbox
        if self._standing:
            return next((offer for offer in inbox.standing_offers if offer.id == self._standing.id), None)
        return inbox.offer

    def compose_column(self) -> ComposeResult:
        with Scroller():
            yield self._words
            yield from (self._link, Center(self._code_below), self._or)
            yield self._command
            yield ButtonRow(
                ActionButton(self, "practise", focusable=not self._standing, classes="first"),
                ActionButton(self, "leave"),
            )
            yield self._note
            yield ButtonRow(*(ActionButton(self, action, focusable=True) for action in ("copy", "withdraw")))
            yield self._others

    def compose_aside(self) -> ComposeResult:
        yield Middle(self._code_beside)

    def offers(self, action: str) -> bool:
        offer = self.offer
        waiting = offer is not None
        only_if = {
            "practise": waiting and not self._standing,
            "withdraw": waiting,
            "leave": not waiting or bool(self._standing),
            "copy": bool(offer and offer.room),
        }
        return only_if.get(action, True)

    def update_body(self) -> None:
        offer = self.offer
        site = self.services.web_url
        link = f"{site}/room/{quote(offer.room)}" if site and offer and offer.room else ""
        self._words.show(
            _about(offer, "link" if link else "command")
            if offer
            else [("Your offer was declined, or has ended.", "$bright bold")]
        )
        self._command.show(
            self.services.need_online().room_command(offer.room) if offer and offer.room else ""
        )
        self._show_link(link)
        stays = "The offer stays open after you leave. Home will say when it is your turn."
        self._note.show((stays if self._standing else "Your offer stays open.") if offer else "")
        others = self._other_offers if offer else []
        self._others.show(
            listed.section("Or take one of these", [listed.offer_row(one, 0) for one in others])[:-1]
        )
        self._others.display = bool(others)
        if offer is None:
            self.set_focus(None)
        if self._standing and (game_id := self.services.need_online().inbox.game_from(self._standing.id)):
            self.host.close(self)
            self.host.open(LiveScreen(game_id))

    @refusable
    async def on_picked(self, event: Picked) -> None:
        await take(self.host, event.key[1])

    def _show_link(self, link: str) -> None:
        self._link.show(link)
        self._or.show("\nOr, in a terminal:" if link else "")
        drawable = link if self.host.abilities.depth != "none" and not self.host.ascii_only else ""
        self._code_beside.encode(drawable)
        (width, height), needs = self.app.size, self._code_beside.needs
        text_width = max(width_of(self._link.text), width_of(self._command.text), _LEAST_COLUMN) + 2
        beside = bool(drawable) and width >= text_width + needs.width + 3 and height > needs.height
        below = not beside and width >= needs.width + 2 and height >= needs.height + _ROWS_OF_TEXT
        self._code_below.encode(drawable if below else "")
        self._code_beside.display, self._code_below.display = beside, below and bool(drawable)
        self.query_one("#column").styles.max_width = max(text_width, _CODED_COLUMN if beside else _COLUMN)

    def action_copy(self) -> None:
        (self._link if self._link.text else self._command).copy()

    def action_practise(self) -> None:
        self.host.open(ClassicScreen())

    @refusable
    async def action_withdraw(self) -> None:
        if offer := self.offer:
            await self.services.need_online().withdraw(offer.id)
        self.host.close(self)

    def action_back(self) -> None:
        if self._standing:
            self.host.close(self)
        else:
            self.action_withdraw()

    action_leave = action_back


def _about(offer: Offer, invitation: str) -> Text:
    title = f"Waiting for {offer.target_name} to answer" if offer.target_name else "Looking for an opponent"
    return [
        *(("●━━━━━", "$red"), "●", ("─────", "$faint"), ("●\n\n", "$dim")),
        (f"Waiting in room {offer.room}" if offer.room else title, "$bright bold"),
        (f"\n{describe_terms(offer.terms)}", "$muted"),
        f"\n\nSend your friend this {invitation}:" * bool(offer.room),
    ]
