"""The lobby: who is here, open offers and games in progress, all kept current."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal

from dots_tui.play.accounts.identity import new_code
from dots_tui.play.online.records import ListedGame, Lobby, Offer, Person
from dots_tui.play.online.wording import describe_terms, marked
from dots_tui.play.overview import glimpse
from dots_tui.ui.cards.name import NameCard, name_is_due
from dots_tui.ui.cards.terms import NamedTermsCard, QuickPlayCard
from dots_tui.ui.screens.hall import HallScreen
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.online.waiting import WaitingScreen, challenge_card, enter_room, seek
from dots_tui.ui.screens.page import ColumnPage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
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
        Binding("a", "ratings", "Ratings"),
        Binding("g", "return", "Back to your game"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._lobby = Lobby((), 0, (), ())
        self._games, self._people, self._preview = Rows(id="games"), Rows(id="people"), Preview()

    async def load(self) -> None:
        self.keep(
            await self.services.need_online().follow_lobby(
                self.heard(self._take), self.heard(self.set_trouble)
            )
        )

    def on_mount(self) -> None:
        if name_is_due(self.services):
            self.app.push_screen(NameCard(self.services))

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
            yield Tile(self, "quick_play", "$success", "Meet the next player who wants a game.")
            yield Tile(self, "room", "$blue", "Send a friend one command to join.")
            yield Tile(self, "challenge", "$red", "Ask someone who is here, by name.")
        yield Horizontal(self._games, self._people)

    def compose_aside(self) -> ComposeResult:
        yield self._preview

    def offers(self, action: str) -> bool:
        return action != "return" or self.services.need_online().inbox.playing

    def is_chosen(self, action: str) -> bool:
        return action == "return"

    # The lists.

    def update_body(self) -> None:
        lobby = self._lobby
        games = [
            Row(heading="Open offers"),
            *([*map(self._offer_row, lobby.offers)] or [Row([("None yet. Quick play makes one.", "$dim")])]),
            Row(),
            Row(heading="Games to watch"),
            *([*map(_game_row, lobby.games)] or [Row([("None at the moment.", "$dim")])]),
        ]
        unlisted = lobby.people_count - len(lobby.people)
        people = [
            Row(heading=f"Here now: {lobby.people_count}"),
            *map(self._person_row, lobby.people),
            *[Row([(f"and {unlisted} more", "$dim")])] * bool(unlisted),
        ]
        apart = self.has_class("-tiled")
        self._games.show(games if apart else [*games, Row(), *people])
        self._people.show(people if apart else [])
        if not lobby.games:
            self._preview.clear()
        elif not self._games.has_focus:
            self._show_game(lobby.games[0].id)

    def _offer_row(self, offer: Offer) -> Row:
        mine = offer.player_id == self.services.account.profile.id
        deed = ("yours", "$dim") if mine else (" play", "$success bold")
        terms = (f"{describe_terms(offer.terms)} ", "$muted")
        return Row(
            [(marked(offer.name, offer.bot), "$blue" if mine else "$bright")],
            [terms, deed],
            ("mine" if mine else "offer", offer.id),
        )

    def _person_row(self, person: Person) -> Row:
        mine = person.id == self.services.account.profile.id
        rating = "bot" if person.rating and person.rating.bot else str(person.rating or "")
        name = [
            ("· ", "$dim") if person.playing else ("● ", "$success"),
            (person.name, "$blue" if mine else ""),
        ]
        return Row(name, [(rating, "$muted")], ("person", person.name))

    def on_highlighted(self, event: Highlighted) -> None:
        if event.key[0] == "game":
            self._show_game(event.key[1])

    def _show_game(self, game_id: int) -> None:
        async def show() -> None:
            if record := await glimpse(self.services, game_id):
                self._preview.show_game(record)

        if self.has_class("-large"):
            self.attempt(show, "preview")

    # Actions.

    @refusable
    async def on_picked(self, event: Picked) -> None:
        kind, which = event.key
        if kind == "offer":
            await self.services.need_online().accept(which)
        elif kind == "mine":
            self.host.open(WaitingScreen())
        else:
            self.host.open(LiveScreen(which) if kind == "game" else PlayerScreen(which))

    def action_quick_play(self) -> None:
        self.app.push_screen(QuickPlayCard(partial(seek, self.host)))

    def action_room(self) -> None:
        question, enter = "A new code, or your friend's:", partial(enter_room, self.host)
        self.app.push_screen(NamedTermsCard("Room", "Enter the room", question, new_code(2), enter))

    def action_challenge(self) -> None:
        self.app.push_screen(challenge_card(self.host, ""))

    def action_ratings(self) -> None:
        self.host.open(HallScreen("ratings"))

    def action_return(self) -> None:
        self.host.open(LiveScreen(self.services.need_online().inbox.game_id or 0))


def _game_row(game: ListedGame) -> Row:
    first, second = map(marked, game.names, game.bots)
    streak = game.kind == "streak"
    names: Text = [(second, "$blue")] if streak else [(first, "$red"), (" v ", "$dim"), (second, "$blue")]
    detail = f"Streak {game.streak}" if streak else describe_terms(game.terms)
    return Row(names, [(detail, "$muted")], ("game", game.id))
