"""The lines of an analysis board, like words, with each variation in brackets after the line it replaces."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from typing_extensions import override

from dots_tui.learn.variations import Node, Variations
from dots_tui.notation import line_name
from dots_tui.ui.text import Span, content, player_style, width_of


class _Word(NamedTuple):
    node: Node
    spans: list[Span]


class LineTree(Widget, inherit_css=False):
    """It keeps the line that is on the board in view."""

    @dataclass
    class Tapped(Message):
        node: Node

    def __init__(self, mark: Callable[[Node], str]) -> None:
        super().__init__()
        self._mark = mark
        self._words: list[_Word] = []
        self._here: Node | None = None

    def show(self, variations: Variations) -> None:
        self._here = variations.here
        self._words = [*self._after(variations.root, numbered=True)]
        self.refresh()

    def _after(self, node: Node, numbered: bool) -> Iterator[_Word]:
        while node.children:
            node, *others = node.children
            yield self._word(node, numbered)
            for other in others:
                words = [self._word(other, numbered=True), *self._after(other, numbered=False)]
                words[0].spans.insert(0, ("(", "$muted"))
                words[-1].spans.append((")", "$muted"))
                yield from words
            numbered = bool(others)

    def _word(self, node: Node, numbered: bool) -> _Word:
        game = node.game
        style = "$on-cursor on $cursor bold" if node is self._here else player_style(game.movers[-1])
        name = line_name(game.board, game.lines[-1]) + self._mark(node)
        return _Word(node, [(f"{len(game.lines)}." * numbered, "$dim"), (name, style)])

    def _rows(self) -> list[list[_Word]]:
        rows: list[list[_Word]] = [[]]
        (width, height), used, here = self.size, 0, 0
        for word in self._words:
            if used and used + width_of(word.spans) > width:
                rows.append([])
                used = 0
            rows[-1].append(word)
            used += width_of(word.spans) + 1
            here = len(rows) - 1 if word.node is self._here else here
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
                self.post_message(self.Tapped(word.node))
                return
