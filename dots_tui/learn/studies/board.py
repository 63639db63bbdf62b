"""The study on one analysis board. It is stored from its first change on, and each save joins other windows' work."""

import asyncio
from contextlib import suppress

from dots_tui.errors import Refused
from dots_tui.learn.studies.library import Library, read_study
from dots_tui.learn.studies.queries import StoredStudies, text_of
from dots_tui.learn.studies.records import StudyRecord, checked_name, exported, headers_of, merged, name_of
from dots_tui.learn.variations import Variations
from dots_tui.notation import gamefile
from dots_tui.notation.branches import check_size, main_line
from dots_tui.notation.gamefile import GameFile
from dots_tui.notation.records import Branches
from dots_tui.services import Services


class OpenStudy:
    def __init__(self, services: Services, file: GameFile, shown: int | None = None) -> None:
        self._services, self.library = services, Library(services)
        self.variations = Variations(file.game, shown, file.branches)
        self.name, self.headers = name_of(file), headers_of(file)
        self.record: StudyRecord | None = None
        """The player's own stored study, once there is one."""
        self.source: StudyRecord | None = None
        """Another player's, which this began as."""
        self.trouble: Refused | None = None
        """Why the latest changes are not stored."""
        self._base = self.variations.branches
        self._saving = asyncio.Lock()

    @classmethod
    async def load(cls, services: Services, study_id: int) -> "OpenStudy":
        """Its owner goes on where they last worked, and a reader begins at the start."""
        player_id = await services.account.sign_in()
        record, file = await read_study(services.backend.database, player_id, study_id)
        study = cls(services, file, 0)
        if record.player_id == player_id:
            study.record = record
            study.variations.go(record.game.lines)
        else:
            study.source = record
        return study

    @property
    def stored(self) -> StudyRecord | None:
        return self.record or self.source

    @property
    def as_file(self) -> str:
        return exported(
            self.name, GameFile(self.variations.root.game, self.headers, self.variations.branches)
        )

    async def save(self) -> None:
        """It goes through even if whoever asked is cancelled. A refusal is kept as `trouble`."""
        await asyncio.shield(self._save())

    async def kept(self) -> StudyRecord:
        """Saves it, even if nothing has changed."""
        await self.save()
        if self.trouble:
            raise self.trouble
        assert self.record
        return self.record

    async def catch_up(self) -> None:
        """With what has been done to the stored study elsewhere."""
        if self.trouble:
            return await self.save()
        async with self._saving:
            if not (before := self.record):
                return None
            self.record, text = await self._services.account.read(
                lambda tx, player_id: StoredStudies(tx).own_with_text(player_id, before.id)
            )
            if self.record:
                theirs = await self._services.backend.database.aside(lambda: _branches_in(text))
                if theirs != self._base:
                    self.variations.adopt(merged(self._base, self.variations.branches, theirs))
                self.name, self._base = self.record.name, theirs
        return None

    async def rename(self, typed: str) -> None:
        name = checked_name(typed)
        self.record = await self.library.rename((await self.kept()).id, name)
        self.name = name

    async def share(self, shared: bool) -> None:
        record = self.record if self.record and not shared else await self.kept()
        self.record = await self.library.share(record.id, shared)

    async def _save(self) -> None:
        async with self._saving:
            game, sent = self.variations.here.game, self.variations.branches

            def store(stored: StoredStudies, player_id: int) -> tuple[StudyRecord, Branches]:
                if self.record and stored.own(player_id, study_id := self.record.id):
                    with suppress(Refused):  # Too much for one study, so this window's becomes another.
                        stored.save(study_id, game, joined := self._joined(sent, stored.text(study_id)))
                        return stored.seen_by(player_id, study_id), joined
                study_id = stored.add(player_id, self.name, self.headers, game, sent)
                self.library.count_new()
                return stored.seen_by(player_id, study_id), sent

            try:
                self.record, self._base = await self.library.write(store)
            except Refused as refusal:
                self.trouble = refusal
                return
            self.name, self.trouble = self.record.name, None
            if self._base is not sent:
                self.variations.adopt(merged(sent, self.variations.branches, self._base))

    def _joined(self, mine: Branches, stored_text: str) -> Branches:
        if stored_text == text_of(self.variations.root.game, self._base):
            return mine
        check_size(joined := merged(self._base, mine, _branches_in(stored_text)))
        return joined


def _branches_in(text: str) -> Branches:
    file = gamefile.parse(text)
    return file.branches or main_line(file.game)
