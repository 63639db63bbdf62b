"""What is stored about a player's training, as immutable values."""

from dataclasses import dataclass

DAY_SECONDS = 86_400


def day_of(seconds: float) -> int:
    """Days turn at midnight UTC, as the daily puzzle does."""
    return int(seconds // DAY_SECONDS)


@dataclass(frozen=True)
class FirstTry:
    puzzle: int
    at: float
    rating: float | None
    """The player's after it. None if it came with a linked profile whose rating was not kept."""
    deviation: float | None


@dataclass(frozen=True)
class DayStreak:
    """The latest run of days on each of which a puzzle was solved."""

    last_day: int = 0
    days: int = 0

    def on(self, day: int) -> int:
        """Its length. It lasts until a whole day has been missed."""
        return self.days if day - self.last_day <= 1 else 0

    def joined(self, other: "DayStreak") -> "DayStreak":
        earlier, later = sorted((self, other), key=lambda streak: streak.last_day)
        gap = later.last_day - earlier.last_day
        return later if gap > later.days else DayStreak(later.last_day, max(later.days, earlier.days + gap))


@dataclass(frozen=True)
class Habit:
    streak: DayStreak = DayStreak()
    best_rush: int = 0

    def joined(self, other: "Habit") -> "Habit":
        return Habit(self.streak.joined(other.streak), max(self.best_rush, other.best_rush))


@dataclass(frozen=True)
class RatedGame:
    at: float
    before: int | None
    """Not every stored game has it."""
    change: int


@dataclass(frozen=True)
class Results:
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws
