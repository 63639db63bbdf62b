"""How a player has come along: against each level, in both ratings, and in what still costs them boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dots_tui.engine import LEVELS
from dots_tui.learn.mistakes import Cost, costs, mistakes_of
from dots_tui.learn.queries import Completions, Training
from dots_tui.learn.records import RatedGame, Results
from dots_tui.learn.trainer import PuzzleProgress, PuzzleRating, puzzle_progress
from dots_tui.online.records import Rating
from dots_tui.services import Services

RATED_GAMES = 200

History = Sequence[tuple[float, int]]
"""Times and points, oldest first. It begins with the rating before the first change."""


@dataclass(frozen=True)
class Career:
    levels: Mapping[str, Results]
    rating: Rating | None
    """From games with people."""
    history: History
    puzzles: PuzzleProgress
    costs: Sequence[Cost]
    games_reviewed: int

    @property
    def puzzle_history(self) -> History:
        after = [(at, rating.points) for at, rating in self.puzzles.ratings]
        return [(after[0][0], PuzzleRating().points), *after] if after else []


def history_of(newest_first: Sequence[RatedGame], present: int) -> History:
    """Where a game did not store the rating, it is worked out backwards from the next one that is known."""
    history, points = [], present
    for game in newest_first:
        after = points if game.before is None else game.before + game.change
        history.append((game.at, after))
        points = after - game.change
    return [(newest_first[-1].at, points), *reversed(history)] if history else []


async def against_computer(services: Services) -> Mapping[str, Results]:
    player_id = await services.account.sign_in()
    return await services.backend.database.read(lambda tx: Training(tx).against_computer(player_id))


def strongest_beaten(levels: Mapping[str, Results]) -> str | None:
    return next((level for level in reversed(LEVELS) if levels[level].wins), None)


async def career_of(services: Services) -> Career:
    puzzles, online = await puzzle_progress(services), services.online
    rating = (await online.card(services.account.profile.name)).person.rating if online else None
    games = await services.backend.database.read(
        lambda tx: Training(tx).rated_games(puzzles.player_id, RATED_GAMES)
    )
    history = history_of(games, rating.points) if rating else []
    mistakes = await mistakes_of(services)
    dearest = await costs(services.backend.database, mistakes)
    return Career(
        await against_computer(services),
        rating,
        history,
        puzzles,
        dearest,
        len(mistakes),
    )


async def completed(services: Services) -> set[str]:
    player_id = await services.account.sign_in()
    return await services.backend.database.read(lambda tx: Completions(tx).completed(player_id))


async def complete(services: Services, item: str) -> None:
    player_id = await services.account.sign_in()
    await services.backend.database.write(lambda tx: Completions(tx).complete(player_id, item))
