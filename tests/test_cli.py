"""The `dots` command, as a process."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from dots_tui import __version__
from dots_tui.commands import parse
from tests.support.play import refused

DOTS = [sys.executable, "-m", "dots_tui"]
WHOLE_GAME = "b1 d1 a2 e2 b3 d3 c2 b5 d5 a4 e4 c4"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def dots(*arguments, typed="", **options):
    return subprocess.run([*DOTS, *arguments], input=typed, capture_output=True, text=True, **options)


def last_reply(result):
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.splitlines()[-1])


@pytest.mark.slow
def test_all_my_games_and_all_my_data():
    dots("text", typed=f"classic 2x2 friend\n{WHOLE_GAME.replace(' ', chr(10))}\n")
    assert dots("export", "all").stdout == dots("export", "1").stdout != ""
    assert last_reply(dots("export", "all", "--json"))["games"][0]["lines"] == WHOLE_GAME.split()


@pytest.mark.slow
def test_exports_lose_no_letter_in_an_ascii_locale():
    in_ascii = {"env": os.environ | {"PYTHONIOENCODING": "ascii"}, "encoding": "utf-8"}
    dots("study", "import", "-", typed=(study := "Title: Café\n2x2 b1 {李雷}\n"), **in_ascii)
    assert dots("study", "1", "export", **in_ascii).stdout == study


def test_help_and_version(home):
    assert dots("--version").stdout == f"dots {__version__}\n"
    assert "--vs" in dots("classic", "--help").stdout and not home.exists()


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    "arguments",
    [
        ["dance"],
        ["classic", "--size", "1"],
        ["review"],
        ["review", "missing.txt"],
        ["review", "."],
        ["export", "7"],
    ],
)
def test_a_wrong_call_gets_one_line(arguments):
    result = dots(*arguments)
    assert result.returncode and not result.stdout
    assert result.stderr.startswith("dots: ") and result.stderr.count("\n") == 1


@pytest.mark.parametrize("arguments", [["engine"], ["review", "/etc/passwd"], ["hall", "--json=\x1b"]])
def test_a_server_offers_no_engine_and_reads_no_file(arguments):
    with refused("usage") as caught:
        parse(arguments, remote=True)
    assert caught.value.message.isprintable()


@pytest.mark.slow
def test_without_a_terminal_the_game_is_text_even_in_an_ascii_locale(home):
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = dots("Classic", "--size", "2×3", "--vs", "FRIEND", typed="name 李雷\nb1\n", env=env)
    assert "Classic 2x3" in result.stdout and "Red drew b1" in result.stdout and result.returncode == 0
    assert "Drawn: b1" in dots("classic", "--size", "2x3").stdout
    kept = dots("classic", "--vs", "hard")
    assert "Drawn: b1" in kept.stdout and "classic 2x3 hard" in kept.stderr
    assert (home / "local.db").exists() and dots("hall", "--json").stdout == "[]\n"


@pytest.mark.slow
def test_every_line_that_was_shown_survives_kill_9():
    with subprocess.Popen(
        [*DOTS, "text", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as game:
        game.stdin.write("classic 4x4 easy\nb1\n")
        game.stdin.flush()
        shown = [json.loads(game.stdout.readline()) for _ in range(4)][-1]
        game.kill()
    assert len(shown["lines"]) == 2 and last_reply(dots("text", "--json", typed="classic")) == shown


@pytest.mark.slow
def test_a_finished_game_is_exported_and_reviewed():
    state = last_reply(dots("text", "--json", typed="\n".join(["classic 2x2 friend", *WHOLE_GAME.split()])))
    review = last_reply(dots("review", "-", "--json", typed=dots("export", str(state["id"])).stdout))
    assert [move["line"] for move in review["moves"]] == WHOLE_GAME.split()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["text", "hall"])
def test_a_damaged_database_is_reported_and_kept(home, command):
    home.mkdir()
    (home / "local.db").write_text("precious notes " * 99)
    result = dots(command)
    assert result.returncode == 1 and "damaged" in result.stderr and result.stderr.count("\n") == 1
    assert (home / "local.db").read_text() == "precious notes " * 99


@pytest.mark.slow
def test_a_reader_that_goes_away_causes_no_traceback():
    with subprocess.Popen(
        [*DOTS, "text"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as game:
        game.stdout.close()
        assert game.communicate(b"help\n")[1] == b""


def test_the_first_frame_waits_for_no_heavy_import():
    check = """
import os, sys, dots_tui.cli
from dots_tui.ui.local import local_app

def report(self):
    os.write(1, " ".join(sys.modules).encode())
    os._exit(0)

app = local_app(dots_tui.cli.Services(None), None)
type(app).on_ready = report
app.run(headless=True)
"""
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout.split()
    assert "dots_tui.ui.screens.home" in loaded
    assert not {"numba", "numpy", "sqlalchemy", "alembic", "asyncssh", "chardet"} & set(loaded)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["{} hall > /dev/full", "DOTS_HOME='~no-such-user/x' {} hall"])
def test_trouble_with_the_surroundings_gets_one_line(line):
    result = subprocess.run(line.format(shlex.join(DOTS)), shell=True, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.startswith("dots: ") and result.stderr.count("\n") == 1


@pytest.mark.slow
def test_a_non_blocking_input_is_waited_for():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([*DOTS, "text"], stdin=reading, stdout=subprocess.PIPE, text=True) as game:
        os.close(reading)
        for _ in range(3):
            assert game.stdout.readline()
            os.write(writing, b"hall\n")
        os.close(writing)
