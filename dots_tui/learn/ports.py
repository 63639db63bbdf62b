"""What training needs of a database."""

from collections.abc import Collection
from typing import Protocol

from dots_tui.play.learn.records import FirstTry, Habit, RatedGame, Results


class Training(Protocol):
    def first_tries(self, player_id: int) -> list[FirstTry]:
        """Oldest first."""

    def add_first_try(self, player_id: int, first: FirstTry) -> None: ...
    def habit(self, player_id: int) -> Habit: ...

    def add_habit(self, player_id: int, more: Habit) -> None:
        """Joins it to the stored one."""

    def reviewed_games(self, player_id: int, limit: int) -> list[int]:
        """The latest in which the player had one side, and of which a review has stored something."""

    def corrected(self, player_id: int) -> set[tuple[int, int]]:
        """The mistakes that have been put right: each is a game's ID, and the number of lines before it."""

    def correct(self, player_id: int, game_id: int, line_count: int, among: Collection[int]) -> None:
        """It also forgets the corrections of all games but those."""

    def against_computer(self, player_id: int) -> dict[str, Results]:
        """By level. Games from a position of the player's own making are left out."""

    def rated_games(self, player_id: int, limit: int) -> list[RatedGame]:
        """Newest first."""
