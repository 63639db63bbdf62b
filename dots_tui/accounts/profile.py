"""A player, their settings and their keys."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dots_tui.accounts.bans import Ban

PACES = {"slow": 1.0, "normal": 0.5, "fast": 0.2, "instant": 0.0}
"""The least time, in seconds, between two of the computer's lines."""

BROWSER, CODE = "browser:", "code:"
"""How the fingerprints of two kinds of key begin: a browser's cookie, and a resume code."""
FIRST_LOCAL_NAME = "Player"


@dataclass(frozen=True)
class Settings:
    theme: str = "dark"
    ascii: bool = False
    pace: str = "normal"
    challenges: bool = True
    name_asked: bool = False
    bell: bool = True
    talk: bool = True
    """Whether the player hears what others say at a game."""

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Settings":
        return cls(**{name: value for name, value in stored.items() if name in cls.__dataclass_fields__})


@dataclass(frozen=True)
class Profile:
    id: int
    name: str
    guest: bool = False
    settings: Settings = field(default_factory=Settings)
    ban: Ban | None = None

    @property
    def banned(self) -> bool:
        return self.ban is not None


@dataclass(frozen=True)
class Key:
    fingerprint: str
    added_at: float
    lasting: bool = True
    """False for a browser that is signed in only until it closes."""
    came_by: str | None = None
    """The hash of the resume code that such a browser signed in with."""
    salt: str | None = None
    spare: str | None = None
    """The hash of the resume code that a browser's cookie and the salt make."""

    @property
    def is_browser(self) -> bool:
        return self.fingerprint.startswith(BROWSER)

    @property
    def is_code(self) -> bool:
        return self.fingerprint.startswith(CODE)

    @property
    def is_ssh(self) -> bool:
        return not (self.is_browser or self.is_code)

    @property
    def title(self) -> str:
        if self.is_browser:
            return f"Browser {self.fingerprint.removeprefix(BROWSER)[:6]}"
        return "Resume code" if self.is_code else self.fingerprint


def last_profile(path: Path) -> Profile | None:
    """A glance at who played last, for a first frame that cannot wait for SQLModel to load.

    None if there is none, or on any trouble: opening the database properly will explain it.
    """
    try:
        with closing(
            sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=0)
        ) as connection:
            row = connection.execute(
                "SELECT id, name, settings FROM player ORDER BY seen_at DESC LIMIT 1"
            ).fetchone()
        return Profile(row[0], row[1], settings=Settings.of(json.loads(row[2]))) if row else None
    except (sqlite3.Error, ValueError, TypeError, AttributeError):
        return None
