"""A code, a link or a command. It shows whole on one row, where a tap copies it, or a button stands in its place."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from textual.binding import Binding
from textual.content import Content
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import width_of
from dots_tui.ui.widgets.buttons import FlatButton
from dots_tui.ui.widgets.words import Words

COPY = Binding("y", "copy", "Copy")
_BORDER = 2
_HALVES = " ▀▄█"
"""By which of a cell's two modules are dark."""


def hand_over(widget: Widget, text: str, for_others: bool, advice: str = "") -> None:
    """To the clipboard, or a phone's own Share if it is `for_others`. A terminal never says whether it has copied."""
    host = host_of(widget)
    if host.services.account.in_browser:
        host.hand_overs.tell(("share" if for_others else "copy", text))
    else:
        host.copy_to_clipboard(text)
        host.notify(f"Copied. {advice}".strip())


class Copyable(Words):
    """The text of a `CopyRow`."""

    def on_click(self) -> None:
        self.query_ancestor(CopyRow).copy()


class _CopyButton(FlatButton):
    @override
    def allow_focus(self) -> bool:
        return self.can_focus and bool(self.region)


class _WhatFits(Layout):
    """Deciding here, and not after a resize, leaves no frame in which the text is cut."""

    name = "what fits"

    @override
    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        assert isinstance(parent, CopyRow)
        placements, y, abilities = [], 0, host_of(parent).abilities
        for part in parent.parts(size.width):
            height = abilities.tap_size.height if isinstance(part, FlatButton | Copyable) else 1
            width = min(size.width, part.width if isinstance(part, FlatButton) else width_of(part.text) + 2)
            width = size.width if abilities.touch and isinstance(part, FlatButton) else width
            x = (size.width - width) // 2 if parent.styles.text_align == "center" else 0
            placements.append(WidgetPlacement(Region(x, y, width, height), NULL_OFFSET, NULL_SPACING, part))
            y += height
        return placements


class CopyRow(Widget, inherit_css=False):
    _LAYOUT = _WhatFits()

    @dataclass
    class Unseen(Message):
        """It was copied but is out of sight, and not every terminal can copy."""

        text: str

    def __init__(
        self,
        text: str = "",
        what: str = "",
        key: str = "",
        *,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """`what` names it on the button. Without a `key` of the screen's, the button takes the focus."""
        self.text, self._words, self._what = text, Copyable(text), what
        self._button = _CopyButton(f"Copy {what}".strip(), key)
        self._button.can_focus = not key
        super().__init__(self._words, self._button, id=id, classes=classes)

    def on_mount(self) -> None:
        if self._is_shared:
            self._button.label = Content("Share link")

    @property
    def _is_shared(self) -> bool:
        """Nobody would guess that a tap on a link opens the phone's Share, so there its button always shows."""
        return self._what == "link" and host_of(self).abilities.touch

    @property
    @override
    def layout(self) -> Layout:
        return self._LAYOUT

    def fits(self, width: int) -> bool:
        return width_of(self.text) <= width

    def parts(self, width: int) -> list[Words | FlatButton]:
        """One to a row."""
        return (
            [self._words if self.fits(width) and not self._is_shared else self._button] if self.text else []
        )

    def spelled(self, width: int) -> str:
        """What to write along the bottom of a window, when it has been copied out of sight."""
        return self.text

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._words.show(text)
            self.refresh(layout=True)

    def copy(self) -> None:
        if self.screen.is_modal and self.screen.has_class("-narrow"):
            advice = ""  # There is no room for it.
        elif self._words.region or (self.fits(self.app.size.width) and not self.screen.is_modal):
            advice = "If not, select it with Shift."
        else:
            advice = "If not, widen the window."
        hand_over(self, self.text, self.text.startswith("http"), advice)
        unseen = self._words.region.bottom in (0, self.app.size.height)  # The notice may take the last row.
        if unseen and not host_of(self).services.account.in_browser:
            self.post_message(self.Unseen(self.spelled(self.app.size.width)))

    def on_button_pressed(self, event: Button.Pressed) -> None:
        event.stop()
        self.copy()


class QrCode(Words):
    """A link as a QR code, for a phone's camera."""

    needs = Size(0, 0)
    _link = ""

    def offer(self, link: str, room: Size) -> bool:
        """It shows, and says so, if the terminal can draw it in that room."""
        host = host_of(self)
        self._encode(link if host.abilities.depth != "none" and not host.ascii_only else "")
        self.display = shows = 0 < self.needs.width <= room.width and self.needs.height <= room.height
        return shows

    def _encode(self, link: str) -> None:
        import segno  # Slow to import, and only a server needs it.

        if link == self._link:
            return
        self._link = link
        # Choosing the best of the eight masks would take most of the time.
        modules = [*segno.make_qr(link, error="l", mask=0).matrix_iter(border=_BORDER)] if link else []
        rows = [
            "".join(_HALVES[top + 2 * bottom] for top, bottom in zip_longest(upper, lower, fillvalue=0))
            for upper, lower in zip_longest(modules[::2], modules[1::2], fillvalue=())
        ]
        self.needs = Size(len(modules), len(rows))
        self.styles.width = self.needs.width
        # In some terminals a full block does not fill its cell, but a background always does.
        runs = re.split("(█+)", "\n".join(rows))
        self.show([(" " * len(run), "on #000000") if "█" in run else run for run in runs])
