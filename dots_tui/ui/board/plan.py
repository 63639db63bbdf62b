"""Where a board and its panel stand: side by side in a wide window, and one above the other in a narrow one."""

from dataclasses import dataclass
from functools import lru_cache

from textual.geometry import NULL_REGION, Region, Size

from dots_tui.rules import Board
from dots_tui.ui.board.geometry import Geometry

PANEL_WIDTH, WIDEST_PANEL, GUTTER = 28, 34, 2
ROOMY_PANEL = 56
PANEL_HEIGHT, TALLEST_PANEL = 19, 27
NARROWEST_STAGE, LEAST_SPAN = 32, 38
PHONE_WIDTH, WIDEST_SIDEWAYS_PANEL = 46, 52


@dataclass(frozen=True)
class Plan:
    beside: bool
    geometry: Geometry
    above: Region
    board: Region
    status: Region
    panel: Region
    bar: Region = NULL_REGION
    """Where the top bar stands, if not above all this."""


@lru_cache(maxsize=256)
def side_by_side(area: Size, board: Board, rows_above: int, wide: bool = False) -> Plan | None:
    """A `wide` panel, for a large window, has all of its height."""
    panel_width = min(WIDEST_PANEL, max(PANEL_WIDTH, area.width // 4))
    if wide:
        panel_width = max(ROOMY_PANEL, area.width * 2 // 5)
    room = area.width - panel_width - GUTTER - 2
    geometry = _fitting(board, Size(room, area.height - rows_above), stretch=False)
    if not geometry or area.height < PANEL_HEIGHT or room < NARROWEST_STAGE:
        return None
    width = max(geometry.size.width, min(room, LEAST_SPAN + 2))
    gutter = min(3 * GUTTER, GUTTER + (room - width) // 3)
    x = (area.width - width - gutter - panel_width) // 2
    above, place, status = _staged(Region(x, 0, width, area.height), geometry, rows_above)
    height = (
        area.height - 2
        if wide
        else min(max(place.height - 1, PANEL_HEIGHT + 1), TALLEST_PANEL, area.height - 1)
    )
    y = max(1, min(place.y + 1 + (place.height - 1 - height) // 2, area.height - height))
    panel = Region(x + width + gutter, y - 1, panel_width, height + 1)
    return Plan(True, geometry, above, place, status, panel)


@lru_cache(maxsize=256)
def sideways(window: Size, board: Board, rows_above: int, bar_rows: int) -> Plan | None:
    """For a phone on its side: the board has all the height, and everything else stands beside it."""
    geometry = Geometry.fitting(board, Size(PHONE_WIDTH, window.height), stretch=True)
    width = min(WIDEST_SIDEWAYS_PANEL, window.width - PHONE_WIDTH)
    if not geometry or width < PANEL_WIDTH:
        return None
    x, size = window.width - width, geometry.size
    place = Region((x - size.width) // 2, (window.height - size.height) // 2, *size)
    above = Region(x + 1, bar_rows, width - 2, rows_above)
    status = Region(x, above.bottom, width, 1)
    panel = Region(x + 1, status.bottom, width - 2, window.height - status.bottom)
    return Plan(True, geometry, above, place, status, panel, Region(x, 0, width, bar_rows))


@lru_cache(maxsize=256)
def stacked(area: Size, board: Board, rows_above: int, rows_below: int) -> Plan:
    """If even the smallest board does not fit, it runs under the panel."""
    stage = Region(0, 0, area.width, area.height - rows_below)
    room = Size(stage.width, stage.height - rows_above)
    geometry = _fitting(board, room, stretch=True) or Geometry.smallest(board)
    panel = Region(0, stage.bottom, area.width, rows_below)
    return Plan(False, geometry, *_staged(stage, geometry, rows_above), panel)


def least_stacked(board: Board, rows_above: int, rows_below: int) -> Size:
    width, height = Geometry.smallest(board).size
    return Size(width, height + rows_above + 1 + rows_below)


def _fitting(board: Board, room: Size, stretch: bool) -> Geometry | None:
    rows = room.height - 1
    airy = rows > 30  # A tall window can spare some rows for margins.
    return Geometry.fitting(
        board, Size(room.width, rows - 3 * airy), stretch and room.width < 2 * NARROWEST_STAGE
    )


def _staged(stage: Region, geometry: Geometry, rows_above: int) -> tuple[Region, Region, Region]:
    """What stands above the board, the board, and the status."""
    (width, height), (left, right) = geometry.size, geometry.margins
    spare = max(0, stage.height - height - rows_above - 1)
    gap_below, gap_above = int(spare >= 1 + bool(rows_above)), int(rows_above and spare >= 3)
    top = (spare - gap_below - gap_above + 1) // 2
    place = Region(
        stage.x + max(0, (stage.width - width - 1) // 2), top + rows_above + gap_above, width, height
    )
    span = min(stage.width - 2, max(width - left - right, LEAST_SPAN))
    x = max(stage.x + 1, min(place.x + (width + left - right - span) // 2, stage.right - 1 - span))
    return Region(x, top, span, rows_above), place, Region(x - 1, place.bottom + gap_below, span + 2, 1)
