"""The lines of an analysis board, like words, with each variation in brackets after the line it replaces."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from typing_extensions import override

from dots_tui.learn.variations import Branch, Variations
from dots_tui.notation import line_name
from dots_tui.ui.text import Span, content, player_style, width_of


class _Word(NamedTuple):
    branch: Branch
    spans: list[Span]


class LineTree(Widget, inherit_css=False):
    """It keeps the line that is on the board in view."""

    @dataclass
    class Tapped(Message):
        branch: Branch

    def __init__(self, mark: Callable[[Branch], str]) -> None:
        super().__init__()
        self._mark = mark
        self._words: list[_Word] = []
        self._here: Branch | None = None

    def show(self, variations: Variations) -> None:
        self._here = variations.here
        self._words = [*self._after(variations.root, numbered=True)]
        self.refresh()

    def _after(self, branch: Branch, numbered: bool) -> Iterator[_Word]:
        while branch.children:
            branch, *others = branch.children
            yield self._word(branch, numbered)
            for other in others:
                words = [self._word(other, numbered=True), *self._after(other, numbered=False)]
                words[0].spans.insert(0, ("(", "$muted"))
                words[-1].spans.append((")", "$muted"))
                yield from words
            numbered = bool(others)

    def _word(self, branch: Branch, numbered: bool) -> _Word:
        game = branch.game
        style = "$on-cursor on $cursor bold" if branch is self._here else player_style(game.movers[-1])
        name = line_name(game.board, game.lines[-1]) + self._mark(branch)
        return _Word(branch, [(f"{len(game.lines)}." * numbered, "$dim"), (name, style)])

    def _rows(self) -> list[list[_Word]]:
        rows: list[list[_Word]] = [[]]
        (width, height), used, here = self.size, 0, 0
        for word in self._words:
            if used and used + width_of(word.spans) > width:
                rows.append([])
                used = 0
            rows[-1].append(word)
            used += width_of(word.spans) + 1
            here = len(rows) - 1 if word.branch is self._here else here
        top = max(0, min(here - height // 2, len(rows) - height))
        return rows[top : top + height]

    @override
    def render(self) -> Content:
        rows = ([span for word in row for span in (*word.spans, (" ", ""))] for row in self._rows())
        return Content("\n").join(map(content, rows))

    def on_click(self, event: events.Click) -> None:
        right = 0
        for word in (word for row in self._rows()[event.y : event.y + 1] for word in row):
            right += width_of(word.spans) + 1
            if event.x < right:
                self.post_message(self.Tapped(word.branch))
                return
