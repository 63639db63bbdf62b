"""Home's tiles and buttons, and the lines around them. Each says where the player stands."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from typing_extensions import override

from dots_tui.notation.words import counted
from dots_tui.tournaments import wording
from dots_tui.tournaments.records import next_up
from dots_tui.ui.screens.home.logo import Logo
from dots_tui.ui.screens.online.listed import news_rows
from dots_tui.ui.text import Text, shortened, spans
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow, Tile
from dots_tui.ui.widgets.clock import Alarm, now
from dots_tui.ui.widgets.rows import Rows
from dots_tui.ui.widgets.words import Words

if TYPE_CHECKING:
    from dots_tui.overview import Overview
    from dots_tui.ui.screens.home.home import HomeScreen

_TILES = (
    ("open('streak')", "$red", "Win in a row against an AI that sharpens.", "How many can you win in a row?"),
    ("open('classic')", "$blue", "Play the computer or a friend, any size.", "The computer, or a friend."),
    ("online", "$success", "Games with people, and tournaments.", "People, and tournaments."),
)
EXTRAS = (
    Binding("p", "open('puzzles')", "Puzzles"),
    Binding("e", "open('lessons')", "Lessons"),
    Binding("b", "open('board')", "Analysis"),
    Binding("m", "open('games')", "My games"),
    Binding("f", "open('hall')", "Hall of Fame"),
    Binding("a", "open('profile')", "Profile"),
    Binding("t", "open('settings')", "Settings"),
)


class Link(Words):
    """A line that leads where its key does. On a touch screen it is as tall as a button."""

    def __init__(self, home: "HomeScreen", id: str) -> None:
        super().__init__(id=id)
        self._home, self._action = home, ""

    def lead(self, key: str, action: str, words: Text) -> None:
        self._action = action
        self.set_class(bool(action), "-leads")
        if self._home.keyless:
            self.show([*spans(words), (" ›" * bool(action), "$accent bold")])
        else:
            self.show([(f"{key} " * bool(key), "$accent bold"), *spans(words)])

    async def on_click(self) -> None:
        if self._action:
            await self._home.run_action(self._action)


class Countdown(Link):
    """To the next tournament that starts by itself, or to the end of such an arena."""

    def __init__(self, home: "HomeScreen") -> None:
        super().__init__(home, "countdown")
        self._alarm = Alarm(self, self._tick)

    def on_mount(self) -> None:
        self._home.observe(self._tick, "tournaments", "overview", "window", "keyless")

    def _tick(self) -> None:
        home, summary = self._home, next_up(self._home.tournaments)
        home.set_class(summary is not None, "-counting")
        if summary is None:
            self._alarm.set(0)
            return
        left = (summary.ends_at or summary.starts_at or 0) - now(self)
        name = "Daily arena" if summary.daily else wording.FORMATS[summary.plan.format]
        when = wording.progress(summary, now(self)).lower()
        if summary.ends_at and left > 0:
            when = f"on now, {wording.countdown(left)} left"
        details = [summary.code] * (not summary.daily) + [counted(summary.players, "player")] * bool(
            summary.players
        )
        more = "".join(f" · {detail}" for detail in details) * (not (home.narrow or home.touch))
        self.lead("r", "tournament", [f"{name}: ", (when, "$bright"), more])
        self._alarm.count_down(left * home.in_sight, 1 if left <= wording.TICKING_SECONDS else 60)


class Menu(Vertical):
    def __init__(self, home: "HomeScreen") -> None:
        super().__init__(id="menu")
        self._home, self._motto, self._today = home, Link(home, "motto"), Link(home, "today")
        self.streak, self._classic, self._online = (Tile(home, *tile) for tile in _TILES)
        self._news = Rows(id="news")
        self._news.can_focus = self._panelled = False

    @override
    def compose(self) -> ComposeResult:
        yield Container(Logo(), self._news, id="head")
        if motd := self._home.services.motd:
            yield Words(motd, id="motd")
        # On a phone, what comes late goes above the buttons, or it would move them under a finger.
        countdown, touch = Countdown(self._home), self._home.touch
        yield Container(countdown, self._motto, id="leads") if touch else self._motto
        yield Container(self.streak, self._classic, self._online, id="tiles")
        extras = (
            ActionButton(self._home, extra.action, focusable=True, classes="learning" * (extra in EXTRAS[:3]))
            for extra in EXTRAS
        )
        yield ButtonRow(*extras, id="extras")
        yield Container(self._today, *[countdown] * (not touch), id="dates")

    def on_mount(self) -> None:
        self._home.observe(self._show_news, "news", "keyless")
        self._home.observe(self._show_motto, "inbox", "overview", "window", "keyless")
        self._home.observe(self._show_overview, "overview", "window", "keyless")
        self._home.observe(self._show_online, "inbox", "lobby")

    def _show_news(self) -> None:
        home = self._home
        if self._news.has_focus and not home.news:
            self.streak.focus()
        home.set_class(bool(home.news), "-news")
        self._news.show(news_rows(home.news, home.keyless))

    def _show_motto(self) -> None:
        home = self._home
        if turns := len(home.inbox.turns):
            self._motto.lead("n", "next_game", [(f"Your turn in {counted(turns, 'game')}", "$bright bold")])
        elif home.overview and home.overview.newcomer:
            how: Text = (
                ["Start the lessons."] if home.keyless else [("e", "$accent bold"), " starts the lessons."]
            )
            self._motto.lead("", "open('lessons')", ["New here? ", *how])
        else:
            self._motto.lead("", "", "Draw a line. Close a box. Go again." * home.has_class("-tiled"))

    def _show_overview(self) -> None:
        home = self._home
        if (known := home.overview) is None:
            return
        self._show_streak(known)
        game = known.unfinished.game if known.unfinished else None
        self._classic.status = (
            f"Resume {game.board.rows}×{game.board.cols}, at {'-'.join(map(str, game.score))}" if game else ""
        )
        self._show_puzzle(known)
        if home.has_class("-panelled") and not self._panelled:
            from dots_tui.ui.screens.home.panels import Panels

            self._panelled = True
            self.mount(Panels(home))

    def _show_streak(self, known: "Overview") -> None:
        running = known.streak.streak if known.streak else 0
        figures = [f"Best {known.best_streak}"] * bool(known.best_streak) + [f"{running} in a row"] * bool(
            running
        )
        self.streak.blurb = _TILES[0][2]
        for top in known.week[:1]:
            to_beat = f"To beat this week: {top.streak}"
            name = "you" if top.player_id == self._home.profile.id else shortened(top.name, 12)
            self.streak.blurb = f"{to_beat}, by {name}."
            if not self._home.has_class("-tiled"):  # It has one row for all of this.
                figures = [*figures[-1:], to_beat]
        self.streak.status = " · ".join(figures)

    def _show_puzzle(self, known: "Overview") -> None:
        wide, solvers = self._home.has_class("-tiled") and not self._home.touch, known.puzzle_solvers
        state = (
            ("solved", "$success")
            if known.puzzle_solved
            else (f"{known.puzzle.grade}, unsolved", "$foreground")
        )
        days = f" · {known.puzzle_days} days in a row" * (known.puzzle_days > 1 and wide)
        if solvers and not (wide or known.puzzle_solved):
            state, solvers = (f"{solvers} solved it", "$foreground"), 0
        count = f" · {solvers} {'solved it' if wide else 'in all'}" * bool(solvers)
        self._today.lead("d", "open('puzzle')", ["Today's puzzle: ", state, days, count])

    def _show_online(self) -> None:
        inbox, lobby = self._home.inbox, self._home.lobby
        if inbox.playing:
            self._online.status = [("Back to your game.", "$accent bold")]
        elif inbox.challenges:
            self._online.status = [
                (f"{counted(len(inbox.challenges), 'challenge')} for you.", "$accent bold")
            ]
        elif inbox.offer:
            self._online.status = [("Your offer is open.", "$accent bold")]
        else:
            waiting = f" · {len(lobby.offers)} waiting" if lobby and lobby.offers else ""
            self._online.status = f"{lobby.people_count} here{waiting}" if lobby else ""
