"""Where this machine keeps its databases, host key and caches."""

import os
from pathlib import Path

from dots_tui.errors import Refused, quoted


def user_path(typed: str | Path) -> Path:
    try:
        return Path(typed).expanduser().absolute()
    except RuntimeError:
        raise Refused(
            "bad-path", f"{quoted(str(typed), 200)} names the home folder of an unknown user."
        ) from None


def dots_home() -> Path:
    """`DOTS_HOME`, or else the platform's user data folder. It may not exist yet."""
    if named := os.environ.get("DOTS_HOME", "").strip():
        return user_path(named)
    from platformdirs import user_data_path

    return user_data_path("dots", appauthor=False)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refused("storage-unavailable", f"Cannot use the folder {folder}: {error.strerror}.") from None
    return folder
