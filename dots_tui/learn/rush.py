"""Three minutes of puzzles that get harder. Their answers are known, so nothing waits for the engine."""

from random import Random

from dots_tui.errors import Refused
from dots_tui.learn.puzzles import Puzzle, all_puzzles
from dots_tui.learn.trainer import count_today
from dots_tui.notation.lines import check_empty
from dots_tui.services import Services

SECONDS = 180
MISS_SECONDS = 10
_RUNG = 8
"""It takes one of the easiest eight, then one of the next eight, and so on."""


def ladder(random: Random) -> list[Puzzle]:
    """Each is turned or mirrored, so that an answer cannot be learnt by its place."""
    by_rating = sorted(all_puzzles(), key=lambda puzzle: (puzzle.rating, random.random()))
    chosen: list[Puzzle] = []
    for start in range(0, len(by_rating), _RUNG):
        rung, last = by_rating[start : start + _RUNG], set(chosen[-1].ideas if chosen else ())
        chosen.append(random.choice([puzzle for puzzle in rung if last.isdisjoint(puzzle.ideas)] or rung))
    return [puzzle.turned(random) for puzzle in chosen]


class Rush:
    """Its clock runs from when it is made, but for pauses."""

    def __init__(self, services: Services, random: Random | None = None) -> None:
        self._services, self._clock = services, services.backend.database.clock
        self._ladder, self._began = ladder(random or Random()), self._clock()
        self.answers: list[bool] = []
        self._paused_at: float | None = None

    @property
    def _spent(self) -> float:
        now = self._clock() if self._paused_at is None else self._paused_at
        return max(0.0, now - self._began)

    def pause(self) -> None:
        self._paused_at = self._began + self._spent

    def go_on(self) -> None:
        self._began, self._paused_at = self._clock() - self._spent, None

    @property
    def score(self) -> int:
        return sum(self.answers)

    @property
    def seconds_left(self) -> float:
        spent = self._spent + MISS_SECONDS * self.answers.count(False)
        return max(0.0, SECONDS - spent)

    @property
    def over(self) -> bool:
        return not self.seconds_left or len(self.answers) == len(self._ladder)

    @property
    def puzzle(self) -> Puzzle:
        return self._ladder[min(len(self.answers), len(self._ladder) - 1)]

    def answer(self, slot: int) -> bool:
        if self.over:
            raise Refused("game-over", "The time is up.")
        check_empty(self.puzzle.game, slot)
        self.answers.append(slot in self.puzzle.winning_slots)
        return self.answers[-1]

    async def save(self) -> None:
        """Call it after each right answer, and a rush that is cut short counts too."""
        player_id, score = await self._services.account.sign_in(), self.score
        await self._services.backend.database.write(lambda tx: count_today(tx, player_id, score))
