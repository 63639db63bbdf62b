import os
import subprocess
from pathlib import Path

import pytest

from tests.support.databases import require_program

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can run it")


def dots_admin(folder, program, *words):
    """In the server's place is a shell command, run as another user, in a folder that only root can read."""
    require_program("runuser", "/usr/sbin", "/sbin")
    script = (Path(__file__).parents[2] / "deploy" / "dots-admin").read_text()
    for old, new in {
        ". /etc/dots.env": "",
        "-u dots": "-u nobody",
        "-R dots": "-R nobody",
        '"$program"': f"sh -c '{program}' -",
    }.items():
        script = script.replace(old, new)
    folder.chmod(0o700)
    return subprocess.run(["sh", "-c", script, "-", *words], cwd=folder, capture_output=True, text=True)


def test_restore_hands_the_service_a_file_that_only_root_can_read(tmp_path):
    (tmp_path / "my backup.db").write_text("data")
    words = ["restore", "my backup.db", "--database", "my backup.db"]
    done = dots_admin(tmp_path, 'printf "%s\\n" "$@"; cat "$2"; exit 7', *words)
    command, copy, *rest = done.stdout.splitlines()
    assert (done.returncode, command, rest) == (7, "restore", ["--database", "my backup.db", "data"])
    assert not Path(copy).parent.exists()


def test_roster_reads_roots_list_and_leaves_the_cards_beside_the_earlier_ones(tmp_path):
    for names in ("Ada", "Bob"):
        (tmp_path / "list").write_text(names)
        done = dots_admin(tmp_path, 'cat "$2" > "$4"', "roster", "list", "--cards", "my cards.html")
        assert done.returncode == 0, done.stderr
    assert [path.read_text() for path in sorted(tmp_path.glob("my cards*"))] == ["Bob", "Ada"]
    assert (tmp_path / "my cards.html").stat().st_mode & 0o777 == 0o600
    done = dots_admin(tmp_path, "echo ran", "roster", "list", "--cards=no/folder.html")
    assert (done.returncode, done.stdout) == (1, "")


def test_roster_keeps_its_options_whole_and_a_workbook_intact(tmp_path):
    (tmp_path / "7 b.xlsx").write_bytes(b"PK\x03\x04\0\r\n")
    options = ["--columns", "First name,Surname", "--sheet", "7 b", "--another", "Emma Stone", "--open"]
    done = dots_admin(tmp_path, 'wc -c < "$2"; shift 2; printf "%s\\n" "$@"', "roster", "7 b.xlsx", *options)
    assert done.stdout.splitlines() == ["7", *options]
