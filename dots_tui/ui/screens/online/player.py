"""A player's rating, best streak, record and recent games."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from typing_extensions import override

from dots_tui.ui.cards.conduct import CONDUCT, ReportCard, set_blocked
from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.screens.learn.games import GameTable
from dots_tui.ui.screens.online.waiting import challenge_card
from dots_tui.ui.screens.page import Body, Page
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import refusable
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.words import Heading, Words


class PlayerScreen(Page):
    TITLE = "Player"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "challenge", "Challenge"), *CONDUCT]

    def __init__(self, name: str) -> None:
        super().__init__()
        self.player_name = name

    async def load(self) -> None:
        self._player = await self.services.need_online().card(self.player_name)

    @override
    def compose(self) -> ComposeResult:
        player, person = self._player, self._player.person
        table, bot = GameTable(person.id, player.recent), bool(person.rating and person.rating.bot)
        record = f"{player.wins}-{player.losses}-{player.draws}"
        yield TopBar(self)
        with Body(aside=table.preview):
            with HorizontalGroup(id="who"):
                yield Words([(person.name, "$bright bold"), (" bot" * bot, "$muted")])
                yield ActionButton(self, "challenge", focusable=True)
            with HorizontalGroup(id="figures"):
                for label, figure, style in (
                    ("Rating", str(person.rating or "none"), "$blue"),
                    ("Best streak", str(player.best_streak), "$accent"),
                    ("W-L-D" if self.narrow else "Won-lost-drawn", record, "$success"),
                ):
                    yield Words([(figure, f"{style} bold"), (f"\n{label}", "$muted")], classes="centred")
            yield Heading("Recent games")
            yield Words("" if player.recent else "  None yet.", classes="dim")
            yield table
            yield ButtonRow(
                *(ActionButton(self, one, focusable=True) for one in ("block", "unblock", "report"))
            )

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        player_id = self._player.person.id
        other, blocked = player_id != self.profile.id, player_id in self.inbox.blocked
        only_if = dict.fromkeys(("challenge", "block"), other and not blocked)
        only_if |= {"unblock": blocked, "report": other}
        return only_if.get(action, True) and super().check_action(action, parameters)

    @refusable
    async def action_block(self, blocked: bool = True) -> None:
        await set_blocked(self, self._player.person.name, blocked)

    def action_unblock(self) -> None:
        self.action_block(False)

    def action_report(self) -> None:
        self.app.push_screen(ReportCard(self._player.person.name))

    def action_challenge(self) -> None:
        self.app.push_screen(challenge_card(self.host, self._player.person.name))
        if self.services.need_online().name_is_due:
            self.app.push_screen(NameCard(self.services))
