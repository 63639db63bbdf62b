"""OpenSSH, Dropbear, PuTTY and paramiko against a whole server."""

import asyncio
import json
import os
import subprocess

import asyncssh
import paramiko
import pytest
from structlog.testing import capture_logs

from dots_server.ssh.host_key import load_host_key
from tests.support.clients import connect, new_key
from tests.support.databases import require_program
from tests.support.listening import listening
from tests.support.openssh import ssh, ssh_command
from tests.support.other_clients import CLIENTS, paramiko_client, run_with
from tests.support.server import server_here
from tests.support.waiting import PATIENCE, until

GAME = b"classic 2x2 friend\nb1\nkeys\n"


async def plays(client, port, folder, user, key):
    """The fingerprints of the profile as which it drew a line."""
    host_key = load_host_key(folder / "host_key")
    output = await run_with(client, port, host_key, folder, user, key, "text --json", GAME)
    hello, _, state, keys = map(json.loads, output.splitlines())
    assert (hello["guest"], state["lines"]) == (not keys["keys"], ["b1"])
    return json.dumps(keys["keys"])


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("algorithm", ["ssh-ed25519", "ssh-rsa"])
async def test_with_a_key(port, tmp_path, client, algorithm):
    key = asyncssh.generate_private_key(algorithm)
    assert key.get_fingerprint() in await plays(client, port, tmp_path, "דני1", key)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("user", ["guest", "ada"])
async def test_without_a_key(port, tmp_path, client, user):
    assert await plays(client, port, tmp_path, user, None) == "[]"


@pytest.mark.slow_variants
@pytest.mark.parametrize("client", CLIENTS)
async def test_a_host_key_of_another_kind(tmp_path, sqlite_url, client):
    asyncssh.generate_private_key("ssh-rsa").write_private_key(tmp_path / "host_key")
    async with server_here(tmp_path, database=sqlite_url) as port:
        assert await plays(client, port, tmp_path, "guest", None) == "[]"


async def test_a_client_that_knows_only_sha_1_accepts_an_rsa_host_key(tmp_path, sqlite_url):
    (key := asyncssh.generate_private_key("ssh-rsa")).write_private_key(tmp_path / "host_key")
    async with (
        server_here(tmp_path, database=sqlite_url) as port,
        connect(port, server_host_key_algs=["ssh-rsa"]) as connection,
    ):
        assert connection.get_server_host_key().public_data == key.public_data


@pytest.mark.slow
@pytest.mark.parametrize("client", CLIENTS)
async def test_more_input_than_a_window_holds(port, tmp_path, client):
    host_key, file = load_host_key(tmp_path / "host_key"), b"1x1 b1" + b" " * 300_000 + b"a2"
    report = await run_with(client, port, host_key, tmp_path, "guest", None, "review - --json", file)
    assert [move["line"] for move in json.loads(report)["moves"]] == ["b1", "a2"]


async def test_a_client_that_prefers_a_post_quantum_key_exchange_gets_it(port):
    chosen = []

    class Watching(asyncssh.SSHClient):
        def validate_host_public_key(self, *_):
            chosen.append(self.connection._kex.algorithm)
            return True

        def connection_made(self, connection):
            self.connection = connection

    preferred = ["mlkem768x25519-sha256", "curve25519-sha256"]
    async with connect(port, kex_algs=preferred, client_factory=Watching, known_hosts=([], [], [])):
        assert chosen == [b"mlkem768x25519-sha256"]


@pytest.mark.parametrize("password", ["", "hunter2", "דני1"])
async def test_openssh_with_only_a_password_is_a_guest(port, tmp_path, password):
    askpass = tmp_path / "askpass"
    askpass.write_text(f"#!/bin/sh\necho {password}\n", encoding="utf-8")
    askpass.chmod(0o700)
    output = await asyncio.to_thread(
        subprocess.check_output,
        ssh_command(port, tmp_path, "-oPreferredAuthentications=password", "ada@127.0.0.1", "text --json"),
        env={"PATH": os.environ["PATH"], "SSH_ASKPASS": askpass, "SSH_ASKPASS_REQUIRE": "force"},
        input=b"",
        timeout=PATIENCE,
    )
    assert json.loads(output)["guest"]


@pytest.mark.parametrize("user", [b"Jos\xe9", "🎲", "a" * 2000], ids=["latin-1", "emoji", "long"])
async def test_any_user_name_is_ignored(port, tmp_path, user):
    status, output, _ = await ssh(port, tmp_path, "-l", user, "127.0.0.1", "hall --json")
    assert (status, output) == (0, "[]\n")


@pytest.mark.slow
async def test_puttys_short_rsa_signatures_are_accepted(port, tmp_path):
    """With a key of this length, most are short."""
    options = ["-q", "-t", "rsa", "-b", "2049", "--new-passphrase", os.devnull, "-O", "private-openssh"]
    subprocess.run([require_program("puttygen"), *options, "-o", tmp_path / "made"], check=True)
    key = asyncssh.read_private_key(tmp_path / "made")
    for _ in range(6):
        assert key.get_fingerprint() in await plays("putty", port, tmp_path, "ada", key)


async def test_paramiko_may_try_a_second_key(tmp_path):
    files = [str(tmp_path / name) for name in ("wrong", "right")]
    for file in files:
        (key := new_key()).write_private_key(file)
    key.write_public_key(tmp_path / "allowed")

    def log_in(port):
        with paramiko_client(
            port, "ada", pkey=paramiko.PKey.from_path(files[0]), key_filename=files[1]
        ) as client:
            return client.exec_command("")[1].read(50).decode()

    async with listening(allowed_keys=tmp_path / "allowed") as listener:
        assert await asyncio.to_thread(log_in, listener.port) == key.get_fingerprint()


async def test_a_failed_handshake_is_logged():
    async with listening() as listener:
        with capture_logs() as logs:
            with pytest.raises(asyncssh.KeyExchangeFailed):
                await connect(listener.port, kex_algs=["diffie-hellman-group14-sha1"])
            await until(lambda: logs)
    assert [(entry["reason"], entry["error"]) for entry in logs] == [("protocol", "KeyExchangeFailed")]
