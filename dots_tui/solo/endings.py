"""A Classic game that Undo reopened has several endings, each under its own ID. Only the latest counts."""

from dataclasses import replace
from itertools import takewhile

from sqlalchemy import ColumnElement, Table, select

from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.games import game, game_player
from dots_tui.storage.tables.learn import correction, reviewed_position


class Endings(Repository):
    def finish(self, player_id: int, old: GameRecord, new: GameRecord) -> None:
        """Stores the last line. The first ending, and any that was shared, can still be opened by its ID."""
        games, earlier = Games(self._tx), self._of(player_id, new.reopens)
        same = next((one for one in earlier if (one.game, one.level) == (new.game, new.level)), None)
        if same:
            games.replace(
                same, replace(same, revision=new.revision, opponent=new.opponent, levels=new.levels)
            )
            games.make_current(same)
            games.delete(old.id)
            self._set_superseded(same.id, False)
        else:
            games.replace(old, new)
        for other in earlier:
            if other is not same:
                self._hand_on(other, same or new)
                if other.shared or other.id == new.reopens:
                    self._set_superseded(other.id, True)
                else:
                    games.delete(other.id)

    def _of(self, player_id: int, first_id: int) -> list[GameRecord]:
        query = select(game.c.id).join(game_player).distinct()
        ended = game_player.c.player_id == player_id, game_player.c.finished_at.is_not(None)
        same_game = game.c.kind == "classic", (game.c.id == first_id) | (game.c.match == first_id)
        return Games(self._tx).several(self._execute(query.where(*ended, *same_game)).scalars().all())

    def _set_superseded(self, game_id: int, superseded: bool) -> None:
        self._execute(game.update().where(game.c.id == game_id).values(superseded=superseded))

    def _hand_on(self, old: GameRecord, new: GameRecord) -> None:
        """What was reviewed and put right holds as far as the two went alike."""
        pairs = zip(old.game.lines, new.game.lines, strict=True)
        alike = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
        position = reviewed_position.c
        known = select(position.line_count).where(position.game_id == new.id, position.exact)
        unknown = position.line_count.not_in(known.correlate(None))
        self._copy(reviewed_position, old, new, (position.line_count <= alike) & unknown)
        self._copy(correction, old, new, correction.c.line_count < alike)

    def _copy(self, table: Table, old: GameRecord, new: GameRecord, which: ColumnElement[bool]) -> None:
        for row in self._execute(select(table).where(table.c.game_id == old.id, which)).mappings().all():
            self._put(table, **{**row, "game_id": new.id})
