"""A player's rating, best streak, record and recent games."""

from functools import partial

from textual.geometry import Region

from dots_tui.play.online.records import PlayerCard
from dots_tui.ui.learn.games import game_row
from dots_tui.ui.online.waiting import ask_challenge
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.tile import paint_slab


class PlayerScreen(ScrollPage, inherit_css=False):
    heading = "Player"
    _player: PlayerCard

    def __init__(self, name: str) -> None:
        super().__init__()
        self._player_name = name

    async def load(self) -> None:
        self._player = await self.services.need_online().card(self._player_name)

    def paint_body(self, column: Column) -> None:
        player, person = self._player, self._player.person
        if person.id != self.services.account.profile.id:
            button = Button("Challenge", "c", partial(ask_challenge, self, person.name))
            button.paint(column.canvas, column.x + column.width - button.width, column.y)
        column.text(
            [(person.name, "bright bold"), (" bot" if person.rating and person.rating.bot else "", "muted")]
        )
        figures = {
            "Rating": (str(person.rating or "none"), "blue bold"),
            "Best streak": (str(player.best_streak), "gold bold"),
            "Won-lost-drawn" if column.width > 50 else "W-L-D": (
                f"{player.wins}-{player.losses}-{player.draws}",
                "good bold",
            ),
        }
        region, width = column.take(5), (column.width - 2) // 3
        for index, (label, figure) in enumerate(figures.items()):
            x = region.x + index * (width + 1)
            paint_slab(column.canvas, Region(x, region.y, width, 4), "panel")
            column.canvas.text(x, region.y + 1, [figure], width=width, align="center")
            column.canvas.text(x, region.y + 2, label, "muted", width, "center")
        column.heading("Recent games")
        for record in player.recent:
            game_row(column, record, person.id, self.dots.open_page)
        if not player.recent:
            column.text("  None yet.", "dim")
