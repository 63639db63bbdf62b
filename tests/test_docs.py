"""The manual's examples run, and its lists are complete."""

import asyncio
import doctest
import re
import sys
from pathlib import Path

import pytest

from dots_tui.text.account_verbs import AccountVerbs
from dots_tui.text.game_verbs import GameVerbs
from dots_tui.text.online_verbs import OnlineVerbs
from tests.support.databases import require_program
from tests.support.server import server_here

ROOT = Path(__file__).parents[1]
TEXT_MODE = (ROOT / "docs/text-mode.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


async def test_two_of_the_manuals_bots_play_each_other(tmp_path):
    require_program("ssh")
    bot = re.search(r"```python\n(.*?)```", TEXT_MODE, re.S)[1]
    options = ["-F/dev/null", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"]
    async with server_here(tmp_path) as port:
        command = [sys.executable, "-c", bot, *options, f"-p{port}", "guest@127.0.0.1"]
        bots = [
            await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE) for _ in range(2)
        ]
        first, second = [(await one.communicate())[0].decode() for one in bots]
    score = re.fullmatch(r"Game \d+ ended by boxes \[(\d+), (\d+)\]\n", first)
    assert first == second and int(score[1]) + int(score[2]) == 25


def test_the_python_example_runs():
    result = doctest.testfile(str(ROOT / "docs/commands.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_every_text_command_is_listed():
    methods = [method for group in (GameVerbs, AccountVerbs, OnlineVerbs) for method in vars(group).values()]
    words = {method.verb[0].split()[0] for method in methods if hasattr(method, "verb")}
    assert words and words <= set(re.findall(r"`(\w+)", TEXT_MODE))


def test_every_error_code_of_play_is_listed():
    folders = ["dots_tui/rules", "dots_tui/play", "dots_tui/text", "server/dots_server/online"]
    source = "".join(path.read_text("utf-8") for folder in folders for path in (ROOT / folder).glob("*.py"))
    codes = set(re.findall(r'(?:Refused|Unavailable)\(\s*"([a-z-]+)"', source))
    codes.remove("bad-file")  # Only `dots review` reads a file.
    assert codes and codes <= set(re.findall(r"`([a-z-]+)`", TEXT_MODE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
