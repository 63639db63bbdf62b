"""The list of lines of a game that is still going on."""

from textual.geometry import Region

from dots_tui.rules import Game
from dots_tui.ui.screens.learn.replay import LineList
from dots_tui.ui.text import Span, player_style


class LinesSoFar(LineList):
    def follow(self, game: Game) -> None:
        """One more line sends only the last rows again, unless the list scrolls."""
        before, rows, self._game = self._game, self._rows, game
        if (game, len(game.lines)) == (before, self.shown):
            return
        self.set_reactive(LineList.shown, len(game.lines))
        if rows and game.lines[:-1] == before.lines and self._rows.start == rows.start:
            self.refresh(Region(0, len(rows) - 1, self.size.width, 1 + len(self._rows) - len(rows)))
        else:
            self.refresh()

    def _row(self, first: int) -> list[Span]:
        """The newest line is marked quietly: the cursor's colour belongs to the board."""
        *row, (name, style) = super()._row(first)
        if first + len(row) == self.shown:
            style = f"{player_style(self._game.movers[-1])} on $panel bold"
        return [*row, (name, style)]
