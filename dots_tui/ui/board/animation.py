"""Brief animations, as lists of frames. A frame only tints what is already shown, so no key waits for one."""

from collections.abc import Mapping
from typing import NamedTuple

from dots_tui.rules import Game

FRAME_SECONDS = 0.08


class Frame(NamedTuple):
    flash: int | None = None
    """A slot."""
    dim: tuple[int, ...] = ()
    """Boxes that have yet to fill."""
    sparkles: Mapping[int, str] = {}
    """Boxes, and the glyph that each is covered with."""


def drawing(game: Game) -> list[Frame]:
    """The newest line flashes, and the boxes that it closed fill up."""
    boxes = game.boxes_just_closed
    first = Frame(game.lines[-1], dim=boxes)
    return [first, Frame(sparkles=dict.fromkeys(boxes, "░"))] if boxes else [first]


def victory(game: Game, winner: int) -> list[Frame]:
    """A wave of light crosses the winner's boxes."""
    board, steps = game.board, 4
    reach = board.rows + board.cols - 1
    wave = {
        box: sum(divmod(box, board.cols)) * steps // reach
        for box, owner in enumerate(game.owners)
        if owner == winner
    }
    return [
        Frame(sparkles={box: "▒░"[step - at] for box, at in wave.items() if 0 <= step - at < 2})
        for step in range(steps + 1)
    ]
