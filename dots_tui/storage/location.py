"""Where a database is: a SQLite file or a PostgreSQL URL."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from dots_tui.errors import Refused
from dots_tui.paths import user_path

# Taken as a path, such a slip would start an empty database, with a password in its name.
_MEANT_AS_URL = re.compile(r"^(postgres\w*|sqlite)(\+\w+)?:|\b(host|dbname|password)\s*=|:.*@", re.IGNORECASE)
# libpq takes the rest of a password with a bare / or @ for a host, port or name, and then quotes it.
_HOST = r"(?:\[[^]@/]*\]|[^][@/?:,]*)(?::\d*)?"
_POSTGRES = re.compile(rf"(?:[^:@/?]*(?::[^@/]*)?@|(?![^/]*@)){_HOST}(?:,{_HOST})*(?:/[^@?]*)?(?:\?.*)?")
MALFORMED_URL = (
    "The database URL is malformed. In a password, write % as %25, / as %2F, @ as %40 and & as %26,"
    " or give it in PGPASSWORD."
)


def without_passwords(text: str) -> str:
    text = re.sub(r"((?:password|[?&]\w*%[\w%]*)=)(?!\*\*\*)[^&]*", r"\1***", text)  # A name may be encoded.
    return re.sub(r"(:/+[^:/\s]*):(?!\*\*\*@).*@", r"\1:***@", text)


@dataclass(frozen=True)
class Location:
    path: Path | None = None
    postgres_url: str | None = field(default=None, repr=False)
    """In the form that libpq reads."""

    @classmethod
    def parse(cls, where: str | Path) -> "Location":
        if isinstance(where, Path):
            return cls(where.absolute())
        scheme, is_url, rest = where.strip().partition("://")
        if not is_url:
            rest = f"/{scheme}"
        elif scheme.lower() in ("postgresql", "postgres", "postgresql+psycopg"):
            if not _POSTGRES.fullmatch(rest) or re.match(r"[^/@]*password=[^/]*@", rest):
                raise Refused("bad-database", MALFORMED_URL)
            return cls(postgres_url=f"postgresql://{rest}")
        unusable = scheme.lower() != "sqlite" or "?" in rest if is_url else _MEANT_AS_URL.search(scheme)
        if unusable or not rest.startswith("/") or rest in ("/", "/:memory:"):
            raise Refused("bad-database", "A database is a file's path, sqlite:///PATH or postgresql://...")
        return cls(user_path(rest[1:]))

    @property
    def exists(self) -> bool:
        """Whether it names a SQLite file that is there, as far as this user can see."""
        return self.path is not None and os.path.isfile(self.path)  # noqa: PTH113 (Path's raises if denied)

    def __str__(self) -> str:
        """Safe to show: without the password."""
        return without_passwords(self.postgres_url) if self.postgres_url else str(self.path)
