"""Home: the games, and where the player stands in each."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

from dots_tui.online.records import Lobby
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.old_page import OldPage
from dots_tui.ui.text import Span, Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.logo import Logo
from dots_tui.ui.widgets.tile import Tile
from dots_tui.ui.widgets.words import Words

if TYPE_CHECKING:
    from dots_tui.overview import Overview

_EXTRAS = (
    Binding("p", "open('puzzles')", "Puzzles"),
    Binding("e", "open('lessons')", "Lessons"),
    Binding("b", "open('board')", "Analysis"),
    Binding("m", "open('games')", "My games"),
    Binding("f", "open('hall')", "Hall of Fame"),
    Binding("a", "open('profile')", "Profile"),
    Binding("t", "open('settings')", "Settings"),
)
_MOST_NAMES = 4


class HomeScreen(OldPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "open('streak')", "Streak"),
        Binding("c", "open('classic')", "Classic"),
        Binding("o", "online", "Online"),
        Binding("d", "open('puzzle')"),
        Binding("n", "next_game"),
        *_EXTRAS,
    ]

    def __init__(self, asleep: bool = False) -> None:
        """While it is asleep it is not built: a command line leads past it."""
        super().__init__()
        self._asleep = asleep
        self._overview: Overview | None = None
        self._lobby: Lobby | None = None
        self._following = ExitStack()
        self.keep(self._following.close)
        self._motto, self._today = Words(id="motto"), Words(id="today")
        self._streak = Tile(
            self,
            "open('streak')",
            "$red",
            "Win in a row against an AI that sharpens.",
            "How many can you win in a row?",
        )
        self._classic = Tile(
            self,
            "open('classic')",
            "$blue",
            "Play the computer or a friend, any size.",
            "The computer, or a friend.",
        )
        self._online = Tile(
            self, "online", "$success", "Games with people, and tournaments.", "People, and tournaments."
        )

    def size_classes(self) -> dict[str, bool]:
        width, height = self.app.size
        tiled = width >= 78 and height >= 22
        return super().size_classes() | {
            "-tiled": tiled,
            "-grand": width >= 100 and height >= 34,
            "-tight": not tiled and (height < 20 or width <= 34),
            "-tiny": height < 15,
            "-motd": bool(self.services.motd),
        }

    def compose_body(self) -> ComposeResult:
        if not self._asleep:
            yield self._body()

    def _body(self) -> Vertical:
        tiles = Container(self._streak, self._classic, self._online, id="tiles")
        extras = ButtonRow(
            *(
                ActionButton(
                    self, each.action, focusable=True, classes="study" if each in _EXTRAS[:3] else None
                )
                for each in _EXTRAS
            ),
            id="extras",
        )
        motd = [Words(self.services.motd, id="motd")] if self.services.motd else []
        return Vertical(Logo(), *motd, self._motto, tiles, extras, self._today, id="menu")

    def offers(self, action: str) -> bool:
        return action != "back"

    # Actions.

    def action_open(self, name: str) -> None:
        self.host.open(routes.page(name))

    def action_online(self) -> None:
        online = self.services.online
        self.action_open("lobby" if online else "hosting")
        if online and online.inbox.playing:
            self.host.open(routes.page("watch", online.inbox.game_id))

    def action_next_game(self) -> None:
        if (online := self.services.online) and online.inbox.turns:
            self.host.open(routes.page("watch", online.inbox.turns[0]))

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._motto:
            self.action_next_game()
        if event.widget is self._today and self._overview:
            self.action_open("puzzle")

    # News. It is followed only while Home shows.

    def resumed(self) -> None:
        if self._asleep:
            self._asleep = False
            self.mount(self._body())
            self._streak.focus()
        self.attempt(self._read, "news")

    def covered(self) -> None:
        self.workers.cancel_group(self, "news")
        self._following.close()

    async def _read(self) -> None:
        from dots_tui.overview import overview

        self._overview = await overview(self.services)
        self.update_view()
        self._following.close()
        if online := self.services.online:
            self._following.callback(await online.follow_lobby(self.heard(self._take_lobby)))

    def _take_lobby(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self.update_view()

    def title_text(self) -> Text:
        profile = self.services.profile
        return [("● ", "$success"), (profile.name, "$muted"), *self._who_is_here()] if profile.id else ""

    def update_body(self) -> None:
        self._online.news = self._online_news()
        known, motto = self._overview, "Draw a line. Close a box. Go again." * self.has_class("-tiled")
        lead: Text = ["New here? ", ("e", "$accent bold"), " starts the lessons."]
        self._motto.show(self._turns() or (lead if known and known.newcomer else motto))
        if known is None:
            return
        running = known.streak.streak if known.streak else 0
        figures = [f"Best {known.best_streak}"] * bool(known.best_streak) + [f"{running} in a row"] * bool(
            running
        )
        self._streak.news = [(" · ".join(figures), "$accent")]
        self._classic.news = ""
        if record := known.unfinished:
            game = record.game
            self._classic.news = [
                ("Resume {}×{}, at {}-{}".format(game.board.rows, game.board.cols, *game.score), "$accent")
            ]
        state = (
            ("solved", "$success")
            if known.puzzle_solved
            else (f"{known.puzzle.grade}, unsolved", "$foreground")
        )
        days = f" · {known.puzzle_days} days in a row" * (known.puzzle_days > 1 and self.has_class("-tiled"))
        self._today.show([("d", "$accent bold"), " Today's puzzle: ", state, days])

    def _turns(self) -> Text:
        count = len(self.services.online.inbox.turns) if self.services.online else 0
        words = f" Your turn in {count} game{'s' * (count > 1)}"
        return [("n", "$accent bold"), (words, "$bright bold")] if count else ""

    def _online_news(self) -> Text:
        online, lobby = self.services.online, self._lobby
        if online and online.inbox.playing:
            return [("Back to your game.", "$accent bold")]
        if online and (count := len(online.inbox.challenges)):
            return [(f"{count} challenge{'s' * (count > 1)} for you.", "$accent bold")]
        if lobby is None:
            return ""
        return [
            (f"{lobby.people_count} here" + f" · {len(lobby.offers)} waiting" * bool(lobby.offers), "$accent")
        ]

    def _who_is_here(self) -> list[Span]:
        if self._lobby is None:
            return []
        me = self.services.profile.id
        waiting = [offer.name for offer in self._lobby.offers if offer.player_id != me]
        names = waiting or [person.name for person in self._lobby.people if person.id != me]
        listed = ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)
        return [("   Waiting: " if waiting else "   Here: ", "$dim"), (listed, "")] if names else []
