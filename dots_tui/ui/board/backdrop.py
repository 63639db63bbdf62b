"""All of a board that is not a slot: its dots, its boxes and its coordinates, a row at a time."""

from functools import lru_cache
from typing import NamedTuple

from textual.strip import Strip

from dots_tui.ui.board.geometry import TOP, Geometry, middle_of
from dots_tui.ui.board.inks import BLANK, Cell, Inks, write
from dots_tui.ui.text import Span

_TEXTURES = {"blue-box": "░", "green-box": "+", "purple-box": "/"}
"""Without colour, letters are too alike to tell at a glance."""


class Box(NamedTuple):
    ground: str = "page"
    words: str = ""
    ink: str = "page"
    texture: str = " "


def box_row(geometry: Geometry, y: int) -> int | None:
    """The row of boxes that a row of cells passes through."""
    row, inside = divmod(y - TOP, geometry.down)
    return row if inside and 0 <= row < geometry.board.rows else None


@lru_cache(maxsize=2048)
def backdrop_line(
    inks: Inks, geometry: Geometry, y: int, boxes: tuple[Box, ...], labels: tuple[tuple[int, Span, bool], ...]
) -> Strip:
    """`labels` are those of the row's vertical slots, which overhang: each with its column, and the cursor."""
    cells, columns = [BLANK] * geometry.size.width, range(2 * geometry.board.cols + 1)
    if y < TOP:
        for x in columns:
            write(cells, middle_of(geometry.square(x, 0))[0], chr(ord("a") + x), "dim")
        return inks.strip(cells)
    grid_y = 2 * ((y - TOP) // geometry.down) + bool(boxes)
    central = y == middle_of(geometry.square(0, grid_y))[1]
    if central:
        write(cells, 1, f"{grid_y + 1:2}", "dim")
    for x in () if boxes else columns[::2]:
        write(cells, geometry.square(x, 0).x, "●", "page")
    for index, box in enumerate(boxes):
        region = geometry.square(2 * index + 1, grid_y)
        cells[region.x : region.right] = _box_cells(inks, box, region.width)
        if central:
            write(cells, middle_of(region)[0], box.words, box.ink, box.ground)
    for x, (label, tone), cursor in labels if central else ():
        write(
            cells,
            geometry.square(x, 0).x,
            label,
            *(("cursor", "cursor") if cursor else (f"{tone} bold", "page")),
        )
    return inks.strip(cells)


def _box_cells(inks: Inks, box: Box, width: int) -> list[Cell]:
    if box.ground == "page":
        return [BLANK] * width
    plain: Cell = (" ", box.ink, box.ground)
    texture = box.texture if inks.colours else _TEXTURES.get(box.ground, box.texture)
    inside = [plain if texture == " " else (texture, box.ink, box.ground)] * (width - 2)
    if not inks.blocks:
        return [plain, *inside, plain]
    edge = f"{box.ground} ground"  # Half a cell off each side makes it square.
    return [("▐", edge, "page"), *inside, ("▌", edge, "page")]
