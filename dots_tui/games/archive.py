"""Finished games. They are public, and never change."""

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.storage.database import Database

PAGE = 50


def finished(record: GameRecord) -> GameRecord:
    if not record.over:
        raise Refused("game-in-progress", f"Game {record.id} has not ended yet.")
    return record


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def game(self, game_id: int) -> GameRecord:
        record = await self._database.read(lambda tx: Games(tx).get(game_id))
        if record is None:
            raise Refused("no-such-game", f"There is no game {game_id}.")
        return finished(record)

    async def games_of(self, player_id: int, page: int = 0) -> list[GameRecord]:
        """Newest first, `PAGE` at a time."""
        return await self._database.read(lambda tx: Games(tx).finished(player_id, PAGE, page * PAGE))

    async def matches_of(self, run_id: int) -> list[GameRecord]:
        """The wins of a run, in order."""
        return await self._database.read(lambda tx: Games(tx).won_in_run(run_id))
