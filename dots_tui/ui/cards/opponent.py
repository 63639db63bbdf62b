"""The card on which a player picks whom to challenge, from a list or by name."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.widgets import Input

from dots_tui.online.records import Opponent
from dots_tui.online.terms import Terms
from dots_tui.ui.cards.terms import DAYS, NamedTermsCard
from dots_tui.ui.widgets.rows import Picked, Row, Rows

_USUAL_DAYS = next(clock for clock in DAYS if clock and clock.days == 3)
_STYLES = {"here": "$success", "playing": "$muted", "away": "$dim"}


class OpponentCard(NamedTermsCard):
    def __init__(self, name: str, send: Callable[[Terms, str], Awaitable[object]]) -> None:
        super().__init__("Challenge", "Send the challenge", "Pick a player, or type a name:", name, send)
        self._rows = Rows()
        self._opponents: Sequence[Opponent] = ()

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._rows

    def on_mount(self) -> None:
        self.attempt(self._read, "opponents")

    async def _read(self) -> None:
        self._opponents = await self.services.need_online().opponents()
        self._list()

    def on_input_changed(self, _: Input.Changed) -> None:
        self._list()

    def _list(self) -> None:
        typed = self._field.value.strip().casefold()
        rows = [
            Row(one.name, [(one.whereabouts, _STYLES[one.whereabouts])], one)
            for one in self._opponents
            if typed in one.name.casefold()
        ]
        self._rows.show(rows or [Row([("" if typed else "Nobody else is here.", "$dim")])])

    def on_picked(self, event: Picked) -> None:
        self._field.value = event.key.name
        if event.key.whereabouts != "here" and not self.terms.correspondence:
            self._pick_clock(_USUAL_DAYS)
        self.query_one(".agree").focus()
