"""The chain overlay: each box of a chain shows the chain's length, and a loop's is in brackets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from dots_tui.engine.chains import Structure, structure
from dots_tui.notation.words import counted
from dots_tui.rules import Game
from dots_tui.ui.paint.text import Span, Text, shortened, width_of
from dots_tui.ui.paint.theme import PLAYER_TONES
from dots_tui.ui.widgets.column import Column

LEGEND_HEIGHT = 3
_SUMMARY_WIDTH = 38
_LONG, _SHORT, _LOOP = "violet", "teal", "gold"


@dataclass(frozen=True)
class Overlay:
    marks: Mapping[int, Span]
    found: Structure
    names: tuple[str, str]

    @property
    def summary(self) -> Text:
        """One row, for a narrow window."""
        found = self.found
        row = [*self._counts(" "), (f" {len(found.safe_lines)} safe", "text")]
        if not found.favoured:
            return row
        name = self.names[found.favoured - 1]
        link = " favours " if width_of([*row, " favours ", name]) <= _SUMMARY_WIDTH else " › "
        row.append((link, "muted"))
        return [*row, (shortened(name, _SUMMARY_WIDTH - width_of(row)), PLAYER_TONES[found.favoured])]

    def paint(self, column: Column) -> None:
        favoured = self.found.favoured
        column.canvas.text(column.x, column.take(1).y, self._counts(" · "))
        column.text(f"{counted(len(self.found.safe_lines), 'safe line')} left")
        if favoured:
            lead = "Parity favours "
            name = shortened(self.names[favoured - 1], column.width - len(lead))
            column.text([lead, (name, f"{PLAYER_TONES[favoured]} bold")])
        else:
            column.text("Parity is not clear yet", "muted")

    def _counts(self, gap: str) -> list[Span]:
        found = self.found
        row = [
            (f"{len(found.long_chains)} long", _LONG),
            (gap, "dim"),
            (f"{len(found.short_chains)} short", _SHORT),
        ]
        return [*row, (gap, "dim"), (counted(len(found.loops), "loop"), _LOOP)] if found.loops else row


@lru_cache(maxsize=64)
def overlay(game: Game, names: tuple[str, str] = ("Red", "Blue")) -> Overlay:
    found = structure(game)
    groups = (
        (found.long_chains, "{}", _LONG),
        (found.short_chains, "{}", _SHORT),
        (found.loops, "({})", _LOOP),
    )
    marks = {
        box: (_fitted(form.format(len(chain.boxes))), tone)
        for chains, form, tone in groups
        for chain in chains
        for box in chain.boxes
    }
    return Overlay(marks, found, names)


def _fitted(mark: str) -> str:
    """A mark has three cells at most, so a large loop keeps only its closing bracket."""
    return mark[-3:]
