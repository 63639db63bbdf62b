"""A player's puzzle rating. Each first try is rated as a game against the puzzle."""

from dataclasses import dataclass

from openskill.models import PlackettLuce

_FIRST_POINTS, _FIRST_DEVIATION = 1200.0, 250.0
_PROVISIONAL_ABOVE = 130
_PUZZLE_DEVIATION = 80
# This beta gives about Elo's scale, and this tau keeps a settled rating moving by a dozen points a puzzle.
_MODEL = PlackettLuce(beta=110, tau=8)


@dataclass(frozen=True)
class PuzzleRating:
    mean: float = _FIRST_POINTS
    deviation: float = _FIRST_DEVIATION

    @property
    def points(self) -> int:
        return round(self.mean)

    def __str__(self) -> str:
        return f"{self.points}{'?' * (self.deviation > _PROVISIONAL_ABOVE)}"

    def after(self, puzzle_points: int, won: bool) -> "PuzzleRating":
        sides = [_MODEL.rating(self.mean, self.deviation)], [_MODEL.rating(puzzle_points, _PUZZLE_DEVIATION)]
        (player,), _ = _MODEL.rate(list(sides), ranks=[float(not won), float(won)])
        return PuzzleRating(player.mu, player.sigma)
