"""The first three of a ranking, on steps."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import centred, content
from dots_tui.ui.widgets.figures import big

MEDALS = {1: "$accent", 2: "$bright", 3: "$error"}
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}
_STEP_WIDTH, _WIDEST_STEP = 22, 26


def _step(name: str, face: Sequence[str], style: str, width: int) -> list[Content]:
    return [
        content([(centred(name, width), f"{style} bold")]),
        content([("━" * width, style)]),
        *(content([(centred(row, width), f"{style} on $surface")]) for row in face),
    ]


def _side_by_side(steps: Sequence[list[Content]], width: int, margin: int = 0) -> Content:
    rows = zip_longest(*(step[::-1] for step in steps), fillvalue=Content(" " * width))
    return Content("\n").join(reversed([Content(" ").join(row).pad_left(margin) for row in rows]))


class Podium(Widget, inherit_css=False):
    """Its steps carry large scores."""

    best: reactive[Sequence[tuple[str, int]]] = reactive(())
    """Names and scores, first place first."""

    @override
    def render(self) -> Content:
        return _side_by_side([*map(self._place, (2, 1, 3))], _STEP_WIDTH)

    def _place(self, place: int) -> list[Content]:
        name, score = self.best[place - 1] if place <= len(self.best) else ("", None)
        digits = ["", "·", ""] if score is None else big(score, host_of(self).ascii_only)
        face = ["", *digits, *[""] * (3 - place), _ORDINALS[place]]
        return _step(name, face, MEDALS[place] if name else "$dim", _STEP_WIDTH)


class Winners(Widget, inherit_css=False):
    """A podium that fits its width. With the height for them, its steps carry their places in large numbers."""

    best: reactive[Sequence[tuple[str, str]]] = reactive(())
    """Names and results, first place first."""

    @override
    def render(self) -> Content:
        width = min(_WIDEST_STEP, (self.size.width - 2) // 3)
        steps = [self._place(place, width) if place <= len(self.best) else [] for place in (2, 1, 3)]
        return _side_by_side(steps, width, (self.size.width - 3 * width - 2) // 2)

    def _place(self, place: int, width: int) -> list[Content]:
        name, result = self.best[place - 1]
        label = ["", *big(place, host_of(self).ascii_only)] if self.size.height >= 10 else [_ORDINALS[place]]
        return _step(name, [*label, *[""] * (3 - place), result], MEDALS[place], width)
