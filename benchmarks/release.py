"""The first release, as a baseline. Its screens painted on a canvas of their own, which bypassed Textual."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "97a862d"


@contextmanager
def release_checkout():
    """Yields its folder, and the variables with which Python imports from there."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=Path(__file__).parents[1], check=True, stdout=subprocess.PIPE
        )
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        yield folder, {"PYTHONPATH": os.pathsep.join([folder, str(Path(folder, "server"))])}
