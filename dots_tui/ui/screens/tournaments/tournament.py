"""One tournament: its invitation, its live standings and games, and at the end its podium."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import ClassVar, get_args
from urllib.parse import quote

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalGroup
from textual.geometry import Size
from textual.reactive import var
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.notation.words import counted
from dots_tui.tournaments import wording
from dots_tui.tournaments.connection import Tournaments
from dots_tui.tournaments.records import Tournament
from dots_tui.tournaments.requests import Action, allowed
from dots_tui.ui.cards.name import once_named
from dots_tui.ui.cards.question import Question
from dots_tui.ui.host import host_of
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.page import Page, loaded
from dots_tui.ui.screens.top_bar import Title, TopBar
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from dots_tui.ui.screens.tournaments.standings import game_rows, standing_rows
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.clock import Alarm, now
from dots_tui.ui.widgets.copyable import COPY, CopyRow, QrCode
from dots_tui.ui.widgets.podium import Winners
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.rows import Picked, Rows
from dots_tui.ui.widgets.words import Words

_SPLIT_FROM_WIDTH = 76
_TOP_GAME_FROM, _TOP_GAME_SECONDS = Size(152, 44), 2
_BESIDE_CODE = Size(26, 7)
"""What a QR code must leave for the players' names, and for the rows above and below."""


class TournamentScreen(Page):
    CSS_PATH = "../../styles/tournaments.tcss"
    AUTO_FOCUS = ""  # An Enter that was meant for the last board must not start or leave anything.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g", "return", "Your game"),
        Binding("p", "join", "Join"),
        Binding("s", "start", "Start"),
        Binding("w", "games", "Games"),
        Binding("i", "invite", "Invite"),
        Binding("r", "remove", "Remove"),
        Binding("e", "leave", "Leave"),  # Not the key that leaves a board, which leads here.
        Binding("x", "stop", "Stop"),
        COPY,
    ]

    latest: var[Tournament] = loaded()
    tournament: var[Tournament] = loaded()
    """As it is shown. A crowd has many results and many viewers, so each viewer is shown them less often."""
    mode = var("", bindings=True)
    """The action that is switched on: `games`, `invite` or `remove`."""

    def __init__(self, code: str) -> None:
        super().__init__()
        self.code = code
        self._showing_soon = False

    @property
    def _tournaments(self) -> Tournaments:
        return self.services.need_tournaments()

    async def load(self) -> None:
        listeners = self.sets(TournamentScreen.latest), self.sets(Page.trouble)
        self.keep(await self._tournaments.follow(self.code, *listeners))
        self.tournament = self.latest

    def watch_latest(self) -> None:
        if not self._showing_soon:
            self._showing_soon = True
            self.set_timer((1 + len(self.latest.rows) ** 2) / 10_000, self._show_latest)

    def _show_latest(self) -> None:
        self._showing_soon, self.tournament = False, self.latest

    def resumed(self) -> None:
        self._show_latest()
        self.query_one(Headline).tick()

    @property
    def redundant(self) -> bool:
        """It never covers a game of its own that lies on its page already."""
        return self._allows("return") and any(
            isinstance(page, TournamentScreen) and page.code == self.code for page in self.app.screen_stack
        )

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-split": self.app.size.width >= _SPLIT_FROM_WIDTH}

    @override
    def compose(self) -> ComposeResult:
        actions = ("return", "join", "start", "games", "invite", "remove", "leave", "stop")
        yield TopBar(self)
        with Vertical(id="stage"):
            yield from (Headline(self), Winners(), Invitation())
            with Horizontal(id="lists"):
                yield Rows(id="standings")
                yield Vertical(Rows(id="games"), TopGame(self), id="round")
                yield QrCode()
            yield ButtonRow(*(ActionButton(self, action, focusable=True) for action in actions), id="foot")

    def on_mount(self) -> None:
        self._show_latest()
        self.observe(self._list, "tournament", "profile")
        self.observe(self._arrange_parts, "tournament", "mode", "window", "profile")
        if self.is_chosen("join") and self._allows("join"):
            self.set_focus(self.query_one("#foot", ButtonRow).buttons[1])

    def _list(self) -> None:
        self.query_one("#standings", Rows).show(standing_rows(self.tournament, self.profile.id))
        self.query_one("#games", Rows).show(game_rows(self.tournament))
        best = [(wording.name(row.entrant), wording.points(row.points)) for row in self.tournament.podium]
        self.query_one(Winners).best = best

    def _arrange_parts(self) -> None:
        if self.mode and not self._allows(self.mode):
            self.mode = ""
        summary, podium = self.tournament.summary, bool(self.tournament.podium)
        inviting = summary.status == "open" or self.mode == "invite"
        results, only_games = podium and not self.has_class("-short"), self.mode == "games"
        invitation = self.query_one(Invitation)
        invitation.show(self.code, results)
        invitation.display = inviting or results
        coded = self.query_one(QrCode).offer(invitation.link.text * inviting, self.window - _BESIDE_CODE)
        self.query_one(Winners).display = podium and self.window.height >= 18
        self.query_one("#standings").display = not only_games
        beside = summary.round > 0 and self.has_class("-split") and not coded
        self.query_one("#round").display = only_games or beside
        self.query_one("#stage").styles.min_width = invitation.width + 2
        self.update_classes({"-open": summary.status == "open", "-over": summary.status == "over"})

    # Actions.

    def _allows(self, action: str) -> bool:
        summary = self.tournament.summary
        if action in get_args(Action):
            return action in allowed(self.tournament, self.profile.id)
        return {
            "return": self.inbox.playing and self.inbox.tournament == self.code,
            "games": summary.round > 0 and not self.has_class("-split"),
            "invite": summary.status == "running",
        }.get(action, True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._allows(action) and super().check_action(action, parameters)

    def is_chosen(self, action: str) -> bool:
        return action in (self.mode, "return", "start") or (action == "join" and not self._allows("stop"))

    def _switch(self, mode: str, focus: str = "") -> None:
        self.mode = "" if self.mode == mode else mode
        self.set_focus(self.query_one(focus) if self.mode and focus else None)

    def action_games(self) -> None:
        self._switch("games", "#games")

    def action_invite(self) -> None:
        self._switch("invite")

    def action_remove(self) -> None:
        self._switch("remove", "#standings")

    def action_return(self) -> None:
        if self.inbox.game_id:
            self.host.open(TournamentBoard(self.code, self.inbox.game_id))

    async def _ask(self, request: Callable[..., Awaitable[Tournament]], *details: str) -> None:
        self.latest = await request(self.code, *details)
        self.set_focus(None)  # Or it would pass to the next button, where a second Enter would do harm.
        self.tournament, self.mode = self.latest, ""

    @refusable
    async def action_join(self) -> None:
        await once_named(self.host, partial(self._ask, self._tournaments.join))

    def action_leave(self) -> None:
        text = "You get no more games, unless you join again. Your results stay."
        leave = partial(self._ask, self._tournaments.leave)
        self.app.push_screen(Question("Leave the tournament?", text, "Yes, leave", leave))

    @refusable
    async def action_start(self) -> None:
        await self._ask(self._tournaments.start)

    def action_stop(self) -> None:
        text = "It ends now, for good. Games in progress will not count."
        stop = partial(self._ask, self._tournaments.stop)
        self.app.push_screen(Question("Stop the tournament?", text, "Yes, stop", stop))

    @refusable
    async def on_picked(self, event: Picked) -> None:
        kind, which = event.key
        if kind == "game":
            if any(game.id == which for game in self.tournament.in_play):
                self.host.open(routes.page("watch", which))
            else:
                self.host.open(routes.page("replay", await self.services.archive.game(which)))
            return
        who = next((row.entrant for row in self.tournament.rows if row.entrant.id == which), None)
        game = next((game for game in self.tournament.in_play if who in game.players), None)
        if who and self.mode == "remove":
            text = f"{who.name} forfeits any game in progress, and cannot join again."
            remove = partial(self._ask, self._tournaments.remove, who.name)
            self.app.push_screen(Question("Remove this player?", text, "Yes, remove", remove))
        elif game:
            self.host.open(routes.page("watch", game.id))


class Headline(Words):
    """How far the tournament has come, and what the player should do. It counts down by itself."""

    def __init__(self, page: TournamentScreen) -> None:
        super().__init__(classes="centred")
        self._page, self._alarm = page, Alarm(self, self.tick)

    def on_mount(self) -> None:
        self._title = self._page.query_one(Title)
        self._page.observe(self.tick, "tournament", "mode", "window")
        self.watch(self._title, "room", self.tick, init=False)

    def tick(self) -> None:
        page = self._page
        summary, playing = page.tournament.summary, len(page.tournament.in_play)
        plan, titled = wording.describe_plan(summary.plan), self._title.fits(page.code)
        page.title, page.sub_title = page.code if titled else "Tournament", "" if page.narrow else plan
        detail = f"{counted(playing, 'game')} in play" if playing else counted(summary.players, "player")
        if summary.status == "running" and summary.stalled_since:
            detail = "waiting for players"
        advice = wording.advice(page.tournament, page.profile.id)
        why = wording.why_over(summary)
        self.show(
            [
                ("" if titled else f"{page.code}\n", "$bright bold"),
                (f"{plan}\n" if page.narrow and summary.status != "over" else "", "$muted"),
                (wording.progress(summary, now(self)), "$accent bold"),
                (f" · {detail}\n", "$muted"),
                (f"{why}\n" if why and advice else why, "$muted"),
                ("Pick the player to remove.", "$error") if page.mode == "remove" else (advice or " ", ""),
            ]
        )
        due_at = {"open": summary.starts_at, "running": summary.ends_at}.get(summary.status)
        self._alarm.count_down(due_at - now(self) if due_at and page.in_sight else 0)


class Invitation(VerticalGroup):
    """A link and a command that lead to the tournament, or to its results."""

    def __init__(self) -> None:
        self.link, self._command = (CopyRow(what=what, classes="centred") for what in ("link", "command"))
        super().__init__(self.link, self._command)

    @property
    def width(self) -> int:
        return max(width_of(self.link.text), width_of(self._command.text))

    def show(self, code: str, results: bool) -> None:
        services = host_of(self).services
        site = services.web_url
        self.link.show(site and f"{site}/{'standings' if results else 'tournament'}/{quote(code)}")
        command = services.command(f"tournament {code}{' --csv' * results}", screen=not results)
        self._command.show("" if results and site else command)


class TopGame(Preview):
    """A large window also shows the board of the best placed player who is at one."""

    def __init__(self, page: TournamentScreen) -> None:
        super().__init__()
        self._page = page

    def on_mount(self) -> None:
        self._page.observe(self._look, "tournament", "window")
        self.set_interval(_TOP_GAME_SECONDS, self._look)

    def _look(self) -> None:
        page, games = self._page, self._page.tournament.in_play
        self.display = bool(games) and page.window.region.contains_region(_TOP_GAME_FROM.region)
        if self.display and page.in_sight:
            ranks = {row.entrant.id: row.rank for row in page.tournament.rows}
            top = min(games, key=lambda game: min(ranks[player.id] for player in game.players))
            page.attempt(partial(self._read, top.id), "top game")

    async def _read(self, game_id: int) -> None:
        with suppress(Refused):  # The standings report any trouble.
            self.show_game(await self._page.services.need_online().glimpse(game_id))
