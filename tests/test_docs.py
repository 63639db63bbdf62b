"""The manual's examples run, and its lists are complete."""

import asyncio
import doctest
import re
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from tests.support.clients import new_key
from tests.support.openssh import ssh_command
from tests.support.server import ServerProcess
from tests.support.waiting import until

ROOT = Path(__file__).parents[1]
TEXT_MODE = (ROOT / "docs/text-mode.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
HOLD_BACK = """
import itertools, pathlib, random, time
def choice(lines, count=itertools.count(1)):
    while next(count) >= 10 and not pathlib.Path("go-on").exists():
        pathlib.Path("held").touch()
        time.sleep(0.01)
    return lines[0]
random.choice = choice
"""


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_the_manuals_bots_play_each_other_across_a_restart(tmp_path, sqlite_url, ending):
    """One has a key and the other is a guest. Each holds back its tenth line until the server has gone."""
    bot = re.search(r"```python\n(.*?)```", TEXT_MODE, re.S)[1]
    new_key().write_private_key(tmp_path / "id")
    (tmp_path / "id").chmod(0o600)
    pipe, bots = asyncio.subprocess.PIPE, []
    async with ServerProcess(tmp_path, database=sqlite_url) as server, AsyncExitStack() as running:
        for user in "ada", "guest":
            _, *options = ssh_command(server.port, tmp_path, f"{user}@127.0.0.1")
            command = [sys.executable, "-c", HOLD_BACK + bot, *options]
            bots.append(await asyncio.create_subprocess_exec(*command, stdout=pipe, cwd=tmp_path))
            running.callback(lambda one=bots[-1]: one.returncode is None and one.kill())
        await until((tmp_path / "held").exists)
        await getattr(server, ending)()
        (tmp_path / "go-on").touch()
        await server.start()
        first, second = [(await one.communicate())[0].decode() for one in bots]
    score = re.fullmatch(r"Game 1 ended by boxes \[(\d+), (\d+)\]\n", first)
    assert first == second and int(score[1]) + int(score[2]) == 25
    assert [one.returncode for one in bots] == [0, 0]


def test_the_python_example_runs():
    result = doctest.testfile(str(ROOT / "docs/commands.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_every_text_command_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "dots_tui/text").glob("*.py"))
    words = set(re.findall(r'@verb\(\s*"(\w+)', source))
    assert words and words <= set(re.findall(r"`(\w+)", TEXT_MODE))


def test_every_error_code_of_play_is_listed():
    folders = ["rules", "games", "accounts", "solo", "online", "tournaments", "learn", "text"]
    paths = [ROOT / "dots_tui" / name for name in (*folders, "services.py", "belongings.py")]
    assert all(path.exists() for path in paths)
    source = "".join(one.read_text("utf-8") for path in paths for one in [*path.rglob("*.py")] or [path])
    codes = set(re.findall(r'(?:Refused|Unavailable)\(\s*"([a-z-]+)"', source))
    codes -= {"bad-file", "bad-roster", "no-such-score", "not-banned"}  # Of `dots review`, and of the host.
    codes -= {"bad-option", "no-such-report"}
    codes -= {"no-such-study", "too-many-studies"}  # Text mode has no studies.
    assert codes and codes <= set(re.findall(r"`([a-z-]+)`", TEXT_MODE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
