"""A player's rating, best streak, record and recent games."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from dots_tui.ui.cards.name import NameCard
from dots_tui.ui.screens.learn.games import GameList
from dots_tui.ui.screens.online.waiting import challenge_card
from dots_tui.ui.widgets.buttons import ActionButton
from dots_tui.ui.widgets.words import Heading, Words


class PlayerScreen(GameList):
    heading = "Player"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "challenge", "Challenge")]

    def __init__(self, name: str) -> None:
        super().__init__()
        self._player_name = name

    async def load(self) -> None:
        self._player = await self.services.need_online().card(self._player_name)
        self.player_id, self.records = self._player.person.id, self._player.recent

    def compose_head(self) -> ComposeResult:
        player, person = self._player, self._player.person
        with HorizontalGroup(id="who"):
            yield Words(
                [
                    (person.name, "$bright bold"),
                    (" bot" if person.rating and person.rating.bot else "", "$muted"),
                ]
            )
            yield ActionButton(self, "challenge", focusable=True)
        record = f"{player.wins}-{player.losses}-{player.draws}"
        with HorizontalGroup(id="figures"):
            for label, figure, style in (
                ("Rating", str(person.rating or "none"), "$blue"),
                ("Best streak", str(player.best_streak), "$accent"),
                ("W-L-D" if self.has_class("-narrow") else "Won-lost-drawn", record, "$success"),
            ):
                yield Words([(figure, f"{style} bold"), (f"\n{label}", "$muted")], classes="centred")
        yield Heading("Recent games")
        yield Words("" if self.records else "  None yet.", classes="dim")

    def offers(self, action: str) -> bool:
        return action != "challenge" or self.player_id != self.services.account.profile.id

    def action_challenge(self) -> None:
        self.app.push_screen(challenge_card(self.host, self._player.person.name))
        if self.services.need_online().name_is_due:
            self.app.push_screen(NameCard(self.services))
