"""Stored games as one viewer may have them, and sharing. A finished game never changes."""

from functools import partial

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.games.visibility import Viewer, Visibility, no_such_game
from dots_tui.storage import topics
from dots_tui.storage.database import Database
from dots_tui.storage.transaction import Transaction

PAGE = 50


def finished(record: GameRecord) -> GameRecord:
    if not record.over:
        raise Refused("game-in-progress", f"Game {record.id} has not ended yet.")
    return record


def game_to_see(viewer: Viewer, game_id: int, tx: Transaction) -> GameRecord | None:
    return Games(tx).get(game_id) if Visibility(tx).may_see(viewer, game_id) else None


def game_to_watch(viewer: Viewer, game_id: int, tx: Transaction) -> GameRecord | None:
    """Any match of a run that goes on can be watched, and a Classic game only once it has ended."""
    record, visibility = Games(tx).get(game_id), Visibility(tx)
    if record is None or (record.kind == "classic" and not record.over):
        return None
    if record.public or visibility.may_see(viewer, game_id):
        return record
    return record if record.run and visibility.run_goes_on(record.run.id) else None


def watched_as_run(record: GameRecord, tx: Transaction) -> bool:
    """Whether its watchers follow the player from match to match, and not this match alone."""
    return record.run is not None and (not record.over or Visibility(tx).run_goes_on(record.run.id))


class Archive:
    def __init__(self, database: Database, viewer: Viewer) -> None:
        self._database, self._viewer = database, viewer

    async def game(self, game_id: int) -> GameRecord:
        record = await self._database.read(partial(game_to_see, self._viewer, game_id))
        if record is None:
            raise no_such_game(game_id)
        return finished(record)

    async def games_of(self, player_id: int, page: int = 0) -> list[GameRecord]:
        """Newest first, `PAGE` at a time."""
        return await self._database.read(
            lambda tx: Games(tx).finished(player_id, PAGE, page * PAGE, self._viewer)
        )

    async def matches_of(self, run_id: int) -> list[GameRecord]:
        """The wins of a run, in order."""
        return await self._database.read(lambda tx: Games(tx).won_in_run(run_id, self._viewer))

    async def share(self, game_id: int, shared: bool = True) -> GameRecord:
        """Opens one of the viewer's own finished games to everyone, or closes it again."""
        player_id = self._viewer.player_id

        def change(tx: Transaction) -> GameRecord:
            tx.lock(topics.player(player_id))
            record = Games(tx).get(game_id)
            if record is None or player_id not in record.player_ids:
                raise Refused("no-such-game", f"You have no game {game_id}.")
            if not finished(record).live:
                Games(tx).set_shared(game_id, shared)
                tx.notify(topics.solo(record.kind, player_id))
            (changed,) = Games(tx).several([game_id])
            if changed.public and not shared:
                which = "Games between people" if record.live else "The matches of a saved run"
                raise Refused("always-public", f"{which} are always public.")
            return changed

        return await self._database.write(change)
