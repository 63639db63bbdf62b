"""What the engine's values say about a game. A position is named by how many lines have been drawn."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from dots_tui.engine import Analysis, Value
from dots_tui.rules import Game


def sign(margin: int) -> int:
    return (margin > 0) - (margin < 0)


def lead(game: Game) -> int:
    """The boxes that the mover owns, minus the opponent's."""
    first, second = game.score
    return first - second if game.turn == 1 else second - first


def final_margins(game: Game, values: Mapping[int, int]) -> dict[int, int]:
    """For each empty slot, the margin by which the mover ends the game after drawing it."""
    ahead = lead(game)
    return {slot: ahead + value for slot, value in sorted(values.items())}


@dataclass(frozen=True)
class Verdict:
    """On one line of the game, from exact values only."""

    position: int
    slot: int
    player: int
    best: tuple[int, ...]
    possible: int
    """The player's final margin after a best line, with best play by both."""
    achieved: int
    """The same after this line."""

    @property
    def loss(self) -> int:
        return self.possible - self.achieved

    @property
    def boxes_lost(self) -> int:
        """A box that changes hands moves the margin by two."""
        return self.loss // 2

    @property
    def changes_result(self) -> bool:
        return sign(self.possible) != sign(self.achieved)


class Review:
    """Fills up from the last position backwards."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.positions = [Game.of(game.board)]
        for slot in game.lines:
            self.positions.append(self.positions[-1].play(slot))
        self.total = len(self.positions) - game.over
        """How many positions have a line to draw, and so need analysis."""
        self.analyses: dict[int, Analysis] = {}
        self.verdicts: dict[int, Verdict] = {}
        self.margins: dict[int, Value] = {}
        """Player 1's final margin with best play from each position."""
        if game.over:
            self.margins[self.total] = Value(game.score[0] - game.score[1], exact=True)

    def add(self, position: int, analysis: Analysis) -> None:
        game = self.positions[position]
        self.analyses[position] = analysis
        if not analysis.exact:
            self.margins[position] = Value(self._estimate(position), exact=False)
            return
        margins = final_margins(game, analysis.values)
        possible = max(margins.values())
        self.margins[position] = Value(possible if game.turn == 1 else -possible, exact=True)
        if position < len(self.game.lines):
            slot, best = self.game.lines[position], tuple(s for s in margins if margins[s] == possible)
            self.verdicts[position] = Verdict(position, slot, game.turn, best, possible, margins[slot])

    def _estimate(self, position: int) -> int:
        """The highest of many noisy values flatters the mover, so it is averaged with the next position's."""
        guesses = []
        for near in position, position + 1:
            if (analysis := self.analyses.get(near)) and not analysis.exact:
                game = self.positions[near]
                highest = lead(game) + max(analysis.values.values())
                guesses.append(highest if game.turn == 1 else -highest)
        return int(fmean(guesses))

    @property
    def complete(self) -> bool:
        return len(self.analyses) == self.total

    @property
    def mistakes(self) -> list[Verdict]:
        return [verdict for _, verdict in sorted(self.verdicts.items()) if verdict.loss]

    @property
    def exact_from(self) -> int:
        """The first position from which every line has a verdict."""
        position = len(self.game.lines)
        while position - 1 in self.verdicts:
            position -= 1
        return position

    @property
    def decisive(self) -> Verdict | None:
        """The last line that changed the result. None if there is none among the exact ones."""
        start = self.exact_from
        return next((v for v in reversed(self.mistakes) if v.changes_result and v.position >= start), None)
