"""Where a player stands in every feature, for Home."""

from dataclasses import dataclass

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.visibility import Visibility
from dots_tui.learn import puzzles
from dots_tui.learn.puzzles import Puzzle
from dots_tui.learn.queries import Completions, Training
from dots_tui.learn.records import day_of
from dots_tui.services import Services
from dots_tui.solo.queries import HallRow, Scores
from dots_tui.storage.transaction import Transaction

LATEST_GAMES, BEST_OF_WEEK = 8, 5


@dataclass(frozen=True)
class Overview:
    best_streak: int
    """The longest that was saved."""
    streak: GameRecord | None
    unfinished: GameRecord | None
    """A Classic game that has lines."""
    puzzle: Puzzle
    """Today's."""
    puzzle_solved: bool
    puzzle_days: int
    """In a row."""
    puzzle_solvers: int
    """On a server."""
    week: list[HallRow]
    """The people with the best streaks of this week."""
    latest: list[GameRecord]
    """Finished games."""
    newcomer: bool
    """Whether they have finished no game, lesson or puzzle."""


async def overview(services: Services) -> Overview:
    player_id = await services.account.sign_in()

    def read(tx: Transaction) -> Overview:
        streak, classic = Games(tx).current(player_id, "streak"), Games(tx).current(player_id, "classic")
        puzzle, done = puzzles.daily(puzzles.today()), Completions(tx).completed(player_id)
        latest, week = Games(tx).finished(player_id, LATEST_GAMES), Scores(tx).top(True, False, BEST_OF_WEEK)
        listed = Visibility(tx).listed_names([row.player_id for row in week])
        return Overview(
            best_streak=streak.run.personal_best if streak and streak.run else 0,
            streak=streak,
            unfinished=classic if classic and classic.game.lines and not classic.over else None,
            puzzle=puzzle,
            puzzle_solved=puzzle.item in done,
            puzzle_days=Training(tx).habit(player_id).streak.on(day_of(tx.now)),
            puzzle_solvers=Completions(tx).count_completed(puzzle.item) if services.online else 0,
            week=[row for row in week if row.player_id in listed],
            latest=latest,
            newcomer=not (done or latest),
        )

    return await services.backend.database.read(read)
