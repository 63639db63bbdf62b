"""Buttons: a row high, with the key that does the same; on a touch screen, as large as a finger needs."""

from functools import cache
from typing import Any, ClassVar

from textual.actions import parse
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Button
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.surface import Surface
from dots_tui.ui.text import Text, content, spans, spread, width_of
from dots_tui.ui.widgets.kept_lines import Steady


class FlatButton(Button, Steady, inherit_css=False):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "press")]
    chosen = reactive(False, toggle_class="-chosen", init=False)

    def __init__(self, label: str, key: str = "", chosen: bool = False, classes: str | None = None) -> None:
        super().__init__(content(label), classes=classes)
        self.key = key
        self.active_effect_duration = 0
        self.set_reactive(FlatButton.chosen, chosen)
        self.set_class(chosen, "-chosen", update=False)

    @property
    def caption(self) -> tuple[str, str]:
        """Its key and its words. One that has no words, such as an arrow, shows its key to everyone."""
        key = "" if host_of(self).keyless and str(self.label) else self.key
        return key, f"{key} {self.label}".strip().removeprefix(key)

    @property
    def width(self) -> int:
        """Options may be narrow: a row of digits is better than two."""
        least = 0 if self.has_class("-option") else host_of(self).abilities.tap_size.width
        return max(width_of(self.caption) + 2, least)

    @override
    def get_content_width(self, container: Size, viewport: Size) -> int:
        return self.width

    @override
    def render(self) -> Content:
        abilities, ends = host_of(self).abilities, "  "
        focused = self.has_focus and not host_of(self).keyless
        lit = focused or self.chosen or self.disabled
        # Where the ground cannot show that it is a button, or that it is chosen, its ends do.
        if self.chosen and (focused or abilities.depth == "none"):
            ends = "• "
        elif focused and self.has_class("-option"):
            ends = "›‹"
        elif not (abilities.shades or lit or self.has_class("-bare")):
            ends = "[]"
        key, words = self.caption
        inside: Text = [(key, "" if lit else "$accent bold"), words]
        padding = max(0, self.size.width - width_of(inside) - 2)
        before = padding // 2 * (abilities.touch or self.has_class("-centred"))
        row = content([ends[0], " " * before, *inside, " " * (padding - before), ends[1]])
        return self.under_rim(row) if abilities.touch else row

    def under_rim(self, *rows: Content) -> Content:
        """A sliver of the ground along its top keeps it apart from a button just above."""
        rim = ("▔" * self.size.width, f"{self.background_colors[0].hex} not underline")
        return Content("\n").join([content([rim]), *rows])


class ActionButton(FlatButton):
    """It stands for one of a screen's bindings, whose key and description it shows.

    As in Textual's footer, `check_action` hides or disables it, and `refresh_bindings` brings it up to date.
    """

    def __init__(
        self,
        surface: Surface[Any],
        action: str,
        *,
        of: Widget | None = None,
        narrow: str | None = None,
        focusable: bool = False,
        classes: str | None = None,
    ) -> None:
        """`of` is the widget that has the binding, if the screen has not. `narrow` is its label in a narrow window."""
        self.owner = of or surface
        self.binding = _binding(type(self.owner), action)
        key = self.binding.key.partition(",")[0]
        super().__init__("", self.binding.key_display or key, surface.is_chosen(action), classes)
        self._surface, self._narrow, self.can_focus = surface, narrow, focusable
        self._followed: object = None
        self._follow_owner()

    def on_mount(self) -> None:
        self._surface.bindings_updated_signal.subscribe(self, self._follow_owner, immediate=True)
        self._follow_owner()  # It has not heard what changed since it was made.

    def _follow_owner(self, _: object = None) -> None:
        surface, action = self._surface, self.binding.action
        _, name, parameters = parse(action)
        state = (
            self.owner.check_action(name, parameters),
            surface.is_chosen(action),
            surface.narrow,
            surface.keyless,
        )
        if state == self._followed:
            return
        allowed, self.chosen, narrow, keyless = self._followed = state
        self.styles.display = "none" if allowed is False else None  # Else it is the stylesheet's to say.
        self.disabled = allowed is None
        label = self._narrow if self._narrow is not None and narrow else self.binding.description
        if keyless and not label:
            label = self.binding.description
        if label != str(self.label):
            self.label = Content(label)
            self.refresh(layout=True)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        await self.owner.run_action(self.binding.action)


class Tile(ActionButton):
    """A big button with a few words of explanation: a tile where there is room, and a row or two where there is not."""

    status: reactive[Text] = reactive("")
    """Shown above the explanation, or in its place."""
    blurb = reactive("")

    def __init__(self, owner: Surface[Any], action: str, style: str, blurb: str, brief: str = "") -> None:
        super().__init__(owner, action, focusable=True)
        self._style, self._brief = f"{style} bold", brief
        self.set_reactive(Tile.blurb, blurb)

    @override
    def render(self) -> Content:
        width, height = self.size
        if height == 1:
            return super().render()
        key = (f" {self.key} ", "$on-cursor on $cursor bold" if self.has_focus else "$accent on $panel bold")
        title = (str(self.label), self._style)
        status = spans(self.status, "$accent")
        if host_of(self).keyless:
            key = ("", "")
        if height <= 3 and host_of(self).abilities.touch:
            first, second = spread([" ", title], [key], width), status if width_of(status) else self._brief
            return Content("\n").join([first, spread([" ", *spans(second)], "", width)])
        if height == 2:
            second = status if width_of(status) else self._brief
            return Content("\n").join(
                [content([key, " ", title]), spread(["    ", *spans(second)], "", width)]
            )
        rows = [spread([title], [key], width), spread(status, "", width), content(self.blurb)]
        return Content("\n").join(rows)


@cache
def _binding(screen: type[Widget], action: str) -> Binding:
    return next(
        binding
        for base in screen.__mro__
        for binding in vars(base).get("BINDINGS", ())
        if isinstance(binding, Binding) and binding.action == action
    )


class _Flow(Layout):
    """Buttons one cell apart, in as many rows as they need: aligned like text, or for a finger, filling each row."""

    name = "flow"

    @override
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, ButtonRow)
        placements, abilities = [], host_of(parent).abilities
        height = abilities.tap_size.height
        for index, row in enumerate(parent.rows(size.width)):
            widths = [button.width for button in row]
            while abilities.touch and sum(widths) + len(row) <= size.width:
                widths[widths.index(min(widths))] += 1
            spare = max(0, size.width + 1 - sum(widths) - len(row))
            x = {"center": spare // 2, "right": spare}.get(parent.styles.text_align, 0)
            for button, width in zip(row, widths, strict=True):
                place = Region(x, index * (height + parent.gap), width, height)
                placements.append(WidgetPlacement(place, NULL_OFFSET, NULL_SPACING, button))
                x += width + 1
        return placements


class ButtonRow(Steady):
    """Its buttons flow like words, unless a stylesheet gives it another layout."""

    _FLOW = _Flow()

    def __init__(self, *buttons: FlatButton, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(*buttons, id=id, classes=classes)
        self.buttons = buttons

    @property
    @override
    def layout(self) -> Layout:
        return self.styles.layout or self._FLOW

    @property
    @override
    def is_container(self) -> bool:
        """Even without buttons, or Textual would show its name."""
        return True

    @property
    def gap(self) -> int:
        """Blank rows between its rows."""
        return self.styles.grid_gutter_horizontal * host_of(self).abilities.touch

    def height_at(self, width: int) -> int:
        pitch = host_of(self).abilities.tap_size.height + self.gap
        return max(0, len(self.rows(width)) * pitch - self.gap)

    def rows(self, width: int) -> list[list[FlatButton]]:
        """Rows that are to be filled are made as equal as they can be."""
        rows = self._wrapped(width)
        while host_of(self).abilities.touch and 1 < len(rows) == len(self._wrapped(width - 1)) and width:
            rows = self._wrapped(width := width - 1)
        return rows

    def _wrapped(self, width: int) -> list[list[FlatButton]]:
        rows: list[list[FlatButton]] = []
        for button in (button for button in self.buttons if button.display):
            if not rows or sum(each.width + 1 for each in rows[-1]) + button.width > width:
                rows.append([])
            rows[-1].append(button)
        return rows
