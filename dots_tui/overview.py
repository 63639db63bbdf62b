"""Where a player stands in every feature, for Home."""

from dataclasses import dataclass

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.learn import puzzles
from dots_tui.learn.puzzles import Puzzle
from dots_tui.learn.queries import Study, Training
from dots_tui.learn.records import day_of
from dots_tui.services import Services
from dots_tui.storage.transaction import Transaction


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
    newcomer: bool
    """Whether they have finished no game, lesson or puzzle."""


async def overview(services: Services) -> Overview:
    player_id = await services.account.sign_in()

    def read(tx: Transaction) -> Overview:
        streak, classic = Games(tx).current(player_id, "streak"), Games(tx).current(player_id, "classic")
        puzzle, done = puzzles.daily(puzzles.today()), Study(tx).completed(player_id)
        return Overview(
            best_streak=streak.run.personal_best if streak and streak.run else 0,
            streak=streak,
            unfinished=classic if classic and classic.game.lines and not classic.over else None,
            puzzle=puzzle,
            puzzle_solved=puzzle.item in done,
            puzzle_days=Training(tx).habit(player_id).streak.on(day_of(tx.now)),
            newcomer=not done and not Games(tx).finished(player_id, 1),
        )

    return await services.backend.database.read(read)
