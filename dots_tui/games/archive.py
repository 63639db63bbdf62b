"""Finished games. They are public, and never change."""

from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.play.ports import Store
from dots_tui.play.records import GameRecord

PAGE = 50


def parse_id(text: str) -> int:
    digits = squeezed(text).removeprefix("#")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 9):
        raise Refused("no-such-game", f"{quoted(text)} is not a game ID. An ID is a number.")
    return int(digits)


class Archive:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def game(self, game_id: int) -> GameRecord:
        record = await self._store.read(lambda tx: tx.games.get(game_id))
        if record is None:
            raise Refused("no-such-game", f"There is no game {game_id}.")
        if not record.over:
            raise Refused("game-in-progress", f"Game {game_id} has not ended yet.")
        return record

    async def games_of(self, player_id: int, page: int = 0) -> list[GameRecord]:
        """Newest first, `PAGE` at a time."""
        return await self._store.read(lambda tx: tx.games.finished(player_id, PAGE, page * PAGE))

    async def matches_of(self, run_id: int) -> list[GameRecord]:
        """The wins of a run, in order."""
        return await self._store.read(lambda tx: tx.games.won_in_run(run_id))
