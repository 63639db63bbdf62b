"""A grid of cells that a screen paints afresh after every change, and the places on it that can be tapped."""

import copy
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from dots_tui.ui.paint.text import Text, cells, spans, width_of
from dots_tui.ui.paint.theme import ASCII, Theme

Action = Callable[[], object]
"""May be a coroutine function, and may raise `Refused`."""
Align = Literal["left", "center", "right"]

_DIMMED = {"red_fill": "red_tint", "blue_fill": "blue_tint"} | dict.fromkeys(
    ("panel", "red_tint", "blue_tint", "violet_tint", "teal_tint", "gold_tint"), "page"
)


class Target(NamedTuple):
    region: Region
    action: Action
    focus_id: str | None
    """None if the arrow keys pass it by."""
    tappable: bool


class Canvas:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.width, self.height, self.theme = width, height, theme
        self.region = Region(0, 0, width, height)
        self.glyphs = [[" "] * width for _ in range(height)]
        self.inks = [["text"] * width for _ in range(height)]
        self.grounds = [["page"] * width for _ in range(height)]
        self.open_rows = range(height)
        """Painting elsewhere does nothing. A page narrows this while it paints what scrolls."""
        self.targets: list[Target] = []
        self.keys: dict[str, Action] = {}
        self.focus_id: str | None = None

    def copy(self) -> "Canvas":
        twin = copy.copy(self)
        twin.glyphs, twin.inks, twin.grounds = (
            [row.copy() for row in rows] for rows in (self.glyphs, self.inks, self.grounds)
        )
        return twin

    def put(self, x: int, y: int, characters: str, ink: str = "text", ground: str | None = None) -> int:
        """Paints one run, on the ground that is there unless one is given. Returns the column after it."""
        if self.theme.ascii:
            characters = characters.translate(ASCII)
        run = cells(characters)
        start, end = max(0, x), min(self.width, x + len(run))
        if y in self.open_rows and start < end:
            glyphs = self.glyphs[y]
            # Half of a wide character cannot be shown.
            if not glyphs[start]:
                glyphs[start - 1] = " "
            if end < self.width and not glyphs[end]:
                glyphs[end] = " "
            glyphs[start:end] = run[start - x : end - x]
            glyphs[start] = glyphs[start] or " "
            if end - x < len(run) and not run[end - x]:
                glyphs[end - 1] = " "
            self.inks[y][start:end] = [ink] * (end - start)
            if ground:
                self.grounds[y][start:end] = [ground] * (end - start)
        return x + len(run)

    def text(
        self, x: int, y: int, text: Text, ink: str = "text", width: int = 0, align: Align = "left"
    ) -> int:
        """One row of text, aligned within `width` cells from `x`. Returns the column after it."""
        if align != "left":
            x += (width - width_of(text)) // (2 if align == "center" else 1)
        for characters, span_ink in spans(text, ink):
            x = self.put(x, y, characters, span_ink)
        return x

    def fill(self, region: Region, ground: str, glyph: str = " ", ink: str = "text") -> None:
        for y in region.line_range:
            self.put(region.x, y, glyph * region.width, ink, ground)

    def paste(self, picture: "Canvas", x: int, y: int) -> None:
        """Copies a canvas that fits across this one, and holds no wide characters."""
        end = x + picture.width
        for row in range(picture.height):
            if y + row in self.open_rows and 0 <= x <= end <= self.width:
                self.glyphs[y + row][x:end] = picture.glyphs[row]
                self.inks[y + row][x:end] = picture.inks[row]
                self.grounds[y + row][x:end] = picture.grounds[row]

    def dim(self, rows: range) -> None:
        for y in rows:
            self.inks[y] = [_DIMMED.get(ink, "faint" if self.theme.shaded else "dim") for ink in self.inks[y]]
            self.grounds[y] = [_DIMMED.get(ground, "page") for ground in self.grounds[y]]

    def target(self, region: Region, action: Action, focus_id: str | None = None) -> bool:
        """Makes a region do something when tapped. Returns whether it has the focus."""
        self.targets.append(Target(region, action, focus_id, region.y in self.open_rows))
        return focus_id is not None and focus_id == self.focus_id

    def begin_layer(self, focus_id: str | None) -> None:
        """What has been painted so far can no longer be tapped or pressed."""
        self.targets, self.keys, self.focus_id = [], {}, focus_id

    def strips(self, crop: Region) -> list[Strip]:
        """Part of the picture, as Textual takes it."""
        return [
            Strip(self._segments(y, crop.x, crop.right)).adjust_cell_length(crop.width)
            for y in crop.line_range
        ]

    def _segments(self, y: int, start: int, end: int) -> Iterator[Segment]:
        if y < self.height:
            for (ink, ground), run in groupby(
                zip(self.inks[y][start:end], self.grounds[y][start:end], strict=True)
            ):
                stop = start + len(list(run))
                yield Segment("".join(self.glyphs[y][start:stop]), self.theme.style(ink, ground))
                start = stop

    def _row(self, y: int) -> tuple[list[str], list[str], list[str]]:
        return self.glyphs[y], self.inks[y], self.grounds[y]

    def changes_since(self, old: "Canvas | None") -> str:
        """What to send a terminal that shows `old`: only the cells that differ, with each style named once."""
        if old and (old.region, old.theme) != (self.region, self.theme):
            old = None
        by_style: dict[tuple[str, str], list[str]] = {}
        for y in range(self.height):
            if old and old._row(y) == self._row(y):
                continue
            before = list(zip(*old._row(y), strict=True)) if old else None
            style, run = None, []
            for x, cell in enumerate(zip(*self._row(y), strict=True)):
                if before and before[x] == cell:
                    style = None
                    continue
                if cell[1:] != style:
                    style = cell[1:]
                    run = by_style.setdefault(style, [])
                    run.append(f"\x1b[{y + 1};{x + 1}H")
                run.append(cell[0])
        return "".join(self.theme.style(*style).render("".join(run)) for style, run in by_style.items())
