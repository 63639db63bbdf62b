"""Where a board and its panel stand: side by side in a wide window, and one above the other in a narrow one."""

from dataclasses import dataclass
from functools import lru_cache

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.rules import Board
from dots_tui.ui.board.geometry import Geometry

PANEL_WIDTH, WIDEST_PANEL, GUTTER = 28, 34, 2
PANEL_HEIGHT, TALLEST_PANEL = 19, 27
NARROWEST_STAGE, LEAST_SPAN = 32, 38


@dataclass(frozen=True)
class Plan:
    geometry: Geometry
    above: Region
    board: Region
    status: Region
    panel: Region


@lru_cache(maxsize=256)
def side_by_side(area: Size, board: Board, rows_above: int) -> Plan | None:
    panel_width = min(WIDEST_PANEL, max(PANEL_WIDTH, area.width // 4))
    room = area.width - panel_width - GUTTER - 2
    geometry = _fitting(board, Size(room, area.height - rows_above), stretch=False)
    if not geometry or area.height < PANEL_HEIGHT or room < NARROWEST_STAGE:
        return None
    width = max(geometry.size.width, min(room, LEAST_SPAN + 2))
    gutter = min(3 * GUTTER, GUTTER + (room - width) // 3)
    x = (area.width - width - gutter - panel_width) // 2
    above, place, status = _staged(Region(x, 0, width, area.height), geometry, rows_above)
    height = min(max(place.height - 1, PANEL_HEIGHT + 1), TALLEST_PANEL, area.height - 1)
    y = max(1, min(place.y + 1 + (place.height - 1 - height) // 2, area.height - height))
    return Plan(geometry, above, place, status, Region(x + width + gutter, y - 1, panel_width, height + 1))


@lru_cache(maxsize=256)
def stacked(area: Size, board: Board, rows_above: int, rows_below: int) -> Plan:
    """If even the smallest board does not fit, it runs under the panel."""
    stage = Region(0, 0, area.width, area.height - rows_below)
    room = Size(stage.width, stage.height - rows_above)
    geometry = _fitting(board, room, stretch=True) or Geometry.smallest(board)
    return Plan(
        geometry, *_staged(stage, geometry, rows_above), Region(0, stage.bottom, area.width, rows_below)
    )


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


class _PlanLayout(Layout):
    name = "plan"

    @override
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, Stage)
        plan = parent.plan
        regions = (plan.above, plan.board, plan.status, plan.panel)
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, child, order)
            for order, (region, child) in enumerate(zip(regions, parent.children, strict=False))
            if region and child.display
        ]


class Stage(Widget, inherit_css=False):
    """Its four children stand where its plan says, in the plan's order."""

    plan: reactive[Plan] = reactive(None, repaint=False, init=False)  # type: ignore[arg-type]
    _LAYOUT = _PlanLayout()

    def __init__(self, plan: Plan, *children: Widget) -> None:
        super().__init__(*children)
        self.set_reactive(Stage.plan, plan)

    def watch_plan(self) -> None:
        """Textual keeps a widget's arrangement until one of its children asks for another."""
        for child in self.children[:1]:
            child.refresh(repaint=False, layout=True)

    @property
    @override
    def layout(self) -> Layout:
        return self._LAYOUT
