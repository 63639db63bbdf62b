"""A list to pick from, each row with something at its left and at its right."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from rich.segment import Segment
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.css.styles import RulesMap
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, Text, content, spans, spread
from dots_tui.ui.widgets.words import ruled

UP_AND_DOWN: list[BindingType] = [
    Binding("k", "cursor_up"),
    Binding("j", "cursor_down"),
]


@dataclass
class Picked(Message):
    """A row of a list or a table was entered or tapped."""

    key: Any


@dataclass
class Highlighted(Message):
    key: Any


@dataclass(frozen=True)
class Row(Visual):
    left: Text = ""
    right: Text = ""
    key: Hashable = None
    """A row without one cannot be picked."""
    heading: str = ""
    code: str = ""
    """Rather than be cut, it has the row to itself."""
    tall: bool = False
    """Its list sets this, on a touch screen."""

    def right_at(self, width: int) -> Text:
        """For a row that has more to show in a wider list."""
        return self.right

    @override
    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        left, right = spans(["  ", *spans(self.left)]), spans([" ", *spans(self.right_at(width)), " "])
        row = ruled(self.heading, width) if self.heading else spread(left, right, width)
        if self.code not in row.plain:
            row = spread([(f"  {self.code}", "$bright")], "", width)
        if self.tall:
            row = Content("\n").join([Content(), row, content([rule(width)])])
        return row.render_strips(width, self.get_height({}, width), style, options)

    @override
    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    @override
    def get_height(self, rules: RulesMap, width: int) -> int:
        return 3 if self.tall else 1


def rule(width: int) -> Span:
    """Under a row that is as tall as a finger needs."""
    return "▁" * width, "$panel"


def with_pointer(line: Strip) -> Strip:
    """The row that has the focus is marked by more than its colour."""
    pointer = Strip([Segment("›", Style.parse("$accent bold").rich_style)])
    ground = next(iter(line)).style
    return Strip.join([pointer.apply_style(ground) if ground else pointer, line.crop(1)])


class Rows(OptionList, inherit_css=False):
    COMPONENT_CLASSES = OptionList.COMPONENT_CLASSES
    BINDINGS: ClassVar[list[BindingType]] = [*UP_AND_DOWN, Binding("space", "select")]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row] = ()

    def show(self, rows: Sequence[Row], at: Hashable = None) -> None:
        """The highlight stays on its row if it can, unless `at` names another."""
        if rows == self.rows and at is None:
            return
        at = self.key if at is None else at
        scrolled, self.rows = self.scroll_y, rows
        if host_of(self).abilities.touch:
            rows = [replace(row, tall=row.key is not None) for row in rows]
        self.set_options(Option(row, disabled=row.key is None) for row in rows)
        self.scroll_y, pickable = scrolled, self._pickable
        self.can_focus = bool(pickable)
        self.highlighted = next(
            (index for index in pickable if rows[index].key == at), min(pickable, default=None)
        )
        self.refresh(layout=self.styles.auto_dimensions)

    @property
    def key(self) -> Hashable:
        """Of the highlighted row."""
        return None if self.highlighted is None else self.rows[self.highlighted].key

    @property
    def _pickable(self) -> list[int]:
        return [index for index, row in enumerate(self.rows) if row.key is not None]

    @override
    def action_cursor_up(self) -> None:
        self._step(-1)

    @override
    def action_cursor_down(self) -> None:
        self._step(1)

    def _step(self, step: int) -> None:
        """Past either end, the key is the screen's, and moves the focus."""
        ahead = [index for index in self._pickable[::step] if (index - (self.highlighted or 0)) * step > 0]
        if not ahead:
            self.scroll_relative(y=2 * step, animate=False)
            raise SkipAction
        self.highlighted = ahead[0]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if isinstance(row := event.option.prompt, Row):
            self.post_message(Picked(row.key))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        if isinstance(row := event.option.prompt, Row):
            self.post_message(Highlighted(row.key))

    @override
    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        if not self.has_focus or self.highlighted is None or host_of(self).keyless:
            return line
        at = self.highlighted
        if host_of(self).abilities.touch:
            at += 1 + 2 * self._pickable.index(at)
        return with_pointer(line) if y + self.scroll_offset.y == at else line
