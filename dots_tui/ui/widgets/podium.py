"""The first three of a ranking, on steps."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget
from typing_extensions import override

from dots_tui.ui.host import host_of
from dots_tui.ui.text import centred, content
from dots_tui.ui.widgets.digits import big

MEDALS = {1: "$accent", 2: "$bright", 3: "$error"}
_STEP_WIDTH = 22


class Podium(Widget, inherit_css=False):
    best: reactive[Sequence[tuple[str, int]]] = reactive(())
    """Names and scores, first place first."""

    @override
    def render(self) -> Content:
        steps = [self._step(place)[::-1] for place in (2, 1, 3)]
        rows = zip_longest(*steps, fillvalue=Content(" " * _STEP_WIDTH))
        return Content("\n").join(reversed([Content(" ").join(row) for row in rows]))

    def _step(self, place: int) -> list[Content]:
        name, score = self.best[place - 1] if place <= len(self.best) else ("", None)
        medal = MEDALS[place] if name else "$dim"
        digits = ["", "·", ""] if score is None else big(score, host_of(self).ascii_only)
        face = ["", *digits, *[""] * (3 - place), ("1st", "2nd", "3rd")[place - 1]]
        return [
            content([(centred(name, _STEP_WIDTH), f"{medal} bold")]),
            content([("━" * _STEP_WIDTH, medal)]),
            *(content([(row.center(_STEP_WIDTH), f"{medal} on $surface")]) for row in face),
        ]
