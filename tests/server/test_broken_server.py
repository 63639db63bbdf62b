"""A test of a server that cannot open a session fails at once, and says why, whatever it was waiting for."""

import sys

import pytest
from structlog.testing import capture_logs

from dots_tui.ui.app import DotsApp
from tests.support.clients import Terminal
from tests.support.server import ServerProcess, settings_here
from tests.support.waiting import until
from tests.support.web import visitor

BROKEN_SERVER = """
from dots_server.cli import main
from dots_tui.ui.app import DotsApp
DotsApp.__init__ = None
main()
"""


@pytest.fixture
async def broken(tmp_path, sqlite_url, monkeypatch):
    monkeypatch.setattr(DotsApp, "__init__", None)
    async with settings_here(tmp_path, database=sqlite_url, web_port=0) as settings:
        yield settings


async def test_a_crash_in_this_process_ends_any_wait(broken):
    async with await Terminal.open(broken.port):
        with pytest.raises(AssertionError, match="session crashed"):
            await until(lambda: False)


@pytest.mark.slow
async def test_a_crash_in_another_process_ends_any_wait(tmp_path, sqlite_url):
    program = sys.executable, "-c", BROKEN_SERVER, "run"
    async with (
        ServerProcess(tmp_path, program=program, database=sqlite_url) as server,
        await Terminal.open(server.port),
    ):
        with pytest.raises(AssertionError, match="session crashed"):
            await until(lambda: False)


async def test_nothing_is_awaited_on_the_screen_of_a_session_that_has_ended(broken):
    with capture_logs():
        async with await Terminal.open(broken.port) as terminal, visitor(broken.web_port) as browser:
            for screen in (terminal, await browser.socket()):
                with pytest.raises(AssertionError, match="The session ended without"):
                    await screen.sees("Streak")
