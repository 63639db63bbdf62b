"""What people see in the OpenSSH client."""

import json

from tests.support.clients import connect, new_key
from tests.support.listening import listening
from tests.support.openssh import ssh, ssh_in_terminal
from tests.support.playing import type_line


async def test_a_whole_game_with_no_key_and_no_prompt(port, tmp_path):
    async with ssh_in_terminal(port, tmp_path, "-t", "127.0.0.1", "classic --size 2 --vs friend") as terminal:
        await terminal.sees("Red's turn")
        for line in ("b1", "d1", "b3", "d3", "b5", "d5", "a2", "c2", "e2", "a4", "c4", "e4"):
            type_line(terminal, line)
        await terminal.sees("A draw")
        terminal.type("q")
        assert await terminal.process.wait() == 0
        await terminal.sees("To come back as guest-")
        assert terminal.restored
        assert b"assword" not in terminal.raw
    assert " ssh-ed25519 " in (tmp_path / "known_hosts").read_text()


async def test_a_key_is_the_same_player_each_time(port, tmp_path):
    new_key().write_private_key(tmp_path / "id")
    (tmp_path / "id").chmod(0o600)
    runs = [
        await ssh(port, tmp_path, host, "text --json")
        for host in ("a@127.0.0.1", "b@127.0.0.1", "guest@127.0.0.1")
    ]
    assert [status for status, _, _ in runs] == [0, 0, 0]
    first, second, guest = (json.loads(output) for _, output, _ in runs)
    assert first == second
    assert (first["guest"], guest["guest"]) == (False, True)


async def test_a_refusal_before_login_can_be_read(tmp_path):
    async with listening(max_connections=1) as listener, connect(listener.port):
        status, _, errors = await ssh(listener.port, tmp_path, "127.0.0.1")
    assert (status, "This server is full" in errors) == (255, True)


async def test_a_private_server_says_so(tmp_path):
    new_key().write_public_key(tmp_path / "allowed")
    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        for host in ("127.0.0.1", "guest@127.0.0.1"):
            status, _, errors = await ssh(listener.port, tmp_path, host)
            assert (status, "This server is private" in errors) == (255, True)
