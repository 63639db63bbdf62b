"""The company at a game between people: what is said, how many watch, and the list of lines."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from dots_tui.online.seats import TableSeat
from dots_tui.online.talk import Company
from dots_tui.ui.screens.online.talk_card import TalkCard
from dots_tui.ui.screens.stored_game import StoredGameScreen
from dots_tui.ui.text import Span, Text, shortened
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.line_list import LinesSoFar
from dots_tui.ui.widgets.talk_log import TalkLog, spoken

_ON_RESULT_CELLS = 50


class TablePage(StoredGameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("t", "talk", "Talk"), Binding("t", "table", "More")]

    def __init__(self) -> None:
        super().__init__()
        self._log = TalkLog()
        self._talk_card: TalkCard | None = None
        self._heard_up_to = self._said_in_play = 0
        """Ids of remarks: the last that was announced, and the last before the game ended."""

    def news(self) -> Text:
        """What stands in the panel in place of the lines."""
        return ""

    async def load(self) -> None:
        await super().load()
        self._lines = LinesSoFar(self.state.game)
        if isinstance(self.seat, TableSeat):
            self._heard_up_to = self.seat.last_remark_id
            self.seat.companies.add(self.heard(self._take_company))

    @property
    def company(self) -> Company:
        return self.seat.company if isinstance(self.seat, TableSeat) else Company()

    def _take_company(self, company: Company) -> None:
        new = [remark for remark in company.remarks if remark.id > self._heard_up_to]
        if new:
            self._heard_up_to = new[-1].id
            if not (self.beside or self.card or self._talking):
                self.say(spoken(new[-1], self.state.record))
        self.update_view()

    @property
    def _talking(self) -> bool:
        return self._talk_card in self.app.screen_stack

    def offers(self, action: str) -> bool | None:
        if action not in ("talk", "table"):
            return super().offers(action)
        if not isinstance(self.seat, TableSeat):
            return False
        return action == "talk" if self.seat.chat != "off" else action == "table" and not self.beside

    def top_buttons(self) -> list[ActionButton]:
        return [ActionButton(self, action, classes="-bare way-out") for action in ("talk", "table")]

    def action_talk(self) -> None:
        if self._talk_card and self._talking:
            self._talk_card.close()
        elif isinstance(self.seat, TableSeat):
            self._talk_card = TalkCard(self, self.seat)
            self.app.push_screen(self._talk_card)

    action_table = action_talk

    def close_talk(self) -> None:
        """Unless the player is typing."""
        if self._talk_card and self._talking and not self._talk_card.typing:
            self._talk_card.close()

    def compose_panel(self) -> ComposeResult:
        yield from super().compose_panel()
        yield self._lines
        yield self._log

    def update_panel(self) -> None:
        super().update_panel()
        remarks, news = self.company.remarks, bool(self.news())
        if not self.state.record.over:
            self._said_in_play = remarks[-1].id if remarks else 0
        if self.beside:
            self._lines.game = self.state.game
            self._log.remarks = tuple(spoken(remark, self.state.record) for remark in remarks)
        self.details.set_class(not news, "-brief")
        self._lines.set_class(news, "-hidden")
        self._log.set_class(not remarks, "-hidden")
        if self._talk_card and self._talking:
            self._talk_card.update_view()

    def parting_words(self) -> list[Span]:
        """The latest remark since the game ended, for the result card."""
        remarks = self.company.remarks
        if not remarks or remarks[-1].id <= self._said_in_play:
            return []
        name, (text, style) = spoken(remarks[-1], self.state.record)
        return [name, (shortened(text, _ON_RESULT_CELLS), style)]
