"""Home's page: what it knows of the player and the server, and where it leads."""

from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.online.records import Lobby, NewsItem
from dots_tui.tournaments.records import Summary, next_up
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.home.menu import EXTRAS, Menu
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import Title, TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.rows import Picked

if TYPE_CHECKING:
    from dots_tui.overview import Overview

_MOST_NAMES = 4


class HomeScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "open('streak')", "Streak"),
        Binding("c", "open('classic')", "Classic"),
        Binding("o", "online", "Online"),
        Binding("d", "open('puzzle')"),
        Binding("n", "next_game"),
        Binding("w", "news"),
        Binding("r", "tournament"),
        *EXTRAS,
    ]

    overview: var["Overview | None"] = var(None, always_update=True)
    lobby: var[Lobby | None] = var(None)
    tournaments: var[tuple[Summary, ...]] = var(())
    news: var[tuple[NewsItem, ...]] = var(())
    """Newest first. Each item stays until it is opened, or the app ends."""

    def __init__(self, asleep: bool = False) -> None:
        """While it is asleep it has no menu: a command line leads past it."""
        super().__init__()
        self._asleep = asleep
        self._news_of = 0
        self._following = ExitStack()
        self.keep(self._following.close)

    def size_classes(self) -> dict[str, bool]:
        width, height = self.app.size
        tiled = width >= 72 if self.touch else width >= 78 and height >= 22
        return super().size_classes() | {
            "-tiled": tiled,
            "-stacked": not tiled,
            "-grand": width >= 100 and height >= 34,
            "-panelled": width >= 130 and height >= 42,
            "-tight": not tiled and (height < 20 or width <= 34),
            "-tiny": height < 15,
            "-motd": bool(self.services.motd),
        }

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        if not self._asleep:
            yield Menu(self)

    def on_mount(self) -> None:
        self.observe(self._say_who_is_here, "profile", "lobby")
        self.observe(self._look_for_news, "inbox", "overview")
        self.watch(self.app, "unseen", self._look_for_news, init=False)

    def _say_who_is_here(self) -> None:
        me, heading = self.profile, [("● ", "$success"), (self.profile.name, "$muted")]
        if lobby := self.lobby:
            waiting = [offer.name for offer in lobby.offers if offer.player_id != me.id]
            if names := waiting or [person.name for person in lobby.people if person.id != me.id]:
                listed = ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)
                heading += [("   Waiting: " if waiting else "   Here: ", "$dim"), (listed, "")]
        self.query_one(Title).heading = heading if me.id else ""

    # The server is followed only while Home shows.

    def resumed(self) -> None:
        if self._asleep:
            self._asleep = False
            self.mount(menu := Menu(self))
            menu.streak.focus()
        self.attempt(self._read, "overview")

    def covered(self) -> None:
        self.workers.cancel_group(self, "overview")
        self._following.close()

    async def _read(self) -> None:
        from dots_tui.overview import overview

        self.overview = await overview(self.services)
        self._following.close()
        if (online := self.services.online) and (tournaments := self.services.tournaments):
            self._following.callback(await online.follow_lobby(self.sets(HomeScreen.lobby)))
            self._following.callback(await tournaments.follow_list(self.sets(HomeScreen.tournaments)))

    def _look_for_news(self) -> None:
        if self._news_of != self.profile.id:
            self._news_of, self.news = self.profile.id, ()
        if self.overview and self.services.online and self.in_sight and not self.host.unseen:
            self.run_worker(self._take_in_news, description="news")  # type: ignore[arg-type]

    async def _take_in_news(self) -> None:
        """Nothing cancels it: what has been taken is never told again."""
        with suppress(Refused):
            fresh = await self.services.need_online().news.take()
            ids = {item.id for item in fresh}
            self.news = (*fresh, *(item for item in self.news if item.id not in ids))

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" and super().check_action(action, parameters)

    def action_open(self, name: str) -> None:
        self.host.open(routes.page(name))

    def action_online(self) -> None:
        self.action_open("lobby" if self.services.online else "hosting")
        if self.inbox.playing:
            self.host.open(routes.page("watch", self.inbox.game_id))

    def action_next_game(self) -> None:
        if self.inbox.turns:
            self._open_game(self.inbox.turns[0])

    def action_news(self) -> None:
        if self.news:
            self._open_game(self.news[0].id)

    def action_tournament(self) -> None:
        if summary := next_up(self.tournaments):
            self.host.open(routes.page("tournament", summary.code))

    def _open_game(self, game_id: int) -> None:
        self.news = tuple(item for item in self.news if item.id != game_id)
        self.host.open(routes.page("watch", game_id))

    @refusable
    async def on_picked(self, event: Picked) -> None:
        match event.key:
            case "game" | "news", game_id:
                self._open_game(game_id)
            case "replay", game_id:
                self.host.open(routes.page("replay", await self.services.archive.game(game_id)))
            case "tournament", code:
                self.host.open(routes.page("tournament", code))
            case "hall", _:
                self.host.open(routes.page("hall", "week"))
