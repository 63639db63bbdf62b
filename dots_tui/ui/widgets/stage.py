"""A board with a row above it, a status under it, and a panel: beside it, or under it in a narrow window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.geometry import NULL_OFFSET, NULL_SPACING, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.reactive import var
from textual.widget import Widget
from typing_extensions import override

from dots_tui.errors import Refused
from dots_tui.notation import parse_line
from dots_tui.ui.board.plan import Plan, least_stacked, side_by_side, sideways, stacked
from dots_tui.ui.board.view import BoardView, Position
from dots_tui.ui.cards.line_entry import LineEntry
from dots_tui.ui.screens.page import SMALLEST, Page
from dots_tui.ui.surface import TALL
from dots_tui.ui.widgets.buttons import ButtonRow, FlatButton
from dots_tui.ui.widgets.words import Words

_PHONE_BOARD_ROWS, _STEADY_ROWS, _PLATE_ROWS = 26, 11, 9


class _PlanLayout(Layout):
    name = "plan"

    @override
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, Stage)
        plan = parent.plan
        above = parent.plates if plan.above.height == _PLATE_ROWS else parent.above
        places = zip((*children[:3], above), (plan.board, plan.status, plan.panel, plan.above), strict=True)
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, child, order)
            for order, (child, region) in enumerate(places)
            if child and region
        ]


class Stage(Widget, inherit_css=False):
    """It fills its page, gives it the class `-beside`, and posts `BoardView.Chosen` for a line, typed or not.

    Under the board, the panel shows only its buttons and what has the class `below`.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("colon", "type_line")]
    _LAYOUT = _PlanLayout()

    position: var[Position] = var(None, init=False)  # type: ignore[arg-type]
    rows_below = var(0, init=False)
    """What the panel needs under the board, apart from its buttons."""
    covered_rows: var[int | None] = var(None, init=False)
    """The height of a card that takes the panel's place there."""
    plan: var[Plan] = var(None, init=False)  # type: ignore[arg-type]
    """Watch it for whatever depends on the room that there is."""

    def __init__(
        self,
        page: Page,
        position: Position,
        *panel: Widget,
        buttons: Sequence[FlatButton] = (),
        above: Widget | None = None,
        plates: Widget | None = None,
        status: Words | None = None,
        rows_below: int = 0,
        steady: bool = False,
        wide: bool = False,
    ) -> None:
        """`above` may have the class `unless-beside`. `steady` keeps the buttons a row even while none shows.

        With `wide`, the panel takes more of a large window. `plates` take the place of `above` in a tall one.
        """
        super().__init__()
        self.page, self.above, self.plates, self._steady = page, above, plates, steady
        self._wide = wide
        self._panel, self._buttons = panel, ButtonRow(*buttons, id="buttons")
        self.status = status or Words(id="status")
        self.set_reactive(Stage.position, position)
        self.set_reactive(Stage.rows_below, rows_below)
        self.set_reactive(Stage.plan, self._plan())
        self.board = BoardView(position, self.plan.geometry)
        page.set_class(self.beside, "-beside", update=False)
        page.set_reactive(Page.bar, self.plan.bar)

    @override
    def compose(self) -> ComposeResult:
        yield from (self.board, self.status, Vertical(*self._panel, self._buttons, id="panel"))
        yield from filter(None, (self.above, self.plates))

    @property
    @override
    def layout(self) -> Layout:
        return self._LAYOUT

    @property
    def beside(self) -> bool:
        return self.plan.beside

    @property
    def upright(self) -> bool:
        """Whether there is room under the board for a few rows of words, as on a phone that is held upright."""
        return not self.beside and self.page.window.height >= TALL

    @property
    def spare_rows(self) -> int:
        """What the smallest board would leave for a panel under it."""
        return self.page.window.height - self.page.tap_rows - self._least(0).height

    def observe(self, watcher: Callable[[], None], *names: str) -> None:
        """As its page's, for a watcher that also depends on the room that there is."""
        self.page.watch(self, "plan", watcher, init=False)
        self.page.observe(watcher, *names)

    def on_mount(self) -> None:
        self.watch(self.page, "window", self._fit)
        self.page.bindings_updated_signal.subscribe(self, lambda _: self._fit(), immediate=True)

    def _fit(self) -> None:
        self.page.set_class(self._plan().beside, "-beside")  # First, as it decides which buttons show.
        plan, least = self._plan(), self._least(self._rows_of_panel) + Size(0, self.page.tap_rows)
        self.page.needs = SMALLEST if plan.beside else Size(*map(max, least, SMALLEST))
        self.plan, self.page.bar = plan, plan.bar
        self._show_position()

    def watch_position(self, before: Position, position: Position) -> None:
        if position.game.board == before.game.board:
            self._show_position()
        else:
            self._fit()

    watch_rows_below = watch_covered_rows = _fit

    def watch_plan(self) -> None:
        """Textual keeps a widget's arrangement until one of its children asks for another."""
        self.board.refresh(repaint=False, layout=True)

    def action_type_line(self) -> None:
        if self.board.position.playable:
            self.app.push_screen(LineEntry(self._choose_typed))

    def _choose_typed(self, typed: str) -> None:
        try:
            self.board.choose(parse_line(self.position.game.board, typed))
        except Refused as refusal:
            self.page.refuse(refusal)

    def _show_position(self) -> None:
        position = replace(self.position, playable=False) if self.page.cramped else self.position
        self.board.show(position, self.plan.geometry, animate=self.page.host.animated)

    @property
    def _rows_of_panel(self) -> int:
        page = self.page
        return self.rows_below + max(self._steady * page.tap_rows, self._buttons.height_at(page.window.width))

    def _least(self, rows_of_panel: int) -> Size:
        return least_stacked(self.position.game.board, self.above is not None, rows_of_panel)

    def _plan(self) -> Plan:
        page, board, above = self.page, self.position.game.board, self.above
        area, stays = (
            page.window - (0, page.tap_rows),
            above is not None and not above.has_class("unless-beside"),
        )
        if page.touch and page.window.height < TALL:
            beside = sideways(page.window, board, stays, page.tap_rows)
        else:
            beside = side_by_side(area, board, stays, self._wide and page.has_class("-large"))
        if beside:
            return beside
        rows = self._rows_of_panel if self.covered_rows is None else self.covered_rows
        if page.touch:  # So that the board stays under the finger while buttons come and go.
            rows = max(rows, min(_STEADY_ROWS, area.height - _PHONE_BOARD_ROWS))
        usual = stacked(area, board, above is not None, rows)
        if not self.plates:
            return usual
        plated = stacked(area, board, _PLATE_ROWS, rows)
        room_for_plates = plated.geometry == usual.geometry and plated.status.bottom <= plated.panel.y
        return plated if room_for_plates else usual
