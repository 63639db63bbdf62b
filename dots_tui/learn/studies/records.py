"""A study, its limits, and how two windows' changes to one are joined."""

from collections.abc import Mapping
from dataclasses import dataclass

from dots_tui.errors import Refused, quoted
from dots_tui.games.records import parse_id
from dots_tui.notation import gamefile
from dots_tui.notation.gamefile import GameFile
from dots_tui.notation.positions import describe_start
from dots_tui.notation.records import Branches
from dots_tui.rules import Game

MAX_STUDIES = 200
MAX_NAME = 60
MAX_TYPED_COMMENT = 1000
KEPT_HEADERS = ("red", "blue", "player 1", "player 2", "date", "result", "note", "notes", "comment")
_MAX_HEADER = 1000


@dataclass(frozen=True)
class StudyRecord:
    """All of a study but its lines and comments."""

    id: int
    player_id: int
    name: str
    """Empty until it is given one."""
    headers: Mapping[str, str]
    game: Game
    """What was on the board when it was last saved."""
    line_count: int
    shared: bool
    saved_at: float

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        if {"red", "blue"} <= self.headers.keys():
            return f"{self.headers['red']} v {self.headers['blue']}"
        return f"{describe_start(self.game.start)} study"


def no_such_study(named: object) -> Refused:
    return Refused("no-such-study", f"There is no study {named}, or it is not shared.")


def parse_study_id(text: str) -> int:
    try:
        return parse_id(text)
    except Refused:
        raise no_such_study(quoted(text)) from None


def one_row(text: str) -> str:
    return " ".join("".join(one if one.isprintable() else " " for one in text).split())


def checked_name(typed: str) -> str:
    if len(name := one_row(typed)) > MAX_NAME:
        raise Refused("bad-name", f"A study's name can have at most {MAX_NAME} characters.")
    return name


def name_of(file: GameFile) -> str:
    return one_row(file.headers.get("title", ""))[:MAX_NAME].strip()


def headers_of(file: GameFile) -> dict[str, str]:
    return {key: one_row(file.headers[key])[:_MAX_HEADER] for key in KEPT_HEADERS if file.headers.get(key)}


def exported(name: str, file: GameFile) -> str:
    headers = {"title": name, **headers_of(file)}
    named = {key.capitalize(): value for key, value in headers.items() if value}
    return gamefile.write(GameFile(file.game, named, file.branches))


def merged(base: Branches, mine: Branches, theirs: Branches) -> Branches:
    """Both sides' changes to `base`. A line that one deleted stays if the other has added to it."""
    changed = {path for side in (mine, theirs) for path, text in side.items() if base.get(path) != text}
    needed = {path[:count] for path in changed for count in range(len(path) + 1)}

    def comment(before: str, own: str, other: str) -> str:
        if own in (before, other):
            return other
        return own if other == before else f"{other}\n{own}".strip()

    return {
        path: comment(before := base.get(path, ""), mine.get(path, before), theirs.get(path, before))
        for path in {**theirs, **mine}
        if path in needed or (path in mine and path in theirs)
    }
