"""The key by which clients know this server. It is made once and never replaced."""

import errno
import fcntl
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncssh

from dots_tui.errors import Refused

_NO_HARD_LINKS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EMLINK)


def load_host_key(path: Path) -> asyncssh.SSHKey:
    try:
        if not path.exists():
            _create(path)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise Refused("host-key", f"Cannot use the host key {path}: {error.strerror}.") from None
    except ValueError:
        raise Refused(
            "host-key",
            f"The host key {path} is damaged or has a passphrase. Restore it, or delete it to get a new one,"
            " about which returning players' clients will warn.",
        ) from None


def _create(path: Path) -> None:
    """The key appears whole or not at all, and of processes that start together only the first makes it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # Mode 600.
    try:
        with os.fdopen(descriptor, "wb") as draft:
            draft.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            draft.flush()
            os.fsync(descriptor)
        os.link(name, path)
    except FileExistsError:
        pass
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        _rename_unless_taken(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def _rename_unless_taken(draft: Path, path: Path) -> None:
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        with suppress(OSError):  # Without locks either, processes must not make their first start together.
            fcntl.flock(folder, fcntl.LOCK_EX)
        if not path.exists():
            draft.rename(path)
    finally:
        os.close(folder)
