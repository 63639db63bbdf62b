"""`dots-server run` as a process."""

import asyncio
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import asyncssh
import pytest

from dots_server.settings import Settings, flag, load_settings
from dots_tui import __version__
from tests.support.clients import Terminal, TextClient, new_key
from tests.support.playing import type_line
from tests.support.server import DOTS_SERVER, ServerProcess, environment


def call(home, *arguments, **variables):
    return subprocess.run(
        [*DOTS_SERVER, *arguments],
        env=environment(home, **variables),
        capture_output=True,
        text=True,
        timeout=90,
    )


def assert_refused(result, reason):
    assert (result.stdout, result.stderr.count("\n")) == ("", 1), result.stderr
    assert result.returncode in (1, 2)
    assert reason in result.stderr


@pytest.mark.slow
async def test_kill_loses_no_line_and_the_host_key_survives_a_start_from_another_folder(tmp_path):
    key, home = new_key(), tmp_path / "home"
    async with ServerProcess(home) as server:
        terminal = await Terminal.open(server.port, "classic --vs friend", key)
        host_key = terminal.connection.get_server_host_key()
        await terminal.sees("Red's turn")
        type_line(terminal, "d3")
        await terminal.sees("Blue's turn")
        await server.kill()
    bare = {"DOTS_HOME": str(home), "DOTS_PORT": "1"}
    async with ServerProcess(home, cwd=tmp_path, env=bare, port=server.port) as server:
        client = await TextClient.open(server.port, key)
        assert (await client.ask("classic"))["lines"] == ["d3"]
        assert client.connection.get_server_host_key() == host_key
    assert (home / "server.db").exists()


@pytest.mark.slow
async def test_closing_the_hosts_terminal_restores_the_players(tmp_path, sqlite_url):
    heeding_hangups = (
        "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); import dots_server.cli as c; c.main()"
    )
    program = (sys.executable, "-c", heeding_hangups, "run")
    async with ServerProcess(tmp_path, database=sqlite_url, program=program) as server:
        terminal = await Terminal.open(server.port)
        await terminal.sees("Streak")
        server.process.send_signal(signal.SIGHUP)
        assert (await terminal.ended(), terminal.restored) == (1, True)


async def test_sigterm_tells_players_restores_their_terminals_and_waits_for_nobody(tmp_path, sqlite_url):
    async with ServerProcess(tmp_path, database=sqlite_url) as server:
        terminal, stalled = await Terminal.open(server.port, "streak"), await Terminal.open(server.port)
        client = await TextClient.open(server.port)
        await terminal.sees("AI draws first"), await stalled.sees("Streak")
        stalled.connection._transport.pause_reading()
        with socket.create_connection(("127.0.0.1", server.port)):
            assert await server.stop() == 0
        assert (await terminal.ended(), await client.ended(), terminal.restored) == (1, 1, True)
        assert "shutting down" in terminal.after_app
        assert "shutting down" in client.stderr and await client.next(type="notice", code="stopping")
        assert [event["reason"] for event in server.events("session ended")] == ["shutdown"] * 3
        assert "error" not in server.log
        stalled.drop()


@pytest.mark.slow
async def test_a_second_run_on_one_sqlite_file_is_refused_by_any_name(tmp_path):
    (tmp_path / "alias.db").symlink_to(tmp_path / "server.db")
    async with ServerProcess(tmp_path) as server:
        for database in ((), ("--database", f"sqlite:///{tmp_path}/alias.db")):
            result = await asyncio.to_thread(call, tmp_path, "run", "--port", "0", *database)
            assert_refused(result, "Another server is running")
        assert (await TextClient.open(server.port)).hello["guest"]


@pytest.mark.slow
async def test_logs_and_metrics_tell_of_sessions_but_not_of_what_was_typed(tmp_path, sqlite_url):
    async with ServerProcess(tmp_path, database=sqlite_url, metrics_port=0, max_connections=2) as server:
        client, terminal = (
            await TextClient.open(server.port),
            await Terminal.open(server.port, "room hideout"),
        )
        await terminal.tap_on("Skip")
        await terminal.sees("hideout")
        await client.ask("room hideout", type="state")
        link = await client.ask("link", type="link")
        await client.ask(f"resume {client.hello['resume']}")
        await client.ask("xyzzy", type="error")
        with pytest.raises(asyncssh.DisconnectError):
            await TextClient.open(server.port)
        _, metrics = await server.get("/metrics")
        for line in ("dots_connections 2.0", 'dots_sessions{mode="app"} 1.0', 'reason="server-full"} 1.0'):
            assert line in metrics
        assert (await server.get("/health"), (await server.get("/"))[0]) == ((200, "ok\n"), 404)
        await server.stop()
        assert [event["address"] for event in server.events("session began")] == ["127.0.0.1"] * 2
        assert all(line.startswith("{") for line in server.log.splitlines())
        assert not [
            text for text in (client.hello["resume"], link["code"], "xyzzy", "hideout") if text in server.log
        ]


@pytest.mark.slow
async def test_the_health_check_fails_while_the_database_is_locked(tmp_path):
    async with ServerProcess(tmp_path, metrics_port=0) as server:
        with closing(sqlite3.connect(tmp_path / "server.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            await server.health_becomes(503)
        await server.health_becomes(200)


@pytest.mark.slow_variants
@pytest.mark.parametrize(
    ("arguments", "variables", "reason"),
    [
        (["--port", "70000"], {}, "--port cannot be '70000'"),
        ([], {"DOTS_IDLE_SECONDS": "soon"}, "DOTS_IDLE_SECONDS cannot be 'soon'"),
        (["--trusted-proxies", "10.0.0.0/99"], {}, "--trusted-proxies cannot be"),
        (["--public-address", "host; rm"], {}, "write it as"),
        (["--prot", "1"], {}, "No such option"),
        (["--database", "mysql://localhost/dots"], {}, "postgresql://"),
    ],
)
def test_a_wrong_call_gets_one_line(tmp_path, arguments, variables, reason):
    assert_refused(call(tmp_path, "run", *arguments, **variables), reason)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["host_key", "server.db"])
def test_a_damaged_file_is_reported_and_kept(tmp_path, name):
    (tmp_path / name).write_text("junk" * 1000)
    assert_refused(call(tmp_path, "run", "--port", "0"), "damaged")
    assert (tmp_path / name).read_text() == "junk" * 1000


@pytest.mark.slow
def test_a_port_in_use_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(call(tmp_path, "run", DOTS_PORT=str(taken.getsockname()[1])), "already in use")


def test_every_option_is_in_the_help_and_the_manual(tmp_path):
    assert call(tmp_path, "--version").stdout == f"dots-server {__version__}\n"
    usage = call(tmp_path, "run", "--help").stdout
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text()
    assert [
        name for name in Settings.model_fields if flag(name) not in usage or flag(name) not in manual
    ] == []


def test_options_win_over_the_environment(monkeypatch):
    for name, value in {"PORT": " 22 ", "MAX_ROWS": "50", "DATABASE": "", "LOG_FORMAT": "Text"}.items():
        monkeypatch.setenv(f"DOTS_{name}", value)
    settings = load_settings(max_rows="60", port=None)
    assert (settings.port, settings.max_rows, settings.database, settings.log_format) == (
        22,
        60,
        None,
        "text",
    )
