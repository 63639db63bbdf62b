"""A player's puzzle rating, which puzzle they get next, and what a try at it counts for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from openskill.models import PlackettLuce

from dots_tui.learn import puzzles
from dots_tui.learn.drill import Drill
from dots_tui.learn.puzzles import Puzzle, all_puzzles
from dots_tui.learn.queries import Completions, Training
from dots_tui.learn.records import DayStreak, FirstTry, Habit, day_of
from dots_tui.services import Services
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

_FIRST_POINTS, _FIRST_DEVIATION = 1200.0, 250.0
_PROVISIONAL_ABOVE = 130
_PUZZLE_DEVIATION = 80
# This beta gives about Elo's scale, and this tau keeps a settled rating moving by a dozen points a puzzle.
_MODEL = PlackettLuce(beta=110, tau=8)


@dataclass(frozen=True)
class PuzzleRating:
    """Each first try is rated as a game against the puzzle."""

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


_REPEAT_POINTS = (600, 450, 300, 200, 100)
"""A puzzle with the idea of the last one, the one before and so on, counts as this much further from the rating."""
_LUCK_POINTS = 100


@dataclass(frozen=True)
class PuzzleProgress:
    player_id: int
    tries: Sequence[FirstTry] = ()
    completed: frozenset[str] = frozenset()
    days: int = 0
    solved_today: bool = False
    best_rush: int = 0
    solvers: int = 0
    """How many players have solved today's puzzle."""

    @classmethod
    def read(cls, tx: Transaction, player_id: int) -> "PuzzleProgress":
        habit, today = Training(tx).habit(player_id), day_of(tx.now)
        tries, completed = (
            Training(tx).first_tries(player_id),
            frozenset(Completions(tx).completed(player_id)),
        )
        streak, solvers = habit.streak, Completions(tx).count_completed(puzzles.daily(puzzles.today()).item)
        return cls(
            player_id, tries, completed, streak.on(today), streak.last_day == today, habit.best_rush, solvers
        )

    @cached_property
    def ratings(self) -> list[tuple[float, PuzzleRating]]:
        """After each first try, with its time."""
        return [
            (first.at, PuzzleRating(first.rating, first.deviation))
            for first in self.tries
            if first.rating is not None and first.deviation is not None
        ]

    @property
    def rating(self) -> PuzzleRating:
        return self.ratings[-1][1] if self.ratings else PuzzleRating()

    @cached_property
    def _tried(self) -> set[int]:
        return {first.puzzle for first in self.tries}

    def has_solved(self, puzzle: Puzzle) -> bool:
        return puzzle.item in self.completed

    def is_new(self, puzzle: Puzzle) -> bool:
        """A solved puzzle may have no stored try."""
        return puzzle.number not in self._tried and not self.has_solved(puzzle)

    def points_at_stake(self, puzzle: Puzzle) -> int:
        """What a miss or a hint would cost."""
        lost = self.rating.points - self.rating.after(puzzle.rating, won=False).points
        return lost if self.is_new(puzzle) else 0

    def choose(self, among: Sequence[Puzzle], shown: Sequence[Puzzle] = ()) -> Puzzle:
        """A new one near the rating, with a change of idea; failing that, one that was missed; or else any.

        Until the player tries it, it is the same one each time. `shown` have just been seen, and come last.
        """
        known = all_puzzles()
        tried = [known[first.puzzle - 1] for first in self.tries if first.puzzle <= len(known)]
        latest = [*dict.fromkeys([*reversed(shown), *reversed(tried)])]
        seen_at = {puzzle.number: place for place, puzzle in enumerate(shown)}
        points, luck = self.rating.points, Random(f"{self.player_id} {len(self.tries)}")

        def distance(puzzle: Puzzle) -> float:
            repeats = zip(_REPEAT_POINTS, latest, strict=False)
            sameness = sum(cost for cost, last in repeats if not set(last.ideas).isdisjoint(puzzle.ideas))
            return abs(puzzle.rating - points) + sameness + _LUCK_POINTS * luck.random()

        return min(
            among,
            key=lambda p: (seen_at.get(p.number, -1), not self.is_new(p), self.has_solved(p), distance(p)),
        )


async def puzzle_progress(services: Services) -> PuzzleProgress:
    player_id = await services.account.sign_in()
    return await services.backend.database.read(lambda tx: PuzzleProgress.read(tx, player_id))


def count_today(tx: Transaction, player_id: int, rush: int = 0) -> None:
    """Something was solved, so the streak of days goes on."""
    Training(tx).add_habit(player_id, Habit(DayStreak(day_of(tx.now), 1), rush))


async def record(services: Services, puzzle: Puzzle, drill: Drill) -> tuple[PuzzleProgress, int | None]:
    """For after a miss, a hint or the solution. Returns the change of rating too, if this was the first try."""
    player_id = await services.account.sign_in()
    solved, at_once = drill.solved and not drill.helped, not drill.missed

    def write(tx: Transaction) -> tuple[PuzzleProgress, int | None]:
        tx.lock(topics.player(player_id))  # Two windows have one first try between them.
        before, change = PuzzleProgress.read(tx, player_id), None
        if before.is_new(puzzle):
            rating = before.rating.after(puzzle.rating, won=solved and at_once)
            Training(tx).add_first_try(
                player_id, FirstTry(puzzle.number, tx.now, rating.mean, rating.deviation)
            )
            change = rating.points - before.rating.points
        if solved:
            Completions(tx).complete(player_id, puzzle.item)
            count_today(tx, player_id)
        return PuzzleProgress.read(tx, player_id), change

    return await services.backend.database.write(write)
