"""One tournament: its invitation, its live standings and games, and at the end its podium."""

from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from typing import ClassVar
from urllib.parse import quote

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.timer import Timer

from dots_tui.errors import Refused
from dots_tui.notation.words import counted
from dots_tui.tournaments import wording
from dots_tui.tournaments.connection import Tournaments
from dots_tui.tournaments.records import Tournament
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.cards.question import Question
from dots_tui.ui.screens import routes
from dots_tui.ui.screens.old_page import OldPage
from dots_tui.ui.screens.tournaments import parts
from dots_tui.ui.screens.tournaments.board import TournamentBoard
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, width_of
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.preview import Preview
from dots_tui.ui.widgets.qr_code import QrCode
from dots_tui.ui.widgets.rows import Picked, Rows
from dots_tui.ui.widgets.words import Words

_SPLIT_FROM_WIDTH = 76
_SLIM, _WIDEST, _GAMES_SHARE = 84, 150, 0.42
_TOP_GAME_FROM, _TOP_GAME_SECONDS = (152, 44), 2
_ROWS_BESIDE_CODE, _COLUMNS_BESIDE_CODE = 7, 26
_AROUND_TITLE = (27, 19)
"""What the rest of the top bar takes, in a wide window and in a narrow one."""


class TournamentScreen(OldPage):
    CSS_PATH = "../../styles/tournaments.tcss"
    AUTO_FOCUS = ""  # An Enter that was meant for the last board must not start or leave anything.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g", "return", "Your game"),
        Binding("p", "join", "Join"),
        Binding("s", "start", "Start"),
        Binding("w", "games", "Games"),
        Binding("i", "invite", "Invite"),
        Binding("r", "remove", "Remove"),
        Binding("v", "leave", "Leave"),
        Binding("x", "stop", "Stop"),
        COPY,
    ]

    def __init__(self, code: str) -> None:
        super().__init__()
        self.code = code
        self._tournament: Tournament
        self._mode = ""
        """The action that is switched on: `games`, `invite` or `remove`."""
        self._timer: Timer | None = None
        self._headline, self._winners = Words(classes="centred"), parts.Winners()
        self._link, self._command = (CopyRow(what=what, classes="centred") for what in ("link", "command"))
        self._qr_code = QrCode()
        self._standings, self._games, self._top_game = Rows(), Rows(), Preview()
        self._update_due = False

    @property
    def _desk(self) -> Tournaments:
        return self.services.need_tournaments()

    async def load(self) -> None:
        def take(tournament: Tournament) -> None:
            self._tournament = tournament
            self.call_later(self._update_soon)

        self.keep(await self._desk.follow(self.code, take, self.heard(self.set_trouble)))

    def on_mount(self) -> None:
        self.set_interval(_TOP_GAME_SECONDS, self._update_top_game)
        if self.is_chosen("join") and self.offers("join"):
            self.set_focus(self.query_one("#foot", ButtonRow).buttons[1])

    def _update_soon(self) -> None:
        """A crowd has many results and many viewers, so each viewer is shown them less often."""

        def update() -> None:
            self._update_due = False
            self.update_view()

        if not self._update_due:
            self._update_due = True
            self.set_timer((1 + len(self._tournament.rows) ** 2) / 10_000, update)

    @property
    def redundant(self) -> bool:
        """It never covers a game of its own that lies on its page already."""
        return self.offers("return") and any(
            isinstance(page, TournamentScreen) and page.code == self.code for page in self.app.screen_stack
        )

    def size_classes(self) -> dict[str, bool]:
        return super().size_classes() | {"-split": self.app.size.width >= _SPLIT_FROM_WIDTH}

    @property
    def _code_in_title(self) -> bool:
        """Else it would be cut there, and heads the page."""
        return width_of(self.code) <= self.app.size.width - _AROUND_TITLE[self.has_class("-narrow")]

    def title_text(self) -> Text:
        plan = "" if self.has_class("-narrow") else wording.describe_plan(self._tournament.summary.plan)
        return [(self.code if self._code_in_title else "Tournament", "$bright bold"), (f"  {plan}", "$muted")]

    def compose_body(self) -> ComposeResult:
        actions = ("return", "join", "start", "games", "invite", "remove", "leave", "stop")
        with Vertical(id="stage"):
            yield from (self._headline, self._winners)
            yield Vertical(self._link, self._command, id="invitation")
            with Horizontal(id="lists"):
                yield Vertical(self._standings, id="standings")
                yield Vertical(self._games, self._top_game, id="round")
                yield self._qr_code
            yield ButtonRow(*(ActionButton(self, action, focusable=True) for action in actions), id="foot")

    def offers(self, action: str) -> bool:
        summary, me = self._tournament.summary, self.services.account.profile.id
        row, inbox = self._tournament.row_of(me), self.services.need_online().inbox
        state, on = row.entrant.state if row else "left", summary.status != "over"
        organising = on and summary.organiser_id == me
        return {
            "return": inbox.playing and inbox.tournament == self.code,
            "join": on and state in ("left", "paused"),
            "leave": on and state in ("active", "paused"),
            "start": organising and summary.status == "open",
            "stop": organising,
            "remove": organising and summary.players > 0,
            "games": summary.round > 0 and not self.has_class("-split"),
            "invite": summary.status == "running",
        }.get(action, True)

    def is_chosen(self, action: str) -> bool:
        return action in (self._mode, "return", "start") or (action == "join" and not self.offers("stop"))

    # The view.

    def update_body(self) -> None:
        tournament, me = self._tournament, self.services.account.profile.id
        summary, split = tournament.summary, self.has_class("-split")
        if self._mode and not self.offers(self._mode):
            self._mode = ""
        started, only_games = summary.round > 0, self._mode == "games"
        self._update_headline()
        self._winners.best = tournament.podium
        self._winners.display = bool(tournament.podium) and self.app.size.height >= 18
        coded = self._show_invitation(summary.status == "open" or self._mode == "invite")
        self.query_one("#standings").display = not only_games
        self.query_one("#round").display = only_games or (started and split and not coded)
        self._standings.show(parts.standing_rows(tournament, me, self._standings_width(coded)))
        self._games.show(parts.game_rows(tournament))
        slim = summary.status == "open" and self._link.fits(_SLIM) and self._command.fits(_SLIM)
        self.update_classes({"-slim": slim, "-over": summary.status == "over"})
        self._update_top_game()

    def _standings_width(self, coded: bool) -> int:
        width = min(_WIDEST, self.app.size.width - 2)
        games = round(width * _GAMES_SHARE) if self.has_class("-split") else 0
        return width - (self._qr_code.needs.width + 2 if coded else games)

    def _update_top_game(self) -> None:
        """A large window also shows the board of the best placed player who is at one."""
        ranks = {row.entrant.id: row.rank for row in self._tournament.rows}
        games = self._tournament.in_play
        top = min(games, key=lambda game: min(ranks[player.id] for player in game.players), default=None)
        fits = all(have >= need for have, need in zip(self.app.size, _TOP_GAME_FROM, strict=True))

        async def show(game_id: int) -> None:
            with suppress(Refused):  # The standings report any trouble.
                if record := await self.services.need_online().glimpse(game_id):
                    self._top_game.show_game(record)

        self._top_game.display = bool(top) and fits
        if top and fits and self.in_sight:
            self.attempt(partial(show, top.id), "top game")

    def _update_headline(self) -> None:
        tournament, now = self._tournament, self.services.backend.database.clock()
        summary, playing = tournament.summary, len(tournament.in_play)
        detail = f"{counted(playing, 'game')} in play" if playing else counted(summary.players, "player")
        if summary.status == "running" and summary.stalled_since:
            detail = "waiting for paused players"
        plan = f"{wording.describe_plan(summary.plan)}\n"
        advice = wording.advice(tournament, self.services.account.profile.id)
        self._headline.show(
            [
                ("" if self._code_in_title else f"{self.code}\n", "$bright bold"),
                (plan if self.has_class("-narrow") and summary.status != "over" else "", "$muted"),
                (wording.progress(summary, now), "$accent bold"),
                (f" · {detail}\n", "$muted"),
                ("Pick the player to remove.", "$error") if self._mode == "remove" else (advice or " ", ""),
            ]
        )
        if self._timer:
            self._timer.stop()
        left = summary.ends_at - now if summary.ends_at and summary.status == "running" else 0
        self._timer = (
            self.set_timer(left % 1 + 0.01, self._update_headline) if left > 0 and self.in_sight else None
        )

    def _show_invitation(self, inviting: bool) -> bool:
        """Once it is over, the way to the results takes its place. Returns whether a QR code shows."""
        site, ssh, code = self.services.web_url, self.services.need_online().ssh_address, self.code
        results = bool(self._tournament.podium) and not self.has_class("-short")
        link = f"{site}/{'standings' if results else 'tournament'}/{quote(code)}" if site else ""
        command = f"ssh {ssh} tournament {code} --csv" if results else f"ssh -t {ssh} tournament {code}"
        self._link.show(link)
        self._command.show("" if results and link else command)
        self.query_one("#invitation").display = inviting or results
        drawable = inviting and self.host.abilities.depth != "none" and not self.host.ascii_only
        self._qr_code.encode(link if drawable else "")
        (width, height), needs = self.app.size, self._qr_code.needs
        fits = width >= needs.width + _COLUMNS_BESIDE_CODE and height >= needs.height + _ROWS_BESIDE_CODE
        self._qr_code.display = shows = bool(needs.width) and fits
        return shows

    # Actions.

    def _switch(self, mode: str) -> None:
        self._mode = "" if self._mode == mode else mode
        self.update_view()
        self.set_focus({"games": self._games, "remove": self._standings}.get(self._mode))

    def action_games(self) -> None:
        self._switch("games")

    def action_invite(self) -> None:
        self._switch("invite")

    def action_remove(self) -> None:
        self._switch("remove")

    def action_copy(self) -> None:
        (self._link if self.services.web_url else self._command).copy()

    def action_return(self) -> None:
        if game_id := self.services.need_online().inbox.game_id:
            self.host.open(TournamentBoard(self.code, game_id))

    async def _show(self, request: Awaitable[Tournament]) -> None:
        self._tournament, self._mode = await request, ""
        self.set_focus(None)  # Or it would pass to the next button, where a second Enter would do harm.
        self.update_view()

    @refusable
    async def action_join(self) -> None:
        async def join() -> None:
            await self._show(self._desk.join(self.code))

        if self.services.need_online().name_is_due:
            self.app.push_screen(NameCard(self.services, join))
        else:
            await join()

    @refusable
    async def action_leave(self) -> None:
        await self._show(self._desk.leave(self.code))

    @refusable
    async def action_start(self) -> None:
        await self._show(self._desk.start(self.code))

    def action_stop(self) -> None:
        text = "It ends now, for good. Games in progress will not count."
        self.app.push_screen(
            Question(
                "Stop the tournament?", text, "Yes, stop", lambda: self._show(self._desk.stop(self.code))
            )
        )

    @refusable
    async def on_picked(self, event: Picked) -> None:
        kind, which = event.key
        if kind == "game":
            if any(game.id == which for game in self._tournament.in_play):
                self.host.open(routes.page("watch", which))
            else:
                self.host.open(routes.page("replay", await self.services.archive.game(which)))
            return
        who = next((row.entrant for row in self._tournament.rows if row.entrant.id == which), None)
        game = next((game for game in self._tournament.in_play if who in game.players), None)
        if who and self._mode == "remove":
            text = f"{who.name} forfeits any game in progress, and cannot join again."
            remove = partial(self._desk.remove, self.code, who.name)
            self.app.push_screen(
                Question("Remove this player?", text, "Yes, remove", lambda: self._show(remove()))
            )
        elif game:
            self.host.open(routes.page("watch", game.id))
