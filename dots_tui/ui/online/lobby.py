"""The lobby: who is here, open offers and games in progress, all kept current."""

from functools import partial

from textual.geometry import Region

from dots_tui.play.accounts.identity import new_code
from dots_tui.play.online.records import Lobby, Offer
from dots_tui.play.online.terms import Terms, parse_room_code
from dots_tui.ui.online.live import LiveScreen
from dots_tui.ui.online.player import PlayerScreen
from dots_tui.ui.online.terms import QuickPlayCard, TermsCard, describe_terms
from dots_tui.ui.online.waiting import WaitingScreen, ask_challenge
from dots_tui.ui.screens.hall import RATINGS, HallScreen
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.menu import TILE_HEIGHT, TILE_WIDTH, paint_menu_tile

_PEOPLE_WIDTH = 30


class LobbyScreen(ScrollPage, inherit_css=False):
    heading = "Lobby"
    COLUMN_WIDTH = 96

    def __init__(self) -> None:
        super().__init__()
        self._lobby = Lobby((), 0, (), ())
        self.focus_id = "Quick play"

    async def load(self) -> None:
        online = self.services.need_online()
        self.keep(await online.follow_lobby(self.heard(self._take), self.heard(self.set_trouble)))

    def _take(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def top_buttons(self) -> list[Button]:
        return [Button("Ratings", "a", lambda: self.dots.open_page(HallScreen(RATINGS)))]

    def paint_body(self, column: Column) -> None:
        inbox = self.services.need_online().inbox
        if inbox.playing and inbox.game_id:
            column.buttons(
                [Button("Back to your game", "g", partial(self._watch, inbox.game_id), chosen=True)], "center"
            )
            column.gap()
        ways = [
            (Button("Quick play", "p", self._ask_quick), "good", "Meet the next player who wants a game."),
            (Button("Room", "r", self._ask_room), "blue", "Send a friend one command to join."),
            (
                Button("Challenge", "c", partial(ask_challenge, self, "")),
                "red",
                "Ask someone who is here, by name.",
            ),
        ]
        wide = column.width >= 3 * TILE_WIDTH + 4
        if wide:
            row, width = column.take(TILE_HEIGHT), (column.width - 4) // 3
            for index, way in enumerate(ways):
                paint_menu_tile(
                    column.canvas, Region(row.x + index * (width + 2), row.y, width, TILE_HEIGHT), *way
                )
        else:
            column.buttons([button for button, _, _ in ways], "center")
        column.gap()
        if not wide:
            for paint in (self._paint_offers, self._paint_games, self._paint_people):
                paint(column)
            return
        people = Column(column.canvas, column.x + column.width - _PEOPLE_WIDTH, column.y, _PEOPLE_WIDTH)
        column.width -= _PEOPLE_WIDTH + 3
        self._paint_offers(column)
        self._paint_games(column)
        self._paint_people(people)
        column.y = max(column.y, people.y)

    def _paint_offers(self, column: Column) -> None:
        column.heading("Open offers")
        for offer in self._lobby.offers:
            mine = offer.player_id == self.services.account.profile.id
            column.row(
                [
                    ([(offer.name, "blue" if mine else "bright")], 0, "left"),
                    ([(describe_terms(offer.terms), "muted")], 14, "right"),
                    ([("yours", "dim") if mine else ("play", "good bold")], 5, "right"),
                ],
                partial(self._take_up, offer, mine),
                f"offer {offer.id}",
            )
        if not self._lobby.offers:
            column.text("  None yet. Quick play makes one.", "dim")
        column.gap()

    def _paint_games(self, column: Column) -> None:
        column.heading("Games to watch")
        for game in self._lobby.games:
            first, second = game.names
            names = (
                [(second, "blue")]
                if game.kind == "streak"
                else [(first, "red"), (" v ", "dim"), (second, "blue")]
            )
            detail = f"Streak {game.streak}" if game.kind == "streak" else describe_terms(game.terms)
            column.row(
                [(names, 0, "left"), ([(detail, "muted")], len(detail), "right")],
                partial(self._watch, game.id),
                f"game {game.id}",
            )
        if not self._lobby.games:
            column.text("  None at the moment.", "dim")
        column.gap()

    def _paint_people(self, column: Column) -> None:
        column.heading(f"Here now: {self._lobby.people_count}")
        for person in self._lobby.people:
            mine = person.id == self.services.account.profile.id
            rating = "bot" if person.rating and person.rating.bot else str(person.rating or "")
            name = [
                ("· ", "dim") if person.playing else ("● ", "good"),
                (person.name, "blue" if mine else "text"),
            ]
            column.row(
                [(name, 0, "left"), ([(rating, "muted")], len(rating) or 1, "right")],
                partial(self._open_player, person.name),
                f"person {person.id}",
            )
        if unlisted := self._lobby.people_count - len(self._lobby.people):
            column.text(f"  and {unlisted} more", "dim")

    def _ask_quick(self) -> None:
        def seek(terms: Terms) -> None:
            self.dots.open_page(WaitingScreen(lambda online: online.seek(terms)))

        self.show(QuickPlayCard(seek, self.services.account.profile.guest))

    def _ask_room(self) -> None:
        def enter(terms: Terms, typed: str) -> None:
            code = parse_room_code(typed)
            self.dots.open_page(WaitingScreen(lambda online: online.room(code, terms)))

        self.show(TermsCard("Room", "Enter the room", enter, "A new code, or your friend's:", new_code(2)))

    async def _take_up(self, offer: Offer, mine: bool) -> None:
        if mine:
            self.dots.open_page(WaitingScreen())
        else:
            await self.services.need_online().accept(offer.id)

    def _watch(self, game_id: int) -> None:
        self.dots.open_page(LiveScreen(game_id))

    def _open_player(self, name: str) -> None:
        self.dots.open_page(PlayerScreen(name))
