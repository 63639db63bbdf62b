"""The key by which clients know this server. It is made once and never replaced."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import asyncssh

from dots_tui.errors import Refused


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
    """A link appears whole or not at all, and of processes that start together only the first makes it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft:  # Mode 600.
        draft.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
