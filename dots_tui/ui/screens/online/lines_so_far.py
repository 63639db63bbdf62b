"""The list of lines of a game that is still going on."""

from dots_tui.rules import Game
from dots_tui.ui.screens.learn.replay import LineList
from dots_tui.ui.text import Span, player_style


class LinesSoFar(LineList):
    def follow(self, game: Game) -> None:
        if game != self._game:
            self._game = game
            self.refresh()
        self.shown = len(game.lines)

    def _row(self, first: int) -> list[Span]:
        """The newest line is marked quietly: the cursor's colour belongs to the board."""
        *row, (name, style) = super()._row(first)
        if first + len(row) == self.shown:
            style = f"{player_style(self._game.movers[-1])} on $panel bold"
        return [*row, (name, style)]
