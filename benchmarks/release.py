"""The last release, as a baseline."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "e65960a"
ITS_OWN_PACKAGES = ["asyncssh==2.24.1"]
"""Where it does not run on the versions that are installed."""


@contextmanager
def release_checkout():
    """Yields its folder, and the variables with which Python imports from there."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=Path(__file__).parents[1], check=True, stdout=subprocess.PIPE
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        paths = [folder, str(Path(folder, "server")), str(Path(folder, "packages"))]
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", paths[-1]]
        subprocess.run([*install, *ITS_OWN_PACKAGES], check=True)
        yield folder, {"PYTHONPATH": os.pathsep.join(paths)}
