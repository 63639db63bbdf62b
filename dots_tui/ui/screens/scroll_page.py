"""A page that is one centred column: a fixed head and foot, and a body between them that scrolls."""

from functools import partial

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.screens.page import Page
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.focus import STEPS, focus_after, focused

ROOMY_HEIGHT = 22


class ScrollPage(Page, inherit_css=False):
    COLUMN_WIDTH = 64
    CENTRED = False
    """Whether a short body stands in the middle of the window."""

    def __init__(self) -> None:
        super().__init__()
        self.scrolled = 0
        self.view = Region()
        """Where the body shows."""
        self._furthest = 0

    def paint_head(self, column: Column) -> None:
        """Its buttons take keys and taps, but not the focus; so do those of the foot."""

    def paint_body(self, column: Column) -> None:
        raise NotImplementedError

    def paint_foot(self, column: Column) -> None:
        pass

    def paint(self, canvas: Canvas, area: Region) -> None:
        width = min(self.COLUMN_WIDTH, area.width - 2)
        x, margin = (area.width - width) // 2, int(canvas.height >= ROOMY_HEIGHT)
        head = Column(canvas, x, area.y + 1, width, focusable=False)
        self.paint_head(head)
        foot = Column(Canvas(0, 0, canvas.theme), x, 0, width)
        self.paint_foot(foot)
        foot_y = area.bottom - foot.y - (margin if foot.y else 0)
        self.view = Region(x, head.y, width, max(1, foot_y - 1 - head.y))
        canvas.open_rows = self.view.line_range
        body = Column(canvas, x, head.y - self.scrolled, width)
        if self.CENTRED:
            self.paint_body(measure := Column(Canvas(0, 0, canvas.theme), x, 0, width))
            body.gap(max(0, self.view.height - measure.y) // 2)
        self.paint_body(body)
        canvas.open_rows = range(canvas.height)
        self._furthest = max(0, body.y + self.scrolled - self.view.bottom)
        if self.scrolled > self._furthest:  # The window grew, or the body shrank.
            self.scrolled = self._furthest
            self.call_later(self.dots.redraw)
        if self._furthest:
            self._paint_pager(canvas)
        self.paint_foot(Column(canvas, x, foot_y, width, focusable=False))

    def _paint_pager(self, canvas: Canvas) -> None:
        x, rows = self.view.right, self.view.height - 1
        for label, step, enabled in (
            ("↓ More", rows, self.scrolled < self._furthest),
            ("↑ Up", -rows, self.scrolled > 0),
        ):
            button = Button(label, "", partial(self._turn, step), enabled=enabled)
            x -= button.width
            button.paint(canvas, x, self.view.bottom, ground="page", focusable=False)

    def action_for(self, key: str) -> Action | None:
        rows = self.view.height - 1
        turns = {"pagedown": rows, "pageup": -rows, "end": self._furthest, "home": -self._furthest}
        if step := (turns | {"wheeldown": 3, "wheelup": -3}).get(key):
            return partial(self._turn, step)
        return partial(self._step, key) if key in (*STEPS, "tab", "shift+tab") else None

    def _turn(self, rows: int) -> None:
        self.scrolled = max(0, min(self._furthest, self.scrolled + rows))
        self.focus_id = None

    def _step(self, key: str) -> None:
        before, down = self.focus_id, STEPS.get(key, (0, 0))[1]
        self.focus_id = self.canvas.focus_id = focus_after(self.canvas, key)
        target = focused(self.canvas)
        if target and self.focus_id != before:
            down = min(0, target.region.y - 1 - self.view.y) + max(0, target.region.bottom - self.view.bottom)
        self.scrolled = max(0, min(self._furthest, self.scrolled + down))
