"""Board geometry and an immutable game. No I/O and no dependencies."""

from dots_tui.rules.board import MAX_SIDE, Board
from dots_tui.rules.game import Game, other
from dots_tui.rules.start import MAX_SEATS, Start

__all__ = ["MAX_SEATS", "MAX_SIDE", "Board", "Game", "Start", "other"]
