"""Where a command line or a link asks the app to open."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from dots_tui.notation.records import GameFile
from dots_tui.rules import Board, Game, Start


@dataclass(frozen=True)
class Destination:
    screen: Literal[
        "home", "streak", "classic", "puzzle", "room", "watch", "replay", "tournament", "board", "path",
        "studies", "study",
    ] = "home"  # fmt: skip
    board: Board | Start | None = None
    opponent: str | None = None
    room: str | None = None
    game_id: int | None = None
    study_id: int | None = None
    tournament: str | None = None
    terms: str = ""
    """For a room that nobody waits in yet."""
    game: Game | None = None
    """For the analysis board."""
    follow: Callable[[Any], Awaitable[None]] | None = None
    """For a browser's path: given the app, it opens the page."""
    seats: tuple[str, ...] = ()
    """For Classic with friends."""
    file: GameFile | None = None
    """The one that `game` was read from."""
