"""Checks that a database is ours, and brings it up to date."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from dots_tui.errors import Refused
from dots_tui.storage import faults

MIGRATIONS = Path(__file__).with_name("migrations")
_VERSION = text("SELECT version_num FROM alembic_version")


@cache
def known_versions() -> list[str]:
    """Oldest first. Read from the file names, because importing Alembic takes longer than starting a game."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_current(connection: Connection) -> bool:
    """Refuses a database that this version must not write to."""
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables:
            raise Refused(
                "storage-foreign", "The database holds another program's tables. It was left as it is."
            )
        return False
    version = connection.execute(_VERSION).scalar()
    if version not in known_versions():
        raise Refused(
            "storage-newer",
            "The database is from a newer version of Dots. It was left as it is; upgrade Dots.",
        )
    return bool(version == known_versions()[-1])


def check_unchanged(connection: Connection) -> None:
    """First in a transaction, which no migration can then overlap."""
    if connection.execute(_VERSION).scalar() != known_versions()[-1]:
        raise faults.migrated()


def migrate(connection: Connection) -> None:
    """Runs within the caller's transaction, so a failure leaves the old version whole."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql" and inspect(connection).has_table("alembic_version"):
        connection.exec_driver_sql("LOCK TABLE alembic_version")  # Holds up `check_unchanged` elsewhere.
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
