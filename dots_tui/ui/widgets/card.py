"""A modal card: while it is open, nothing behind it takes a key or a tap."""

from collections.abc import Awaitable, Callable, Sequence

from textual.geometry import Region

from dots_tui.ui.paint.canvas import Action, Canvas
from dots_tui.ui.paint.text import Text, shortened
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.column import Column
from dots_tui.ui.widgets.field import Field


def paint_frame(canvas: Canvas, region: Region, tone: str) -> None:
    x, y, width, height = region
    canvas.put(x, y, f"╭{'─' * (width - 2)}╮", tone)
    for row in range(y + 1, y + height - 1):
        canvas.put(x, row, "│", tone)
        canvas.put(x + width - 1, row, "│", tone)
    canvas.put(x, y + height - 1, f"╰{'─' * (width - 2)}╯", tone)


class Card:
    WIDTH = 44
    ASIDE = False
    """Whether it keeps clear of the board."""
    DIMS = True
    """Whether the page behind it fades."""

    def __init__(
        self, title: str, text: Text = "", buttons: Sequence[Button] = (), tone: str = "gold"
    ) -> None:
        self.title, self.text, self.tone = title, text, tone
        self._buttons = buttons
        self.focus_id: str | None = None
        self.field: Field | None = None
        self.error = ""
        self.closed = False
        self.roomy = True
        """Whether there is room for blank rows."""

    def close(self) -> None:
        self.closed = True

    def cancel(self) -> object:
        """Esc, or a tap on the corner."""
        self.close()
        return None

    def type(self, key: str) -> bool:
        """Returns whether the field took the key. Left and right belong to a choice while one has the focus."""
        choosing = all(button.focus_id != self.focus_id for button in self.buttons()) and self.buttons()
        if self.field is None or (choosing and key in ("left", "right")) or not self.field.press(key):
            return False
        self.error = ""
        return True

    def buttons(self) -> Sequence[Button]:
        return self._buttons

    def paint_body(self, column: Column) -> None:
        if self.text:
            column.text(self.text)

    def paint_buttons(self, column: Column) -> None:
        column.buttons(self.buttons(), "right")

    def height(self, canvas: Canvas, width: int, most: int) -> int:
        for self.roomy in (True, False):
            column = Column(Canvas(0, 0, canvas.theme), 0, 0, width - 4)
            self._paint_inside(column)
            if column.y + 2 <= most:
                break
        return column.y + 2

    def place(self, canvas: Canvas) -> Region:
        width = min(self.WIDTH, canvas.width)
        height = self.height(canvas, width, canvas.height)
        return Region((canvas.width - width) // 2, (canvas.height - height) // 2, width, height)

    def paint(self, canvas: Canvas, region: Region) -> None:
        x, y, width, _ = region
        canvas.fill(region, "panel")
        paint_frame(canvas, region, self.tone)
        canvas.put(x + 1, y, f" {shortened(self.title, width - 9)} ", f"{self.tone} bold")
        canvas.put(x + width - 5, y, " × ", "muted")
        canvas.target(Region(x + width - 6, y, 6, 1), self.cancel)
        self._paint_inside(Column(canvas, x + 2, y + 1, width - 4))

    def _paint_inside(self, column: Column) -> None:
        column.gap(self.roomy)
        self.paint_body(column)
        if self.field:
            column.gap(self.roomy)
            self.field.paint(column.canvas, column.x, column.take(1).y, column.width)
        if self.error:
            column.text(self.error, "bad")
        column.gap(self.roomy)
        self.paint_buttons(column)
        column.gap(self.roomy and self.ASIDE)


class Question(Card):
    """Asks before something is lost. The answer that loses nothing has the focus."""

    def __init__(self, title: str, text: Text, yes: str, action: Action) -> None:
        def agree() -> object:
            self.close()
            return action()

        super().__init__(title, text, [Button("No", "n", self.close), Button(yes, "y", agree)], "bad")


class Prompt(Card):
    """Asks for a row of text, and stays open with the reason if `submit` refuses it."""

    def __init__(
        self, title: str, text: Text, verb: str, submit: Callable[[str], Awaitable[object]], value: str = ""
    ) -> None:
        field = Field(value)

        async def send() -> None:
            await submit(field.value)
            self.close()

        super().__init__(title, text, [Button("Cancel", "", self.close), Button(verb, "", send)])
        self.field, self.focus_id = field, verb
