"""The lobby: who is here, offers, and games to play, watch or replay, all kept current."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, VerticalGroup
from textual.reactive import var
from typing_extensions import override

from dots_tui.accounts.codes import new_code
from dots_tui.online.records import Lobby
from dots_tui.online.wording import describe_terms
from dots_tui.tournaments.records import Summary
from dots_tui.ui.cards.challenge import ChallengeCard
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.cards.terms import USUAL_TERMS, QuickPlayCard, TermsCard
from dots_tui.ui.screens.hall import HallScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.online import listed
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.offers import OffersScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen, challenge_card, enter_room, seek, take
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.screens.tournaments.listing import TournamentsScreen
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, Tile
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked, Rows

_TILED_FROM_WIDTH = 78
_TILES = (
    (
        "quick_play",
        "$success",
        f"Meet anyone, at {describe_terms(USUAL_TERMS)}.",
        describe_terms(USUAL_TERMS),
    ),
    ("room", "$blue", "Send a friend an invitation.", "Invite a friend"),
    ("challenge", "$red", "Pick a player, and ask them.", "Pick a player"),
    ("tournaments", "$accent", "Join one, or make your own.", "Join or make one"),
)


class LobbyScreen(Page):
    TITLE = "Lobby"
    AUTO_FOCUS = "Tile"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "quick_play", "Quick play"),
        Binding("o", "other_terms", "Other terms for quick play"),
        Binding("r", "room", "Room"),
        Binding("c", "challenge", "Challenge"),
        Binding("t", "tournaments", "Tournaments"),
        Binding("a", "ratings", "Ratings"),
        Binding("g", "return", "Back to your game"),
    ]

    lobby: var[Lobby] = loaded()
    tournaments: var[tuple[Summary, ...]] = loaded()

    async def load(self) -> None:
        online = self.services.need_online()
        self.keep(await online.follow_lobby(self.sets(LobbyScreen.lobby), self.sets(Page.trouble)))
        self.keep(await self.services.need_tournaments().follow_list(self.sets(LobbyScreen.tournaments)))

    def size_classes(self) -> dict[str, bool]:
        width, height = self.app.size
        tiled = width >= _TILED_FROM_WIDTH and height >= 18
        return super().size_classes() | {"-tiled": tiled, "-stacked": not tiled}

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self, ActionButton(self, "ratings", classes="-bare"))
        with Body(aside=Preview()):
            yield ButtonRow(ActionButton(self, "return", focusable=True), id="return")
            with VerticalGroup(id="ways"):
                with Container(id="tiles"):
                    yield from (Tile(self, *tile) for tile in _TILES)
                yield ButtonRow(ActionButton(self, "other_terms", focusable=True), id="other-terms")
            yield Horizontal(Rows(id="games"), Rows(id="people"))

    def on_mount(self) -> None:
        self.observe(self._list, "lobby", "tournaments", "inbox", "profile", "window")
        self.observe(self._preview_first_game, "lobby", "window")
        if self.services.need_online().name_is_due:
            self.app.push_screen(NameCard(self.services))

    def resumed(self) -> None:
        self._list()  # Correspondence games have less time left.

    def _list(self) -> None:
        lobby, inbox, me = self.lobby, self.inbox, self.profile.id
        private = [offer for offer in (*inbox.challenges, *inbox.standing_offers) if offer.kind != "quick"]
        own = [
            *map(listed.own_game_row, inbox.correspondence),
            *(listed.offer_row(offer, me) for offer in private if offer.terms.correspondence),
        ]
        listed_ids = {offer.id for offer in lobby.offers}
        cut_off = [one for one in inbox.standing_offers if one.kind == "quick" and one.id not in listed_ids]
        mine = [inbox.offer] if inbox.offer else []
        others = [one for one in lobby.offers if one.player_id != me or one.terms.correspondence]
        offers = [listed.offer_row(offer, me) for offer in (*mine, *others, *cut_off)]
        offers = [listed.ALL_OFFERS] * lobby.more_offers + offers
        brief = not self.has_class("-large")
        tournaments = [listed.tournament_row(one, brief) for one in self.tournaments if one.status != "over"]
        to_watch = [*map(listed.game_row, lobby.games)]
        games = [
            *listed.section("Your correspondence", own),
            *listed.section("Open offers", offers, "None yet. Quick play makes one."),
            *listed.section("Tournaments", tournaments),
            *listed.section("Games to watch", to_watch, "None at the moment." * (not lobby.recent)),
            *listed.section("Recent games", [*map(listed.recent_row, lobby.recent)]),
        ]
        people, apart = listed.people_rows(lobby, me), self.has_class("-tiled")
        self.query_one("#games", Rows).show(games[:-1] if apart else [*games, *people])
        self.query_one("#people", Rows).show(people if apart else [])

    def _preview_first_game(self) -> None:
        if not (shown := self.lobby.games or self.lobby.recent):
            self.query_one(Preview).clear()
        elif not self.query_one("#games").has_focus:
            self._preview(shown[0].id)

    def on_highlighted(self, event: Highlighted) -> None:
        if event.key[0] in ("game", "replay"):
            self._preview(event.key[1])

    def _preview(self, game_id: int) -> None:
        async def show() -> None:
            self.query_one(Preview).show_game(await self.services.need_online().glimpse(game_id))

        if self.has_class("-large"):
            self.attempt(show, "preview")

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (action != "return" or self.inbox.playing) and super().check_action(action, parameters)

    def is_chosen(self, action: str) -> bool:
        return action == "return"

    @refusable
    async def on_picked(self, event: Picked) -> None:
        match event.key:
            case "offer", offer:
                await take(self.host, offer.id)
            case "challenge", offer:
                self.app.push_screen(
                    ChallengeCard(offer, lambda game_id: self.host.open(LiveScreen(game_id)))
                )
            case "mine", offer:
                self.host.open(WaitingScreen(offer))
            case "offers", _:
                self.host.open(OffersScreen())
            case "game", game_id:
                self.host.open(LiveScreen(game_id))
            case "replay", game_id:
                self.host.open(ReplayScreen(await self.services.archive.game(game_id)))
            case "tournament", code:
                self.host.open(TournamentScreen(code))
            case "person", name:
                self.host.open(PlayerScreen(name))

    @refusable
    async def action_quick_play(self) -> None:
        await seek(self.host, USUAL_TERMS)

    def action_other_terms(self) -> None:
        self.app.push_screen(QuickPlayCard(partial(seek, self.host)))

    def action_room(self) -> None:
        question, enter = "A new code, or your friend's:", partial(enter_room, self.host)
        self.app.push_screen(TermsCard("Room", "Enter the room", question, new_code(2), enter))

    def action_challenge(self) -> None:
        self.app.push_screen(challenge_card(self.host, ""))

    def action_tournaments(self) -> None:
        self.host.open(TournamentsScreen())

    def action_ratings(self) -> None:
        self.host.open(HallScreen("ratings"))

    def action_return(self) -> None:
        self.host.open(LiveScreen(self.inbox.game_id or 0))
