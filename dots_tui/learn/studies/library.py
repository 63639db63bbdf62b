"""What a player can do with whole studies."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from dots_tui.accounts.identity import existing
from dots_tui.errors import Refused
from dots_tui.learn.studies.queries import StoredStudies
from dots_tui.learn.studies.records import StudyRecord, checked_name, headers_of, name_of
from dots_tui.notation import gamefile
from dots_tui.notation.branches import main_line
from dots_tui.notation.gamefile import GameFile
from dots_tui.services import Services
from dots_tui.storage import Database, topics
from dots_tui.storage.transaction import Transaction

T = TypeVar("T")


async def read_study(database: Database, player_id: int, study_id: int) -> tuple[StudyRecord, GameFile]:
    """One of the player's own, or a shared one."""

    def read(tx: Transaction) -> tuple[StudyRecord, str]:
        return StoredStudies(tx).seen_by(player_id, study_id), StoredStudies(tx).text(study_id)

    record, text = await database.read(read)
    file = await database.aside(lambda: gamefile.parse(text))
    return record, replace(file, headers={"title": record.name, **record.headers})


class Library:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def studies(self) -> list[StudyRecord]:
        return await self._services.account.read(lambda tx, player_id: StoredStudies(tx).of_player(player_id))

    async def add(self, file: GameFile) -> StudyRecord:
        if file.game.seats > 2:
            raise Refused("bad-file", "Analysis is for two players.")
        branches = file.branches or main_line(file.game)

        def add(stored: StoredStudies, player_id: int) -> StudyRecord:
            study_id = stored.add(player_id, name_of(file), headers_of(file), file.game.after(0), branches)
            self.count_new()
            return stored.seen_by(player_id, study_id)

        return await self.write(add)

    async def rename(self, study_id: int, name: str) -> StudyRecord:
        return await self._update(study_id, name=checked_name(name))

    async def share(self, study_id: int, shared: bool) -> StudyRecord:
        if self._services.account.local:
            raise Refused("server-only", "Only a server can share a study. Export it, and send the file.")
        return await self._update(study_id, shared=shared)

    async def delete(self, study_id: int) -> StudyRecord:
        def delete(stored: StoredStudies, player_id: int) -> StudyRecord:
            record = _own(stored, player_id, study_id)
            stored.delete(study_id)
            return record

        return await self.write(delete)

    def link_to(self, record: StudyRecord) -> str:
        site = self._services.web_url
        return f"{site}/study/{record.id}" if site and record.shared else ""

    def count_new(self) -> None:
        self._services.backend.quota.add_study(self._services.account.address)

    async def _update(self, study_id: int, **values: object) -> StudyRecord:
        def update(stored: StoredStudies, player_id: int) -> StudyRecord:
            stored.update(_own(stored, player_id, study_id).id, **values)
            return _own(stored, player_id, study_id)

        return await self.write(update)

    async def write(self, change: Callable[[StoredStudies, int], T]) -> T:
        player_id = await self._services.account.sign_in()

        def locked(tx: Transaction) -> T:
            tx.lock(topics.player(player_id))
            return change(StoredStudies(tx), existing(tx, player_id).id)

        return await self._services.backend.database.write(locked)


def _own(stored: StoredStudies, player_id: int, study_id: int) -> StudyRecord:
    if record := stored.own(player_id, study_id):
        return record
    raise Refused("no-such-study", f"You have no study {study_id}.")
