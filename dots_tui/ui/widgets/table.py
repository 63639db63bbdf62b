"""A table to pick a row from, which fits its columns to its width."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from rich.text import Text as RichText
from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.style import Style
from textual.widgets import DataTable
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import Text, printable, spans
from dots_tui.ui.widgets.rows import UP_AND_DOWN, Highlighted, Picked, rule, with_pointer


class Column(NamedTuple):
    title: str
    width: int = 0
    """The one column without a width takes what is left."""
    align: Literal["left", "right"] = "left"
    shown: range = range(1000)
    """The widths of the table at which it shows."""


class Table(DataTable[RichText], inherit_css=False):
    COMPONENT_CLASSES = DataTable.COMPONENT_CLASSES
    BINDINGS: ClassVar[list[BindingType]] = [
        *UP_AND_DOWN,
        Binding("space", "select_cursor"),
        Binding("home", "scroll_top"),
        Binding("end", "scroll_bottom"),
    ]

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cell_padding=0, cursor_foreground_priority="renderable")
        self._columns: Sequence[Column] = ()
        self._cells: Mapping[Any, Sequence[Text]] = {}
        self._keys: list[Hashable] = []
        self._filled_for = 0

    def show(self, columns: Sequence[Column], cells: Mapping[Any, Sequence[Text]]) -> None:
        """The cursor stays on its row if it can."""
        if (columns, list(cells.items())) != (self._columns, list(self._cells.items())):
            self._columns, self._cells = columns, cells
            if self.is_mounted:
                self._fill()

    def on_resize(self) -> None:
        if self.size.width != self._filled_for:
            self._fill()

    @override
    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(
            self, lambda _: self._fill()
        )  # Its cells hold colours, not names.

    def on_unmount(self) -> None:
        self.app.theme_changed_signal.unsubscribe(self)

    @property
    def _row_height(self) -> int:
        return host_of(self).abilities.tap_size.height

    def _fill(self) -> None:
        self._filled_for = width = self.size.width
        at, scrolled = self._keys[self.cursor_row] if self._keys and self.cursor_row else None, self.scroll_y
        self.clear(columns=True)
        self._keys = list(self._cells) if width else []
        if not self._keys:
            return
        shown = [index for index, column in enumerate(self._columns) if width in column.shown]
        spare = (
            width - 2 - self.styles.scrollbar_size_vertical - sum(self._columns[i].width + 1 for i in shown)
        )
        columns = [self._columns[i]._replace(width=self._columns[i].width or max(4, spare)) for i in shown]
        self.add_column("", width=2)
        for column in columns:
            self.add_column(_cell(column.title, column), width=column.width + 1)
        height, widths = self._row_height, [2, *(column.width + 1 for column in columns)]
        for cells in self._cells.values():
            row = [RichText(), *(_cell(cells[i], column) for i, column in zip(shown, columns, strict=True))]
            self.add_row(*(map(_tall, row, widths) if height > 1 else row), height=height)
        if at in self._keys:
            self.move_cursor(row=self._keys.index(at), scroll=False)
            self.call_after_refresh(self.scroll_to, y=scrolled, animate=False)

    @override
    def action_cursor_up(self) -> None:
        if not self.cursor_row:
            raise SkipAction  # The key is the screen's, and moves the focus.
        super().action_cursor_up()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("cursor_left", "cursor_right")

    def on_click(self, event: events.Click) -> None:
        """One tap picks a row; `DataTable` would want two."""
        event.prevent_default()
        if 0 <= (row := event.style.meta.get("row", -1)) < len(self._keys):
            self.move_cursor(row=row)
            self.post_message(Picked(self._keys[row]))

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        event.stop()
        if 0 <= event.cursor_row < len(self._keys):
            self.post_message(Picked(self._keys[event.cursor_row]))

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        event.stop()
        if 0 <= event.cursor_row < len(self._keys):
            self.post_message(Highlighted(self._keys[event.cursor_row]))

    @override
    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        at = self.cursor_row * self._row_height + self._row_height // 2
        at_cursor = y and self._keys and y - 1 + self.scroll_offset.y == at
        return with_pointer(line) if self.has_focus and at_cursor and not host_of(self).keyless else line


def _tall(cell: RichText, width: int) -> RichText:
    line, tone = rule(width)
    return RichText.assemble("\n", cell, "\n", (line, Style.parse(tone).rich_style))


def _cell(text: Text, column: Column) -> RichText:
    cell = RichText.assemble(
        *((printable(part), Style.parse(style).rich_style) for part, style in spans(text))
    )
    cell.truncate(column.width, overflow="ellipsis")
    cell.align(column.align, column.width)
    return cell
