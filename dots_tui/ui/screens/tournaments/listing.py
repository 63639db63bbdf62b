"""The tournaments of this server, and the way to make one."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var
from typing_extensions import override

from dots_tui.accounts.codes import new_code
from dots_tui.tournaments.plan import Plan, parse_code
from dots_tui.tournaments.records import Summary
from dots_tui.ui.cards.tournament import NewTournamentCard
from dots_tui.ui.screens.online.listed import section, tournament_row
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.rows import Picked, Rows

_HEADINGS = {"running": "Playing now", "open": "Open to join", "over": "Finished"}


class TournamentsScreen(Page):
    TITLE = "Tournaments"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "new", "New tournament")]

    listed: var[tuple[Summary, ...]] = loaded()

    async def load(self) -> None:
        tournaments = self.services.need_tournaments()
        self.keep(await tournaments.follow_list(self.sets(TournamentsScreen.listed), self.sets(Page.trouble)))

    @override
    def compose(self) -> ComposeResult:
        yield TopBar(self)
        yield Body(ButtonRow(ActionButton(self, "new", focusable=True), id="tabs"), Rows())

    def on_mount(self) -> None:
        self.observe(self._list, "listed", "window")

    def _list(self) -> None:
        rows = []
        for status, heading in _HEADINGS.items():
            some = [tournament_row(one, self.narrow) for one in self.listed if one.status == status]
            rows += section(heading, some, "None yet. Anyone can make one." * (status == "open"))
        self.query_one(Rows).show(rows[:-1])

    def on_picked(self, event: Picked) -> None:
        self.host.open(TournamentScreen(event.key[1]))

    def action_new(self) -> None:
        async def create(typed: str, plan: Plan, in_minutes: int | None) -> None:
            made = await self.services.need_tournaments().create(parse_code(typed), plan, in_minutes)
            self.host.open(TournamentScreen(made.summary.code))

        self.app.push_screen(NewTournamentCard(f"cup-{new_code(1)}", create))
