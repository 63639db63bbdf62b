"""A SQLite database as files: who may read them, where they lie, and whether they are still there.

Nothing here opens a database that exists: closing it again would drop SQLite's locks for the whole process.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

MOUNTS = Path("/proc/self/mounts")
_NETWORK = re.compile(r"nfs4?|cifs|smb3|afs|9p|ceph|lustre|vboxsf|fuse\.(sshfs|glusterfs|rclone)")


def create_private(path: Path) -> None:
    """SQLite gives its other files the mode of this one, and reports any failure here better."""
    with suppress(OSError):
        path.resolve().touch(0o600, exist_ok=False)


def make_private(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            part = Path(f"{path.resolve()}{suffix}")
            part.chmod(part.stat().st_mode & 0o700)


def identity(path: Path) -> tuple[int | None, ...]:
    """Changes if the database or its log is deleted or replaced. SQLite would go on writing to the lost file."""
    return _inode(str(path)), _inode(f"{path}-wal")


def _inode(name: str) -> int | None:
    try:
        return os.stat(name).st_ino  # noqa: PTH116 (this runs for every line drawn)
    except OSError:
        return None


def on_network(path: Path) -> bool:
    """As far as Linux or Windows will say."""
    path = path.resolve()
    kinds = {}
    with suppress(OSError):
        for row in os.fsdecode(MOUNTS.read_bytes()).split("\n")[:-1]:
            _, folder, kind, *_ = row.split(" ")
            kinds[Path(folder.replace("\\040", " "))] = kind
    kind = next((kinds[folder] for folder in path.parents if folder in kinds), "")
    return bool(_NETWORK.fullmatch(kind)) or path.drive.startswith("\\\\")
