"""Home: the games, and where the player stands in each."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.reactive import var
from textual.widget import Widget
from typing_extensions import override

from dots_tui.notation.words import counted
from dots_tui.online.records import Lobby
from dots_tui.ui.host import host_of
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.page import Page
from dots_tui.ui.screens.top_bar import Title, TopBar
from dots_tui.ui.text import Span, content
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, Tile
from dots_tui.ui.widgets.words import Words

if TYPE_CHECKING:
    from dots_tui.overview import Overview

_TILES = (
    ("open('streak')", "$red", "Win in a row against an AI that sharpens.", "How many can you win in a row?"),
    ("open('classic')", "$blue", "Play the computer or a friend, any size.", "The computer, or a friend."),
    ("online", "$success", "Games with people, and tournaments.", "People, and tournaments."),
)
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
_BIG_LETTERS = (
    ("█▀▀▀▄", "█   █", "█▄▄▄▀"),
    ("▄▀▀▀▄", "█   █", "▀▄▄▄▀"),
    ("▀▀█▀▀", "  █  ", "  █  "),
    ("▄▀▀▀▀", "▀▀▀▀▄", "▄▄▄▄▀"),
)
_TONES = ("$red", "$blue") * 2


class HomeScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "open('streak')", "Streak"),
        Binding("c", "open('classic')", "Classic"),
        Binding("o", "online", "Online"),
        Binding("d", "open('puzzle')"),
        Binding("n", "next_game"),
        *_EXTRAS,
    ]

    overview: var["Overview | None"] = var(None)
    lobby: var[Lobby | None] = var(None)

    def __init__(self, asleep: bool = False) -> None:
        """While it is asleep it has no menu: a command line leads past it."""
        super().__init__()
        self._asleep = asleep
        self._following = ExitStack()
        self.keep(self._following.close)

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

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        if not self._asleep:
            yield Menu(self)

    def on_mount(self) -> None:
        self.observe(self._say_who_is_here, "profile", "lobby")

    def _say_who_is_here(self) -> None:
        me, heading = self.profile, [("● ", "$success"), (self.profile.name, "$muted")]
        if lobby := self.lobby:
            waiting = [offer.name for offer in lobby.offers if offer.player_id != me.id]
            if names := waiting or [person.name for person in lobby.people if person.id != me.id]:
                listed = ", ".join(names[:_MOST_NAMES]) + ", …" * (len(names) > _MOST_NAMES)
                heading += [("   Waiting: " if waiting else "   Here: ", "$dim"), (listed, "")]
        self.query_one(Title).heading = heading if me.id else ""

    # News is followed only while Home shows.

    def resumed(self) -> None:
        if self._asleep:
            self._asleep = False
            self.mount(menu := Menu(self))
            menu.streak.focus()
        self.attempt(self._read, "news")

    def covered(self) -> None:
        self.workers.cancel_group(self, "news")
        self._following.close()

    async def _read(self) -> None:
        from dots_tui.overview import overview

        self.overview = await overview(self.services)
        self._following.close()
        if online := self.services.online:
            self._following.callback(await online.follow_lobby(self.sets(HomeScreen.lobby)))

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
            self.host.open(routes.page("watch", self.inbox.turns[0]))


class Menu(Vertical):
    """Each of its tiles and rows has news of its own."""

    def __init__(self, home: HomeScreen) -> None:
        super().__init__(id="menu")
        self._home, self._motto, self._today = home, Words(id="motto"), Words(id="today")
        self.streak, self._classic, self._online = (Tile(home, *tile) for tile in _TILES)

    @override
    def compose(self) -> ComposeResult:
        yield Logo()
        if motd := self._home.services.motd:
            yield Words(motd, id="motd")
        yield self._motto
        yield Container(self.streak, self._classic, self._online, id="tiles")
        extras = (
            ActionButton(self._home, extra.action, focusable=True, classes="study" * (extra in _EXTRAS[:3]))
            for extra in _EXTRAS
        )
        yield ButtonRow(*extras, id="extras")
        yield self._today

    def on_mount(self) -> None:
        self._home.observe(self._show_motto, "inbox", "overview", "window")
        self._home.observe(self._show_overview, "overview", "window")
        self._home.observe(self._show_online, "inbox", "lobby")

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._motto:
            self._home.action_next_game()
        if event.widget is self._today and self._home.overview:
            self._home.action_open("puzzle")

    def _show_motto(self) -> None:
        home = self._home
        if turns := len(home.inbox.turns):
            self._motto.show(
                [("n", "$accent bold"), (f" Your turn in {counted(turns, 'game')}", "$bright bold")]
            )
        elif home.overview and home.overview.newcomer:
            self._motto.show(["New here? ", ("e", "$accent bold"), " starts the lessons."])
        else:
            self._motto.show("Draw a line. Close a box. Go again." * home.has_class("-tiled"))

    def _show_overview(self) -> None:
        if (known := self._home.overview) is None:
            return
        running = known.streak.streak if known.streak else 0
        figures = (
            f"Best {known.best_streak}" * bool(known.best_streak),
            f"{running} in a row" * bool(running),
        )
        self.streak.news = " · ".join(filter(None, figures))
        game = known.unfinished.game if known.unfinished else None
        self._classic.news = (
            f"Resume {game.board.rows}×{game.board.cols}, at {'-'.join(map(str, game.score))}" if game else ""
        )
        unsolved = (f"{known.puzzle.grade}, unsolved", "$foreground")
        state = ("solved", "$success") if known.puzzle_solved else unsolved
        days = f" · {known.puzzle_days} days in a row" * (
            known.puzzle_days > 1 and self._home.has_class("-tiled")
        )
        self._today.show([("d", "$accent bold"), " Today's puzzle: ", state, days])

    def _show_online(self) -> None:
        inbox, lobby = self._home.inbox, self._home.lobby
        if inbox.playing:
            self._online.news = [("Back to your game.", "$accent bold")]
        elif inbox.challenges:
            self._online.news = [(f"{counted(len(inbox.challenges), 'challenge')} for you.", "$accent bold")]
        elif inbox.offer:
            self._online.news = [("Your offer is open.", "$accent bold")]
        else:
            waiting = f" · {len(lobby.offers)} waiting" if lobby and lobby.offers else ""
            self._online.news = f"{lobby.people_count} here{waiting}" if lobby else ""


class Logo(Widget, inherit_css=False):
    """The name, as four won boxes, which are as tall as the stylesheet makes it."""

    @override
    def render(self) -> Content:
        host, pitch = host_of(self), self.size.height - 1
        blocks = not host.ascii_only and host.abilities.depth != "none"
        stroke = ("-" if host.ascii_only else "━") * (2 * pitch - 1)
        rim = content(["●", *(part for tone in _TONES for part in ((stroke, tone), "●"))])
        return Content("\n").join(
            [rim, *(content(_logo_row(y, pitch, blocks)) for y in range(1, pitch)), rim]
        )


def _logo_row(y: int, pitch: int, blocks: bool) -> list[Span]:
    row, from_middle = [], y - pitch // 2
    for letter, big, tone in zip("DOTS", _BIG_LETTERS, _TONES, strict=True):
        if blocks and pitch >= 6:
            glyphs = big[from_middle + 1] if abs(from_middle) <= 1 else ""
        else:
            glyphs = "" if from_middle else letter
        inside = f"$on-fill on {tone}-fill bold"
        left, right = ((edge, f"{tone}-fill") if blocks else (" ", inside) for edge in "▐▌")
        row += [("┃", tone), left, (glyphs.center(2 * pitch - 3), inside), right]
    return [*row, ("┃", _TONES[-1])]
