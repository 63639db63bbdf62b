"""The two players, as plates beside the board or as one row above it."""

import math
from dataclasses import dataclass

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Canvas
from dots_tui.ui.paint.digits import number_width, paint_number
from dots_tui.ui.paint.text import Text, shortened, width_of
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.tile import paint_slab

PLATE_HEIGHT = 4


@dataclass(frozen=True)
class Clock:
    face: str
    share: float
    """Of the time that the game began with."""
    low: bool


@dataclass(frozen=True)
class Player:
    side: int
    name: str
    letter: str
    boxes: int
    to_move: bool
    detail: Text = ""
    clock: Clock | None = None

    @property
    def tone(self) -> str:
        return PLAYER_TONES[self.side]


def paint_plate(canvas: Canvas, region: Region, player: Player) -> None:
    x, y, width, _ = region
    paint_slab(canvas, region, f"{player.tone}_tint" if player.to_move else "panel")
    digits = number_width(player.boxes)
    paint_number(canvas, region.right - digits - 2, y + 1, player.boxes, player.tone)
    canvas.put(x + 1, y + 1, f" {player.letter} ", "on_fill bold", f"{player.tone}_fill")
    canvas.put(x + 5, y + 1, shortened(player.name, width - digits - 8), "bright bold")
    if player.to_move:
        canvas.put(x + 2, y + 2, "›", f"{player.tone} bold")
    end = x + 5
    if player.clock:
        end = _paint_clock(canvas, end, y + 2, player.clock, player.to_move) + 1
        room = width - digits - 9
        canvas.put(x + 5, y + 3, "━" * math.ceil(room * min(1, player.clock.share)), player.tone)
    canvas.text(end, y + 2, player.detail, "muted")


def _paint_clock(canvas: Canvas, x: int, y: int, clock: Clock, running: bool) -> int:
    if running:
        return canvas.put(x, y, f" {clock.face} ", "page bold", "bad" if clock.low else "bright")
    return canvas.put(x, y, f" {clock.face} ", "bad bold" if clock.low else "text bold", "raised")


def paint_players_row(canvas: Canvas, region: Region, first: Player, second: Player) -> None:
    for player in (first, second):
        badge = f" {player.letter} {player.boxes} "
        clock_width = len(player.clock.face) + 2 if player.clock else 0
        used = len(badge) + clock_width
        name = shortened(player.name, region.width // 2 - used - 2)
        if player is first:
            badge_x, clock_x, name_x = region.x, region.x + len(badge), region.x + used + 1
        else:
            badge_x, clock_x = region.right - len(badge), region.right - used
            name_x = clock_x - 1 - width_of(name)
        canvas.put(badge_x, region.y, badge, "on_fill bold", f"{player.tone}_fill")
        canvas.put(name_x, region.y, name, "bright bold" if player.to_move else "muted")
        if player.clock:
            _paint_clock(canvas, clock_x, region.y, player.clock, player.to_move)


def paint_share(canvas: Canvas, region: Region, score: tuple[int, int], boxes: int) -> None:
    """A bar that each player fills from their own end. Whoever passes the middle has won."""
    first, second = (round(region.width * taken / boxes) for taken in score)
    canvas.put(region.x, region.y, "─" * region.width, "faint")
    canvas.put(region.x, region.y, "━" * first, "red")
    canvas.put(region.right - second, region.y, "━" * second, "blue")


def paint_final_score(column: Column, first: Player, second: Player, roomy: bool) -> None:
    canvas, half = column.canvas, column.width // 2
    if not roomy:
        return paint_players_row(canvas, column.take(1), first, second)
    region = column.take(4)
    canvas.put(region.x + half - 1, region.y + 1, "──", "dim")
    for x, player in ((region.x, first), (region.right - half, second)):
        paint_number(
            canvas, x + (half - number_width(player.boxes)) // 2, region.y, player.boxes, player.tone
        )
        canvas.text(x, region.y + 3, shortened(player.name, half - 1), player.tone, half, "center")
    return None
