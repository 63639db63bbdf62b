"""A game that is kept, and so can be reviewed and replayed once it is over."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from dots_tui.ui.screens.game import GameScreen


class StoredGameScreen(GameScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "review", "Review"),
        Binding("p", "replay", "Replay"),
    ]

    def link(self) -> str:
        site = self.services.web_url
        return site and f"{site}/game/{self.state.record.id}"

    def action_review(self) -> None:
        from dots_tui.ui.screens.learn.review import ReviewScreen

        self.host.open(ReviewScreen(self.state.record))

    def action_replay(self) -> None:
        from dots_tui.ui.screens.learn.replay import ReplayScreen

        self.host.open(ReplayScreen(self.state.record))
