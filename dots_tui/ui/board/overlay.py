"""The chain overlay: each box of a chain shows the chain's length, and a loop's is in brackets."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from dots_tui.engine.chains import Structure, structure
from dots_tui.learn.why import Why
from dots_tui.notation.words import counted
from dots_tui.rules import Game
from dots_tui.ui.text import Span, Text, player_style, shortened, width_of

_SUMMARY_WIDTH, _NAME_WIDTH = 38, 13


@dataclass(frozen=True)
class Overlay:
    marks: Mapping[int, Span]
    found: Structure
    names: tuple[str, ...]
    misleading: bool
    """Whether the side that parity favours is known not to win."""

    @property
    def summary(self) -> Text:
        """One row, for a narrow window."""
        found = self.found
        row = [*self._counts(" "), (f" {len(found.safe_lines)} safe", "")]
        if not found.favoured:
            return row
        if self.misleading:
            warning = " may turn" if found.safe_lines else " misleads"
            return [*row, (" parity" * (width_of(row) <= _SUMMARY_WIDTH - 16) + warning, "$muted")]
        name = self.names[found.favoured - 1]
        link = " favours " if width_of([*row, " favours ", name]) <= _SUMMARY_WIDTH else " › "
        row.append((link, "$muted"))
        return [*row, (shortened(name, _SUMMARY_WIDTH - width_of(row)), player_style(found.favoured))]

    @property
    def legend(self) -> Text:
        """Three rows, for the panel."""
        safe = f"\n{counted(len(self.found.safe_lines), 'safe line')} left\n"
        return [*self._counts(" · "), safe, *self._parity]

    @property
    def short_legend(self) -> Text:
        """Two rows."""
        gap = " " if self.found.loops else " · "
        return [*self._counts(gap), (gap, "$dim"), f"{len(self.found.safe_lines)} safe\n", *self._parity]

    @property
    def _parity(self) -> list[Span]:
        if not (side := self.found.favoured):
            return [("Parity is not clear yet", "$muted")]
        name, style = self.names[side - 1], f"{player_style(side)} bold"
        if self.misleading:
            doubt = ", for now" if self.found.safe_lines else ", wrongly"  # A safe line can change the count.
            return [("Parity says ", ""), (shortened(name, _NAME_WIDTH - 6), style), (doubt, "")]
        return [("Parity favours ", ""), (shortened(name, _NAME_WIDTH), style)]

    def _counts(self, gap: str) -> list[Span]:
        found = self.found
        row = [
            (f"{len(found.long_chains)} long", "$violet"),
            (gap, "$dim"),
            (f"{len(found.short_chains)} short", "$teal"),
        ]
        return [*row, (gap, "$dim"), (counted(len(found.loops), "loop"), "$accent")] if found.loops else row


@lru_cache(maxsize=64)
def overlay(game: Game, names: tuple[str, ...] = ("Red", "Blue"), winner: int | None = None) -> Overlay:
    """`winner` is who wins with best play, or 0 for a draw, where that is known."""
    found = structure(game)
    groups = (
        (found.long_chains, "{}", "violet"),
        (found.short_chains, "{}", "teal"),
        (found.loops, "({})", "gold"),
    )
    # A mark has three cells at most, so a large loop keeps only its closing bracket.
    marks = {
        box: (form.format(len(chain.boxes))[-3:], tone)
        for chains, form, tone in groups
        for chain in chains
        for box in chain.boxes
    }
    return Overlay(marks, found, names, winner not in (None, found.favoured))


def concerned(why: Why | None, marks: Mapping[int, Span]) -> dict[int, Span]:
    """Lights the boxes that an explanation is about, among any other marks."""
    if why is None:
        return dict(marks)
    price = dict.fromkeys(why.price, (str(len(why.price)), "violet"))
    return {**price, **marks, **{box: (marks.get(box, ("!",))[0], "gold") for box in why.boxes}}
