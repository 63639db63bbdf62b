"""How studies are stored."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Row, func, select

from dots_tui.errors import Refused
from dots_tui.learn.studies.records import MAX_STUDIES, StudyRecord, no_such_study
from dots_tui.notation import gamefile, start_name
from dots_tui.notation.gamefile import GameFile
from dots_tui.notation.records import Branches
from dots_tui.rules import Game
from dots_tui.storage.repository import Repository, lines_column, stored_game
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.learn import study

_RECORDS = select(*(column for column in study.c if column is not study.c.text))


def _record(row: Row[Any]) -> StudyRecord:
    game = stored_game(row.size, row.lines)
    return StudyRecord(
        row.id, row.player_id, row.name, row.headers, game, row.line_count, row.shared, row.saved_at
    )


def text_of(game: Game, branches: Branches) -> str:
    return gamefile.write(GameFile(game, {}, branches))


class StoredStudies(Repository):
    """Whatever changes a player's studies holds that player's lock."""

    def of_player(self, player_id: int) -> list[StudyRecord]:
        """The last saved first."""
        query = _RECORDS.where(study.c.player_id == player_id)
        return [*map(_record, self._execute(query.order_by(study.c.saved_at.desc(), study.c.id.desc())))]

    def count(self, player_id: int) -> int:
        return self._execute(select(func.count()).where(study.c.player_id == player_id)).scalar_one()

    def own(self, player_id: int, study_id: int) -> StudyRecord | None:
        row = self._execute(_RECORDS.where(study.c.id == study_id, study.c.player_id == player_id)).first()
        return _record(row) if row else None

    def own_with_text(self, player_id: int, study_id: int) -> tuple[StudyRecord | None, str]:
        record = self.own(player_id, study_id)
        return record, self.text(study_id) if record else ""

    def seen_by(self, player_id: int, study_id: int) -> StudyRecord:
        """Their own, or one that is shared by a player who is not banned."""
        allowed = (study.c.player_id == player_id) | (study.c.shared & ~player.c.banned)
        if row := self._execute(_RECORDS.join(player).where(study.c.id == study_id, allowed)).first():
            return _record(row)
        raise no_such_study(study_id)

    def text(self, study_id: int) -> str:
        if text := self._execute(select(study.c.text).where(study.c.id == study_id)).scalar():
            return str(text)
        raise no_such_study(study_id)

    def add(
        self, player_id: int, name: str, headers: Mapping[str, str], game: Game, branches: Branches
    ) -> int:
        if self.count(player_id) >= MAX_STUDIES:
            raise Refused(
                "too-many-studies", f"You have {MAX_STUDIES} studies, which is the most. Delete one."
            )
        return self._insert(
            study, player_id=player_id, name=name, headers=headers, shared=False, **self._work(game, branches)
        )

    def save(self, study_id: int, game: Game, branches: Branches) -> None:
        self.update(study_id, **self._work(game, branches))

    def _work(self, game: Game, branches: Branches) -> dict[str, object]:
        return {
            "size": start_name(game.start),
            "lines": lines_column(game),
            "text": text_of(game, branches),
            "line_count": len(branches) - 1,
            "saved_at": self._tx.now,
        }

    def update(self, study_id: int, **values: object) -> None:
        self._execute(study.update().where(study.c.id == study_id).values(values))

    def delete(self, study_id: int) -> None:
        self._execute(study.delete().where(study.c.id == study_id))

    def check_merge(self, player_id: int, into_id: int) -> None:
        if self.count(player_id) + self.count(into_id) > MAX_STUDIES:
            raise Refused("too-many-studies", f"Together they would have over {MAX_STUDIES} studies.")

    def merge(self, player_id: int, into_id: int) -> None:
        self._execute(study.update().where(study.c.player_id == player_id).values(player_id=into_id))
