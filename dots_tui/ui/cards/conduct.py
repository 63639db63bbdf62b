"""Blocking and reporting, from wherever a player is met."""

from collections.abc import Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.online.reports import MAX_CHARACTERS
from dots_tui.online.wording import block_status
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.question import Form
from dots_tui.ui.surface import Surface, refusable
from dots_tui.ui.widgets.form import Field
from dots_tui.ui.widgets.rows import Picked, Row, Rows

CONDUCT: list[BindingType] = [
    Binding("b", "block", "Block"),
    Binding("b", "unblock", "Unblock"),
    Binding("r", "report", "Report"),
]


async def set_blocked(surface: Surface[Any], name: str, blocked: bool) -> None:
    online = surface.services.need_online()
    await (online.block if blocked else online.unblock)(name)
    surface.app.notify(block_status(name, blocked))


class ReportCard(Form):
    TAKES_TEXT = True

    def __init__(self, name: str) -> None:
        text = "What happened? The host also gets your last game together, and its talk."
        super().__init__(f"Report {name}", text, "Send")
        self._player_name, self._field = name, Field(prose=True)
        self._field.max_length = MAX_CHARACTERS

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield self._field

    async def submit(self) -> None:
        await self.services.need_online().report(self._player_name, self._field.value)
        self.app.notify("The host has your report.")


class ConductCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = CONDUCT
    BUTTONS = ("block", "unblock", "report")

    def __init__(self, player_id: int, name: str) -> None:
        text = "A block hides their talk and offers, and you meet only in tournaments. They are not told."
        super().__init__(name, f"{text} A game under way goes on.")
        self._player_id, self._player_name = player_id, name

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        blocked = self._player_id in self.services.need_online().inbox.blocked
        return {"block": not blocked, "unblock": blocked}.get(action, True)

    @refusable
    async def action_block(self, blocked: bool = True) -> None:
        await set_blocked(self, self._player_name, blocked)
        self.close()

    def action_unblock(self) -> None:
        self.action_block(False)

    def action_report(self) -> None:
        self.close()
        self.app.push_screen(ReportCard(self._player_name))


class WhomCard(Card):
    """A spectator has several people to choose from."""

    AUTO_FOCUS = "Rows"

    def __init__(self, names: Mapping[int, str]) -> None:
        super().__init__("Block or report whom?")
        self._names = names

    def compose_body(self) -> ComposeResult:
        yield Rows()

    def on_mount(self) -> None:
        self.query_one(Rows).show([Row(name, "", one) for one, name in self._names.items()])

    def on_picked(self, event: Picked) -> None:
        self.close()
        self.app.push_screen(ConductCard(event.key, self._names[event.key]))
