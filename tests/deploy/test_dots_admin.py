import os
import subprocess
from pathlib import Path

import pytest

from tests.support.databases import require_program


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can run it")
def test_restore_hands_the_service_a_file_that_only_root_can_read(tmp_path):
    """In the server's place is a program that prints its words and the file, as another user."""
    require_program("runuser", "/usr/sbin", "/sbin")
    script = (Path(__file__).parents[2] / "deploy" / "dots-admin").read_text()
    for old, new in {
        ". /etc/dots.env": "",
        "-u dots": "-u nobody",
        "-R dots": "-R nobody",
        '"$program"': """sh -c 'printf "%s\\n" "$@"; cat "$2"; exit 7' -""",
    }.items():
        script = script.replace(old, new)
    (tmp_path / "my backup.db").write_text("data")
    tmp_path.chmod(0o700)
    words = ["restore", "my backup.db", "--database", "my backup.db"]
    done = subprocess.run(["sh", "-c", script, "-", *words], cwd=tmp_path, capture_output=True, text=True)
    command, copy, *rest = done.stdout.splitlines()
    assert (done.returncode, command, rest) == (7, "restore", ["--database", "my backup.db", "data"])
    assert not Path(copy).parent.exists()
