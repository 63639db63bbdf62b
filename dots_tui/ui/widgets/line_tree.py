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
from dots_tui.ui.host import host_of
from dots_tui.ui.text import Span, content, player_style, shortened, width_of

_COMMENT_WIDTH = 12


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
        said = (
            f" {{{shortened(' '.join(branch.comment[:80].split()), _COMMENT_WIDTH)}}}"
            if branch.comment
            else ""
        )
        return _Word(branch, [(f"{len(game.lines)}." * numbered, "$dim"), (name, style), (said, "$muted")])

    @property
    def _row_height(self) -> int:
        return host_of(self).abilities.touch * 2 + 1

    def _width(self, word: _Word) -> int:
        """With the gap after it. A finger needs more room than a pointer."""
        return max(width_of(word.spans) + 1, 2 * self._row_height)

    def _padded(self, word: _Word) -> list[Span]:
        return [*word.spans, (" " * (self._width(word) - width_of(word.spans)), "")]

    def _rows(self) -> list[list[_Word]]:
        rows: list[list[_Word]] = [[]]
        width, height, used, here = self.size.width, self.size.height // self._row_height, 0, 0
        for word in self._words:
            if used and used + self._width(word) > width + 1:
                rows.append([])
                used = 0
            rows[-1].append(word)
            used += self._width(word)
            here = len(rows) - 1 if word.branch is self._here else here
        top = max(0, min(here - height // 2, len(rows) - height))
        return rows[top : top + height]

    @override
    def render(self) -> Content:
        margin = [Content()] * (self._row_height // 2)
        rows = (content([span for word in row for span in self._padded(word)]) for row in self._rows())
        return Content("\n").join(line for row in rows for line in (*margin, row, *margin))

    def on_click(self, event: events.Click) -> None:
        right, y = 0, event.y // self._row_height
        for word in (word for row in self._rows()[y : y + 1] for word in row):
            right += self._width(word)
            if event.x < right:
                self.post_message(self.Tapped(word.branch))
                return
