"""A page whose hero is a board: a panel stands beside it in a wide window, and under it in a narrow one."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.geometry import Offset, Region, Size

from dots_tui.notation import parse_line
from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text, width_of
from dots_tui.ui.paint.theme import Theme
from dots_tui.ui.screens.page import SMALLEST, Page, TooSmall
from dots_tui.ui.widgets.board import BoardView
from dots_tui.ui.widgets.button import Button, flowed
from dots_tui.ui.widgets.card import Card
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.field import Field
from dots_tui.ui.widgets.focus import STEPS
from dots_tui.ui.widgets.geometry import LEFT, RIGHT, SMALLEST_PITCH, Geometry

PANEL_WIDTH, WIDEST_PANEL, GUTTER = 28, 34, 2
PANEL_HEIGHT, TALLEST_PANEL = 19, 27


class LineEntry(Card):
    """The bottom row, while a line is typed."""

    DIMS = False

    def __init__(self, submit: Callable[[str], object]) -> None:
        super().__init__("")
        self._typed, self._submit = Field(), submit
        self.field = self._typed

    def place(self, canvas: Canvas) -> Region:
        return Region(0, canvas.height - 1, canvas.width, 1)

    def paint(self, canvas: Canvas, region: Region) -> None:
        canvas.fill(region, "raised")
        self._typed.paint(canvas, canvas.put(1, region.y, "Line:", "gold bold"), region.y, 12)
        for button in (draw := Button("Draw", "enter", self._send), Button("", "escape", self.close)):
            x = region.right - button.width - (0 if button is draw else draw.width)
            button.paint(canvas, x, region.y, focusable=False)

    def _send(self) -> object:
        self.close()
        return self._submit(self._typed.value) if self._typed.value.strip() else None


class BoardPage(Page, inherit_css=False):
    def __init__(self) -> None:
        super().__init__()
        self.board = BoardView()
        self.panel: Region | None = None
        """None in a narrow window."""
        self._stepped = self._was_covered = False

    def compose(self) -> ComposeResult:
        yield self.board

    # What a screen overrides.

    def draw(self, slot: int) -> object:
        """The action for a slot that was entered, tapped or typed."""
        return None

    def update_board(self) -> None:
        """Runs before each paint, to bring `board` up to date."""

    def status(self) -> Text:
        """The row under the board."""
        return ""

    def buttons(self) -> list[Button]:
        return []

    def rows_above(self) -> int:
        """How many rows `paint_above` needs."""
        return 0

    def paint_above(self, canvas: Canvas, region: Region) -> None:
        pass

    def paint_panel(self, canvas: Canvas, region: Region) -> None:
        """Beside the board, above the buttons."""

    def rows_below(self, width: int) -> int:
        """How many rows `paint_below` needs."""
        return 0

    def paint_below(self, canvas: Canvas, region: Region) -> None:
        """What takes the panel's place in a narrow window, between the status and the buttons."""

    # Input.

    def action_for(self, key: str) -> Action | None:
        if self.board.read_only or self.board.game is None:
            return None
        if key in STEPS:
            return partial(self._move_cursor, *STEPS[key])
        if key == ":":
            return partial(self.show, LineEntry(self._draw_typed))
        return partial(self.draw, self.board.cursor) if key in ("enter", " ") else None

    def action_at(self, point: Offset) -> Action | None:
        slot = None if self.board.read_only else self.board.slot_near(point)
        return None if slot is None else partial(self._draw_at, slot)

    def _move_cursor(self, across: int, down: int) -> None:
        self.board.step(across, down)
        self._stepped = True

    def _draw_typed(self, typed: str) -> object:
        assert self.board.game
        return self._draw_at(parse_line(self.board.game.board, typed))

    def _draw_at(self, slot: int) -> object:
        self.board.point_at(slot)
        return self.draw(slot)

    # Layout.

    def painted(self, theme: Theme) -> Canvas:
        """Most keys only move the cursor, and then all but the board can stay as it was painted."""
        covered = bool(self.card or self.notice or self.trouble)
        only_board = self._stepped and not (covered or self._was_covered)
        self._stepped, self._was_covered = False, covered
        geometry = self.board.geometry
        if not (
            only_board and geometry and (self.canvas.theme, self.canvas.region.size) == (theme, self.app.size)
        ):
            return super().painted(theme)
        self.canvas = self.canvas.copy()
        self.board.paint(self.canvas, geometry, *self.board.place.offset)
        return self.canvas

    def paint(self, canvas: Canvas, area: Region) -> None:
        self.update_board()
        if self.board.game is None:
            return
        panel_width = min(WIDEST_PANEL, max(PANEL_WIDTH, area.width // 4))
        room = Size(area.width - panel_width - GUTTER - 2, area.height)
        beside = self._fit(room) if area.height >= PANEL_HEIGHT and room.width >= SMALLEST[0] else None
        self.panel = None
        if beside:
            self._paint_wide(canvas, area, panel_width, room.width)
        else:
            self._paint_narrow(canvas, area)

    def _fit(self, room: Size) -> Geometry | None:
        assert self.board.game
        rows = room.height - self.rows_above() - 1
        airy = rows > 30  # A tall window can spare some rows for margins.
        return Geometry.fitting(self.board.game.board, Size(room.width, rows - 3 * airy))

    def _paint_wide(self, canvas: Canvas, area: Region, panel_width: int, room: int) -> None:
        self.panel = area  # Screens ask whether there is a panel before they say how many rows they need.
        geometry = self._fit(Size(room, area.height))
        assert geometry
        width = max(geometry.size.width, min(room, 40))
        gutter = min(3 * GUTTER, GUTTER + (room - width) // 3)
        x = (area.width - width - gutter - panel_width) // 2
        dots = self._paint_board(canvas, Region(x, area.y, width, area.height), geometry)
        height = min(max(dots.height, PANEL_HEIGHT + 1), TALLEST_PANEL, area.height - 1)
        y = max(area.y + 1, min(dots.y + (dots.height - height) // 2, area.bottom - height))
        self.panel = Region(x + width + gutter, y, panel_width, height)
        if self.card and self.card.ASIDE:
            return
        buttons, measure = self.buttons(), Column(Canvas(0, 0, canvas.theme), 0, 0, panel_width)
        measure.button_grid(buttons)
        self.paint_panel(canvas, Region(self.panel.x, y, panel_width, height - measure.y - bool(buttons)))
        Column(canvas, self.panel.x, y + height - measure.y, panel_width, False).button_grid(buttons)

    def _paint_narrow(self, canvas: Canvas, area: Region) -> None:
        assert self.board.game
        buttons, below = self.buttons(), self.rows_below(area.width - 2)
        rows = below + len(flowed(buttons, area.width))
        geometry = self._fit(Size(area.width, area.height - rows))
        if geometry is None:
            least = Geometry(self.board.game.board, SMALLEST_PITCH).size
            raise TooSmall(max(least.width, SMALLEST[0]), least.height + self.rows_above() + rows + 2)
        if self.card and self.card.ASIDE:
            rows = self.place_card(canvas, self.card).height
            geometry = self._fit(Size(area.width, area.height - rows)) or Geometry(
                geometry.board, SMALLEST_PITCH
            )
            self._paint_board(canvas, Region(0, area.y, area.width, area.height - rows), geometry)
            return
        self._paint_board(canvas, Region(0, area.y, area.width, area.height - rows), geometry)
        self.paint_below(canvas, Region(1, area.bottom - rows, area.width - 2, below))
        Column(canvas, 0, area.bottom - rows + below, area.width, False).buttons(buttons, "center")

    def _paint_board(self, canvas: Canvas, area: Region, geometry: Geometry) -> Region:
        """The board, with what stands above it and the status. Returns the region that its dots span."""
        (width, height), above = geometry.size, self.rows_above()
        spare = max(0, area.height - height - above - 1)
        gap_below, gap_above = int(spare >= 1 + bool(above)), int(above and spare >= 3)
        top = area.y + (spare - gap_below - gap_above + 1) // 2
        x, y = area.x + max(0, (area.width - width - 1) // 2), top + above + gap_above
        self.board.paint(canvas, geometry, x, y)
        dots = Region(x + LEFT, y + 1, width - LEFT - RIGHT, height - 1)
        span = min(area.width - 2, max(dots.width, 38))
        left = max(area.x + 1, min(dots.x + (dots.width - span) // 2, area.right - 1 - span))
        self.paint_above(canvas, Region(left, top, span, above))
        status = self.status()
        left = max(0, min(dots.x + (dots.width - width_of(status)) // 2, canvas.width - width_of(status)))
        canvas.text(left, dots.bottom + gap_below, status)
        return dots

    def place_card(self, canvas: Canvas, card: Card) -> Region:
        if not card.ASIDE or self.board.game is None:
            return card.place(canvas)
        if self.panel:
            height = card.height(canvas, self.panel.width + 2, canvas.height - 1)
            y = max(1, self.panel.y + (self.panel.height - height) // 2)
            return Region(self.panel.x - 1, y, self.panel.width + 2, height)
        width = min(canvas.width, card.WIDTH)
        least = Geometry(self.board.game.board, SMALLEST_PITCH).size.height + self.rows_above() + 2
        height = card.height(canvas, width, canvas.height - least)
        return Region((canvas.width - width) // 2, canvas.height - height, width, height)
