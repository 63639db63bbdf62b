"""The list of lines of a game that is still going on."""

from dots_tui.rules import Game
from dots_tui.ui.screens.learn.replay import LineList


class LinesSoFar(LineList):
    def follow(self, game: Game) -> None:
        if game != self._game:
            self._game = game
            self.refresh()
        self.shown = len(game.lines)
