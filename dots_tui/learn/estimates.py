"""What a review may say of the positions that it could not solve: likely lines, doubts, and who was ahead."""

from dataclasses import dataclass, replace

from dots_tui.engine import Analysis, Value
from dots_tui.learn.review import Review

DOUBTFUL_DROP = 0.5
"""Smaller drops are mostly the search's noise. benchmarks/doubts.py measures what this catches."""
_NEIGHBOURS = {-2: 1, -1: 2, 0: 2, 1: 2, 2: 1}
"""Each side has half the weight, since a search flatters whoever is to move."""


@dataclass(frozen=True)
class Doubt:
    """An unsolved line that probably threw the game away."""

    position: int
    better: int
    drop: float
    """How much likelier the better line is to win."""


def likeliest(analysis: Analysis, most: int = 3) -> list[int]:
    return sorted(analysis.wins, key=lambda slot: (-analysis.wins[slot], -analysis.values[slot], slot))[:most]


def doubt_at(review: Review, position: int) -> Doubt | None:
    analysis = review.analyses.get(position)
    if not analysis or analysis.exact or position >= len(review.game.lines):
        return None
    (better,) = likeliest(analysis, 1)
    drop = round(analysis.wins[better] - analysis.wins[review.game.lines[position]], 4)
    return Doubt(position, better, drop) if drop >= DOUBTFUL_DROP else None


def doubts(review: Review) -> list[Doubt]:
    return [doubt for position in sorted(review.analyses) if (doubt := doubt_at(review, position))]


def trend(review: Review) -> dict[int, Value]:
    """The review's margins, with each guess averaged among its neighbours, though never across a doubt."""
    stretches: list[dict[int, float]] = [{}]
    for position, margin in sorted(review.margins.items()):
        if margin.win is not None and 0 < margin.win < 1 and not margin.exact:
            stretches[-1][position] = margin.win
        if position not in stretches[-1] or doubt_at(review, position):
            stretches.append({})
    margins = dict(review.margins)
    for wins in stretches:
        for position in wins:
            near = {
                position + step: weight for step, weight in _NEIGHBOURS.items() if position + step in wins
            }
            mean = sum(wins[at] * weight for at, weight in near.items()) / sum(near.values())
            margins[position] = replace(margins[position], win=mean)
    return margins
