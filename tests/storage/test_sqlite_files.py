import sqlite3
import stat
from pathlib import Path

import pytest

import dots_tui.storage
from dots_tui.accounts.queries import Bans
from dots_tui.storage import Database, sqlite_files
from tests.support.play import refused


def journal(tx):
    return [
        tx.connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")
    ]


async def test_a_new_database_is_private(tmp_path):
    await (database := Database(tmp_path / "new.db")).open()
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("new.db*")] == [0o600] * 3
    await database.close()


@pytest.mark.parametrize("part", ["", "-wal"])
@pytest.mark.parametrize("replaced", [False, True])
async def test_nothing_is_said_to_be_stored_in_a_file_that_is_gone(database, tmp_path, part, replaced):
    await database.open()
    path = Path(f"{database.location.path}{part}")
    path.rename(tmp_path / "aside")
    if replaced:
        path.touch()
    with refused("storage-unavailable") as caught:
        await database.write(lambda tx: Bans(tx).add("10.0.0.0/8"))
    assert "deleted or replaced" in caught.value.message
    (tmp_path / "aside").replace(path)
    await database.write(lambda tx: Bans(tx).add("192.0.2.0/24"))
    assert await database.read(lambda tx: Bans(tx).networks()) == ["192.0.2.0/24"]


@pytest.mark.parametrize(
    ("kind", "mode"), [("nfs4", ["delete", 3]), ("cifs", ["delete", 3]), ("ext4", ["wal", 3])]
)
async def test_a_network_folder_gets_no_write_ahead_log(tmp_path, monkeypatch, kind, mode):
    path = tmp_path / "my home" / "local.db"
    await (earlier := Database(path)).write(lambda tx: Bans(tx).add("10.0.0.0/8"))
    await earlier.close()
    (mounts := tmp_path / "mounts").write_text(f"a / nfs rw 0 0\nb {tmp_path}/my\\040home {kind} rw 0 0\n")
    monkeypatch.setattr(sqlite_files, "MOUNTS", mounts)
    database = Database(path)
    assert await database.write(journal) == mode
    assert await database.read(lambda tx: Bans(tx).networks()) == ["10.0.0.0/8"]
    await database.close()


def test_only_postgres_is_asked_to_return_rows():
    """SQLite learnt RETURNING in 3.35, and RHEL 9 has 3.34."""
    sources = Path(dots_tui.storage.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if ".returning(" in path.read_text("utf-8")] == ["repository.py"]


async def test_a_sqlite_that_is_too_old_is_named(database, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with refused("bad-database") as caught:
        await database.open()
    assert "SQLite 3.24 or later" in caught.value.message
