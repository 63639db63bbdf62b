"""The tournaments of this server, and the way to make one."""

from collections.abc import Hashable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.accounts.codes import new_code
from dots_tui.notation.words import counted
from dots_tui.online.wording import describe_terms
from dots_tui.tournaments import wording
from dots_tui.tournaments.plan import Plan, parse_code
from dots_tui.tournaments.records import Summary
from dots_tui.ui.cards.tournament import NewTournamentCard
from dots_tui.ui.screens.old_page import ColumnPage
from dots_tui.ui.screens.online.listed import section
from dots_tui.ui.screens.tournaments.tournament import TournamentScreen
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.rows import Picked, Row, Rows

_HEADINGS = {"running": "Playing now", "open": "Open to join", "over": "Finished"}


def tournament_row(summary: Summary, key: Hashable, brief: bool) -> Row:
    kind = wording.FORMATS[summary.plan.format]
    terms = "" if brief else f" · {describe_terms(summary.plan.terms)}"
    return Row(
        [(summary.code, "$bright"), (f"  {kind}{terms}", "$muted")],
        [(counted(summary.players, "player"), "$muted" if summary.status == "over" else "$success")],
        key,
        code=summary.code,
    )


class TournamentsScreen(ColumnPage):
    heading = "Tournaments"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "new", "New tournament")]

    def __init__(self) -> None:
        super().__init__()
        self._listed: tuple[Summary, ...] = ()
        self._rows = Rows()

    async def load(self) -> None:
        desk = self.services.need_tournaments()
        self.keep(await desk.follow_list(self.heard(self._take), self.heard(self.set_trouble)))

    def _take(self, listed: tuple[Summary, ...]) -> None:
        self._listed = listed
        self.update_view()

    def compose_column(self) -> ComposeResult:
        yield ButtonRow(ActionButton(self, "new", focusable=True), id="tabs")
        yield self._rows

    def update_body(self) -> None:
        rows, brief = [], self.has_class("-narrow")
        for status, heading in _HEADINGS.items():
            some = [tournament_row(one, one.code, brief) for one in self._listed if one.status == status]
            rows += section(heading, some, "None yet. Anyone can make one." * (status == "open"))
        self._rows.show(rows[:-1])

    def on_picked(self, event: Picked) -> None:
        self.host.open(TournamentScreen(event.key))

    def action_new(self) -> None:
        async def create(typed: str, plan: Plan) -> None:
            made = await self.services.need_tournaments().create(parse_code(typed), plan)
            self.host.open(TournamentScreen(made.summary.code))

        self.app.push_screen(NewTournamentCard(f"cup-{new_code(1)}", create))
