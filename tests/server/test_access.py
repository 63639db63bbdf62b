"""A roster makes a server private."""

import asyncssh
import pytest

from dots_server.access import who_gets_in
from dots_server.settings import load_settings
from tests.support.admin import admin, contents
from tests.support.clients import TextClient, connect, new_key
from tests.support.play import refused
from tests.support.roster import with_code
from tests.support.server import ServerProcess, server_here, settings_here
from tests.support.waiting import until
from tests.support.web import visitor


@pytest.fixture
def class_list(tmp_path, monkeypatch):
    monkeypatch.setenv("DOTS_HOME", str(tmp_path))
    (path := tmp_path / "list").write_text("Ada Lovelace")
    return path


async def assert_private(settings):
    for stranger in (None, new_key()):
        with pytest.raises(asyncssh.Error, match="private"):
            await connect(settings.port, stranger, password="")
    async with visitor(settings.web_port) as browser:
        assert (await browser.get("/hall.json"))[0] == 403


async def assert_open(port):
    async with await TextClient.open(port) as guest:
        assert guest.hello["guest"]


async def test_a_server_with_a_roster_is_for_members_unless_it_is_opened(tmp_path, enrol, database_url):
    code = (await enrol("Ada"))["Ada"]
    async with settings_here(tmp_path, database=database_url, web_port=0) as settings:
        await assert_private(settings)
        async with await with_code(settings.port, code) as pupil:
            assert pupil.hello["name"] == "Ada"
    async with server_here(tmp_path, database=database_url, open=True) as port:
        await assert_open(port)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"open": True}], ids=["by default", "on purpose"])
async def test_beside_an_open_server_a_roster_needs_leave(tmp_path, host, class_list, database_url, options):
    async with server_here(tmp_path, database=database_url, **options) as port:
        with refused("open-server") as caught:
            await host("roster", class_list)
        assert "--open" in caught.value.message and not contents(database_url)["player"]
        assert "add --open" in (await host("roster", class_list, "--dry-run")).err
        async with await TextClient.open(port) as guest:
            await guest.ask("notices on", type="ok")
            assert "anyone could see" in (await host("roster", class_list, "--open")).err
            await host("announce", "Welcome")  # The server hears of the roster no later than of this.
            assert "Welcome" in (await guest.next(type="notice"))["message"]
            await assert_open(port)
        with refused("open-server"):
            await host("roster", class_list)
    await host("roster", class_list)
    async with server_here(tmp_path, database=database_url):
        await host("roster", class_list)


@pytest.mark.slow
async def test_a_restored_roster_closes_a_running_server(tmp_path, host, class_list, database_url):
    await admin(tmp_path / "old.db", "roster", class_list)
    await admin(tmp_path / "old.db", "backup", tmp_path / "backup.db")
    async with settings_here(tmp_path, database=database_url, web_port=0) as settings:
        guest = await TextClient.open(settings.port)
        await host("restore", tmp_path / "backup.db")
        async with visitor(settings.web_port) as browser:
            await until(lambda: is_shut(browser))
        await until(lambda: guest.closed)
        await assert_private(settings)
        await host("roster", class_list)
        code = (await host("code", "Ada Lovelace")).out.strip()
        async with await with_code(settings.port, code) as pupil:
            assert pupil.hello["name"] == "Ada Lovelace"
        guest.drop()


async def is_shut(browser):
    return (await browser.get("/hall.json"))[0] == 403


@pytest.mark.slow
async def test_every_process_counts_and_every_process_closes(tmp_path, class_list, postgres):
    url = postgres.new_database()
    await admin(tmp_path / "old.db", "roster", class_list)
    async with (
        settings_here(tmp_path, database=url, web_port=0) as first,
        settings_here(tmp_path, database=url, web_port=0) as second,
        server_here(tmp_path, database=url, members_only=True),
    ):
        with refused("open-server"):
            await admin(url, "roster", class_list)
        await admin(tmp_path / "old.db", "move", url)
        for settings in (first, second):
            async with visitor(settings.web_port) as browser:
                await until(lambda: is_shut(browser))
            await assert_private(settings)


@pytest.mark.slow
async def test_a_killed_server_is_not_in_the_way_and_the_next_says_who_gets_in(
    tmp_path, class_list, sqlite_url, monkeypatch
):
    async with ServerProcess(tmp_path, database=sqlite_url) as server:
        await server.kill()
        await admin(sqlite_url, "roster", class_list)
        await server.start()
        line = (await server.process.stdout.readline()).decode()
        assert line.startswith("members only") and "--open" in line
        assert [event["private"] for event in server.events("started")] == [False, True]


async def test_the_environment_can_give_leave(tmp_path, host, class_list, sqlite_url, monkeypatch):
    async with server_here(tmp_path, database=sqlite_url):
        monkeypatch.setenv("DOTS_OPEN", "true")
        assert "Added 1 player" in (await host("roster", class_list)).err


@pytest.mark.parametrize("other", [{"members_only": True}, {"allowed_keys": "keys"}])
async def test_open_and_private_at_once_is_refused(tmp_path, other):
    with refused("bad-option"):
        async with server_here(tmp_path, open=True, **other):
            pass


def test_the_host_is_told_whenever_a_roster_is_shown_or_shut_out():
    assert who_gets_in(load_settings(), has_roster=False) is None
    assert "see the roster's names" in who_gets_in(load_settings(open=True), has_roster=True)
    assert "add --members-only" in who_gets_in(load_settings(allowed_keys="keys"), has_roster=True)
