"""Which games are news to a player, and whose Atom feed lies at which address."""

import secrets
from collections.abc import Collection, Mapping
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, case, select

from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.games import game_player
from dots_tui.storage.tables.online import atom, offer

TOKEN_BYTES = 16
_UNTOLD = game_player.c.news == "untold"


class StoredNews(Repository):
    """A game is news at most once at a time: its end takes the place of its beginning."""

    def set_for(self, game_id: int, sides: Collection[int]) -> None:
        """To the other side it is none, whatever it was."""
        self._set(case((game_player.c.side.in_(sides), "untold")), game_player.c.game_id == game_id)

    def untold(self, player_id: int, limit: int) -> list[int]:
        """The games' ids, newest first."""
        query = select(game_player.c.game_id).where(_UNTOLD, game_player.c.player_id == player_id)
        return [*self._execute(query.order_by(game_player.c.game_id.desc()).limit(limit)).scalars()]

    def mark_told(self, player_id: int, game_ids: Collection[int]) -> None:
        self._set("told", _UNTOLD, game_player.c.player_id == player_id, game_player.c.game_id.in_(game_ids))

    def mark_untold(self, player_id: int, game_ids: Collection[int]) -> None:
        self._set("untold", game_player.c.player_id == player_id, game_player.c.game_id.in_(game_ids))

    def ended_since(self, time: float, player_id: int, limit: int) -> list[int]:
        """Told or not, and the last to end first."""
        ended_at = game_player.c.finished_at
        query = select(game_player.c.game_id).where(
            game_player.c.player_id == player_id, ended_at > time, game_player.c.news.is_not(None)
        )
        return [*self._execute(query.order_by(ended_at.desc()).limit(limit)).scalars()]

    def challenged_at(self, player_id: int) -> dict[int, float]:
        """By the offers' ids."""
        query = select(offer.c.id, offer.c.made_at).where(offer.c.target_id == player_id)
        return {row.id: row.made_at or 0.0 for row in self._execute(query)}

    def forget(self, player_id: int) -> None:
        self._set(None, game_player.c.player_id == player_id, game_player.c.news.is_not(None))

    def _set(self, news: ColumnElement[str] | str | None, *which: ColumnElement[bool]) -> None:
        self._execute(game_player.update().where(*which).values(news=news))


class AtomTokens(Repository):
    def of(self, player_id: int) -> str | None:
        return self._execute(select(atom.c.token).where(atom.c.player_id == player_id)).scalar()

    def renew(self, player_id: int) -> str:
        token = secrets.token_hex(TOKEN_BYTES)
        if not self._execute(atom.update().where(atom.c.player_id == player_id).values(token=token)).rowcount:
            self._put(atom, player_id=player_id, token=token, uuid=str(uuid4()))
        return token

    def owner(self, token: str) -> tuple[int, UUID] | None:
        """The player's id, and their feed's."""
        row = self._execute(select(atom).where(atom.c.token == token)).first()
        return (row.player_id, UUID(row.uuid)) if row else None

    def by_feed(self) -> dict[str, str]:
        return {row.uuid: row.token for row in self._execute(select(atom))}

    def put_back(self, tokens: Mapping[str, str]) -> None:
        """After a restore, so that an address which was replaced stays ended, and its successor works."""
        for uuid, token in self.by_feed().items():
            if tokens.get(uuid, token) != token:
                self._execute(atom.update().where(atom.c.token == token).values(token=tokens[uuid]))

    def merge(self, player_id: int, into_id: int) -> None:
        """Where both have one, that of the profile which remains is kept."""
        if self.of(into_id) is None:
            self._execute(atom.update().where(atom.c.player_id == player_id).values(player_id=into_id))
