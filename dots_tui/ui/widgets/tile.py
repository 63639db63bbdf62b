"""A big button with a few words of explanation: a tile where there is room, and a row or two where there is not."""

from typing import Any

from textual.content import Content
from textual.reactive import reactive
from typing_extensions import override

from dots_tui.ui.surface import Surface
from dots_tui.ui.text import Text, content, spans, spread, width_of
from dots_tui.ui.widgets.buttons import ActionButton


class Tile(ActionButton):
    news: reactive[Text] = reactive("")
    """Shown above the explanation, or in its place."""

    def __init__(self, owner: Surface[Any], action: str, style: str, blurb: str, brief: str = "") -> None:
        super().__init__(owner, action, focusable=True)
        self._style, self._blurb, self._brief = f"{style} bold", blurb, brief

    @override
    def render(self) -> Content:
        width, height = self.size
        if height == 1:
            return super().render()
        key = (f" {self.key} ", "$on-cursor on $cursor bold" if self.has_focus else "$accent on $panel bold")
        title = (str(self.label), self._style)
        news = spans(self.news, "$accent")
        if height == 2:
            second = news if width_of(news) else self._brief
            return Content("\n").join(
                [content([key, " ", title]), spread(["    ", *spans(second)], "", width)]
            )
        rows = [spread([title], [key], width), spread(news, "", width), content(self._blurb)]
        return Content("\n").join(rows)
