"""The open reports."""

from dataclasses import dataclass

from sqlalchemy import func, select

from dots_tui.accounts.profile import Profile
from dots_tui.notation.words import moment
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.accounts import player
from dots_tui.storage.tables.civility import report
from dots_tui.storage.tables.games import meetings, mine, theirs
from dots_tui.storage.tables.online import remark

_by, _about = player.alias("reporter"), player.alias("reported")
_OPEN = (
    select(report, _by.c.name.label("by"), _about.c.name.label("about"))
    .join(_by, _by.c.id == report.c.player_id)
    .join(_about, _about.c.id == report.c.about_id)
    .order_by(report.c.id)
)


@dataclass(frozen=True)
class Said:
    name: str
    text: str
    at: str


@dataclass(frozen=True)
class Report:
    id: int
    by: str
    about: str
    named: str
    """What `about` was called at the time."""
    text: str
    at: float
    game_id: int | None
    talk: tuple[Said, ...]


class Reports(Repository):
    def open(self) -> list[Report]:
        """Oldest first."""
        return [
            Report(
                row.id,
                row.by,
                row.about,
                row.named,
                row.text,
                row.made_at,
                row.game_id,
                tuple(
                    Said(row.by if one["yours"] else row.about, one["text"], one["at"]) for one in row.talk
                ),
            )
            for row in self._execute(_OPEN)
        ]

    def count(self) -> int:
        return self._execute(select(func.count()).select_from(report)).scalar_one()

    def count_by(self, player_id: int, since: float) -> int:
        lately = report.c.player_id == player_id, report.c.made_at > since
        return self._execute(select(func.count()).where(*lately)).scalar_one()

    def add(self, player_id: int, about: Profile, text: str) -> int:
        """With their last game together. Nobody else's words are copied: those would outlive their profile."""
        together = mine.c.player_id == player_id, theirs.c.player_id == about.id
        game_id = self._execute(
            select(func.max(mine.c.game_id)).select_from(meetings).where(*together)
        ).scalar()
        said = select(remark).where(
            remark.c.game_id == game_id, remark.c.player_id.in_([player_id, about.id]), ~remark.c.by_spectator
        )
        talk = [
            {"yours": row.player_id == player_id, "text": row.text, "at": moment(row.said_at)}
            for row in self._execute(said.order_by(remark.c.id))
        ]
        return self._insert(
            report,
            player_id=player_id,
            about_id=about.id,
            named=about.name,
            text=text,
            made_at=self._tx.now,
            game_id=game_id,
            talk=talk,
        )

    def remove(self, report_id: int) -> bool:
        return bool(self._execute(report.delete().where(report.c.id == report_id)).rowcount)

    def merge(self, player_id: int, into_id: int) -> None:
        for column in (report.c.player_id, report.c.about_id):
            self._execute(report.update().where(column == player_id).values({column: into_id}))
