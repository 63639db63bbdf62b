"""Every real client as one function: it runs a command, and returns the output."""

import asyncio
import os
import subprocess

import paramiko

from tests.support.databases import require_program
from tests.support.openssh import ssh_command
from tests.support.waiting import PATIENCE


def _run(folder, *command, stdin=b""):
    """With a home of its own, and no terminal at which to ask anything."""
    done = subprocess.run(
        command,
        input=stdin,
        env={"HOME": str(folder), "PATH": os.environ["PATH"]},
        capture_output=True,
        timeout=PATIENCE,
        start_new_session=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def _openssh(port, _host_key, folder, user, key, command, stdin):
    return _run(folder, *ssh_command(port, folder, f"{user}@127.0.0.1", command), stdin=stdin)


def _dropbear(port, _host_key, folder, user, key, command, stdin):
    options = ["-y", "-y", "-p", str(port), "-i", folder / "id.dropbear"]  # Without -i it reads ~/.ssh.
    if key:
        _run(folder, require_program("dropbearconvert"), "openssh", "dropbear", key, options[-1])
    return _run(folder, require_program("dbclient"), *options, f"{user}@127.0.0.1", command, stdin=stdin)


def _putty(port, host_key, folder, user, key, command, stdin):
    options = ["-batch", "-noagent", "-hostkey", host_key.get_fingerprint(), "-P", str(port)]
    if key:
        _run(folder, require_program("puttygen"), key, "-o", folder / "id.ppk")
        options += ["-i", folder / "id.ppk"]
    return _run(folder, require_program("plink"), *options, f"{user}@127.0.0.1", command, stdin=stdin)


def paramiko_client(port, user, **credentials):
    client = paramiko.SSHClient()
    client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
    client.connect("127.0.0.1", port, user, allow_agent=False, look_for_keys=False, **credentials)
    return client


def _paramiko(port, _host_key, _folder, user, key, command, stdin):
    """Given neither a key nor a password, it tries nothing at all."""
    credentials = {"pkey": paramiko.PKey.from_path(key)} if key else {"password": ""}
    with paramiko_client(port, user, **credentials) as client:
        keyboard, output, _ = client.exec_command(command, timeout=PATIENCE)
        keyboard.write(stdin)
        keyboard.close()
        return output.read().decode()


CLIENTS = {"openssh": _openssh, "dropbear": _dropbear, "putty": _putty, "paramiko": _paramiko}


async def run_with(client, port, host_key, folder, user, key, command, stdin=b""):
    path = folder / "id"
    if key:
        key.write_private_key(path)
        path.chmod(0o600)
    return await asyncio.to_thread(
        CLIENTS[client], port, host_key, folder, user, key and path, command, stdin
    )
