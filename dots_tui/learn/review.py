"""What the engine's values say about a game. A position is named by how many lines have been drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dots_tui.engine import Analysis, Value
from dots_tui.rules import Game

MOMENTS = 4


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


def red_margin(game: Game, analysis: Analysis | None) -> Value:
    """Player 1's final margin with best play, and chance of winning. A finished game needs no analysis."""
    margin = lead(game) + (max(analysis.values.values()) if analysis else 0)
    estimate = analysis is not None and not analysis.exact
    win = analysis.win if analysis and estimate and analysis.win is not None else (1 + sign(margin)) / 2
    return Value(margin, not estimate, win) if game.turn == 1 else Value(-margin, not estimate, 1 - win)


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


def judge(game: Game, slot: int, values: Mapping[int, int]) -> Verdict:
    margins = final_margins(game, values)
    possible = max(margins.values())
    best = tuple(line for line in margins if margins[line] == possible)
    return Verdict(len(game.lines), slot, game.turn, best, possible, margins[slot])


class Review:
    """Fills up from the last position backwards."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.positions = [game.after(0)]
        for slot in game.lines:
            self.positions.append(self.positions[-1].play(slot))
        self.total = len(self.positions) - game.over
        """How many positions have a line to draw, and so need analysis."""
        self.analyses: dict[int, Analysis] = {}
        self.verdicts: dict[int, Verdict] = {}
        self.margins: dict[int, Value] = {}
        """Player 1's `red_margin` in each position."""
        if game.over:
            self.margins[self.total] = red_margin(game, None)

    def add(self, position: int, analysis: Analysis) -> None:
        game, self.analyses[position] = self.positions[position], analysis
        if not analysis.exact and (win := self.win_after(position)) is not None:
            # The next position's search was all about the line that was drawn.
            wins = analysis.wins | {self.game.lines[position]: win}
            analysis = replace(analysis, win=max(wins.values()), wins=wins)
        self.analyses[position], self.margins[position] = analysis, red_margin(game, analysis)
        if analysis.exact and position < len(self.game.lines):
            self.verdicts[position] = judge(game, self.game.lines[position], analysis.values)
        if (earlier := self.analyses.get(position - 1)) and not earlier.exact:
            self.add(position - 1, earlier)

    def win_after(self, position: int) -> float | None:
        """The mover's chance after the line that was drawn there, once it is known."""
        if verdict := self.verdicts.get(position):
            return (1 + sign(verdict.achieved)) / 2
        if position == len(self.game.lines):
            return None
        analysis = self.analyses.get(position)
        if analysis and (proved := analysis.wins.get(self.game.lines[position])) in (0, 1):
            return proved
        if (margin := self.margins.get(position + 1)) is None or margin.win is None:
            return None
        return round(margin.win if self.positions[position].turn == 1 else 1 - margin.win, 4)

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

    @property
    def moments(self) -> list[Verdict]:
        """The few mistakes worth seeing, in order: the last to change the result, and then the dearest."""
        decisive = self.decisive
        ranked = sorted(self.mistakes, key=lambda v: (v is not decisive, not v.changes_result, -v.loss))
        return sorted(ranked[:MOMENTS], key=lambda verdict: verdict.position)

    @property
    def turning_point(self) -> int | None:
        """The position to see first. None while a search may yet find a better one."""
        if verdict := self.decisive:
            return verdict.position
        if not self.complete and self.exact_from - 1 not in self.analyses:
            return None
        dearest = max(self.mistakes, key=lambda verdict: verdict.loss, default=None)
        return dearest.position if dearest else self.exact_from

    @property
    def last_estimate(self) -> int | None:
        return max((at for at, analysis in self.analyses.items() if not analysis.exact), default=None)
