"""A glance at who played last, for the first frame. SQLModel takes longer to import than that frame may."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from dots_tui.play.accounts.profile import Profile, Settings


def last_profile(path: Path) -> Profile | None:
    """None if there is none, or on any trouble: opening the database properly will explain it."""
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
