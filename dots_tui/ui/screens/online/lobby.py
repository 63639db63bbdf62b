"""The lobby: who is here, offers, and games to play, watch or replay, all kept current."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal

from dots_tui.accounts.codes import new_code
from dots_tui.online.records import Lobby, Person
from dots_tui.tournaments.records import Summary
from dots_tui.ui.cards.challenge import ChallengeCard
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.cards.terms import QuickPlayCard, RoomCard
from dots_tui.ui.screens.hall import HallScreen
from dots_tui.ui.screens.learn.replay import ReplayScreen
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.screens.online import listed
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen, challenge_card, enter_room, seek, take
from dots_tui.ui.screens.tournaments.listing import TournamentsScreen, tournament_row
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Highlighted, Picked, Row, Rows
from dots_tui.ui.widgets.tile import Tile

_TILED_FROM_WIDTH = 78


class LobbyScreen(ColumnPage):
    heading = "Lobby"
    AUTO_FOCUS = "Tile"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "quick_play", "Quick play"),
        Binding("r", "room", "Room"),
        Binding("c", "challenge", "Challenge"),
        Binding("t", "tournaments", "Tournaments"),
        Binding("a", "ratings", "Ratings"),
        Binding("g", "return", "Back to your game"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._lobby = Lobby((), 0, (), ())
        self._tournaments: list[Summary] = []
        self._games, self._people, self._preview = Rows(id="games"), Rows(id="people"), Preview()

    async def load(self) -> None:
        online = self.services.need_online()
        self.keep(await online.follow_lobby(self.heard(self._take), self.heard(self.set_trouble)))
        self.keep(await self.services.need_tournaments().follow_list(self.heard(self._take_tournaments)))

    def on_mount(self) -> None:
        if self.services.need_online().name_is_due:
            self.app.push_screen(NameCard(self.services))

    def _take_tournaments(self, summaries: tuple[Summary, ...]) -> None:
        self._tournaments = [one for one in summaries if one.status != "over"]
        self.update_view()

    def _take(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self.update_view()

    def size_classes(self) -> dict[str, bool]:
        width, height = self.app.size
        return super().size_classes() | {"-tiled": width >= _TILED_FROM_WIDTH and height >= 18}

    def top_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, "ratings", classes="-bare")]

    def compose_column(self) -> ComposeResult:
        yield ButtonRow(ActionButton(self, "return", focusable=True), id="return")
        with Container(id="tiles"):
            yield Tile(self, "quick_play", "$success", "Meet whoever wants a game.")
            yield Tile(self, "room", "$blue", "Send a friend an invitation.")
            yield Tile(self, "challenge", "$red", "Pick a player, and ask them.")
            yield Tile(self, "tournaments", "$accent", "Join one, or make your own.")
        yield Horizontal(self._games, self._people)

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def offers(self, action: str) -> bool:
        return action != "return" or self.services.need_online().inbox.playing

    def is_chosen(self, action: str) -> bool:
        return action == "return"

    # The lists.

    def update_body(self) -> None:
        lobby, inbox, me = self._lobby, self.services.need_online().inbox, self.services.account.profile.id
        private = [offer for offer in (*inbox.challenges, *inbox.standing_offers) if offer.kind != "quick"]
        own = [
            *map(listed.own_game_row, inbox.correspondence),
            *(listed.offer_row(offer, me) for offer in private if offer.terms.correspondence),
        ]
        listed_ids = {offer.id for offer in lobby.offers}
        cut_off = [one for one in inbox.standing_offers if one.kind == "quick" and one.id not in listed_ids]
        offers = [listed.offer_row(offer, me) for offer in (*lobby.offers, *cut_off)]
        brief = not self.has_class("-large")
        tournaments = [tournament_row(one, ("tournament", one.code), brief) for one in self._tournaments]
        games = [
            *listed.section("Your correspondence", own),
            *listed.section("Open offers", offers, "None yet. Quick play makes one."),
            *listed.section("Tournaments", tournaments),
            *listed.section(
                "Games to watch",
                [*map(listed.game_row, lobby.games)],
                "None at the moment." * (not lobby.recent),
            ),
            *listed.section("Recent games", [*map(listed.recent_row, lobby.recent)]),
        ]
        unlisted = lobby.people_count - len(lobby.people)
        people = [
            Row(heading=f"Here now: {lobby.people_count}"),
            *map(self._person_row, lobby.people),
            *[Row([(f"and {unlisted} more", "$dim")])] * bool(unlisted),
        ]
        apart = self.has_class("-tiled")
        self._games.show(games[:-1] if apart else [*games, *people])
        self._people.show(people if apart else [])
        if not (shown := [game.id for game in lobby.games] or [record.id for record in lobby.recent]):
            self._preview.clear()
        elif not self._games.has_focus:
            self._show_game(shown[0])

    def _person_row(self, person: Person) -> Row:
        mine = person.id == self.services.account.profile.id
        rating = "bot" if person.rating and person.rating.bot else str(person.rating or "")
        name = [
            ("· ", "$dim") if person.playing else ("● ", "$success"),
            (person.name, "$blue" if mine else ""),
        ]
        return Row(name, [(rating, "$muted")], ("person", person.name))

    def on_highlighted(self, event: Highlighted) -> None:
        if event.key[0] in ("game", "replay"):
            self._show_game(event.key[1])

    def _show_game(self, game_id: int) -> None:
        async def show() -> None:
            if record := await self.services.need_online().glimpse(game_id):
                self._preview.show_game(record)

        if self.has_class("-large"):
            self.attempt(show, "preview")

    # Actions.

    @refusable
    async def on_picked(self, event: Picked) -> None:
        kind, which = event.key
        challenges = {offer.id: offer for offer in self.services.need_online().inbox.challenges}
        if kind == "offer":
            await take(self.host, which)
        elif kind == "challenge" and which in challenges:
            self.app.push_screen(
                ChallengeCard(challenges[which], lambda game_id: self.host.open(LiveScreen(game_id)))
            )
        elif kind == "mine":
            self.host.open(WaitingScreen(which))
        elif kind == "replay":
            self.host.open(ReplayScreen(await self.services.archive.game(which)))
        elif kind == "tournament":
            self.host.open(TournamentScreen(which))
        elif kind in ("game", "person"):
            self.host.open(LiveScreen(which) if kind == "game" else PlayerScreen(which))

    def action_quick_play(self) -> None:
        self.app.push_screen(QuickPlayCard(partial(seek, self.host)))

    def action_room(self) -> None:
        question, enter = "A new code, or your friend's:", partial(enter_room, self.host)
        self.app.push_screen(RoomCard("Room", "Enter the room", question, new_code(2), enter))

    def action_challenge(self) -> None:
        self.app.push_screen(challenge_card(self.host, ""))

    def action_tournaments(self) -> None:
        self.host.open(TournamentsScreen())

    def action_ratings(self) -> None:
        self.host.open(HallScreen("ratings"))

    def action_return(self) -> None:
        self.host.open(LiveScreen(self.services.need_online().inbox.game_id or 0))
