"""The OpenSSH client, cut off from this user's keys, agent and configuration."""

import asyncio
import fcntl
import os
import pty
import struct
import termios
from contextlib import asynccontextmanager

from tests.support.clients import Screen
from tests.support.databases import require_program
from tests.support.waiting import PATIENCE


def ssh_command(port, folder, *arguments):
    """The host key is recorded in `folder`, and a key file named `id` there is offered if it exists."""
    options = {
        "StrictHostKeyChecking": "accept-new",
        "UserKnownHostsFile": folder / "known_hosts",
        "IdentityFile": folder / "id",
        "IdentityAgent": "none",
    }
    flags = [f"-o{name}={value}" for name, value in options.items()]
    return [require_program("ssh"), "-F", os.devnull, "-p", str(port), *flags, *arguments]


async def ssh(port, folder, *arguments, stdin=b""):
    """The exit status, standard output and standard error."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *ssh_command(port, folder, *arguments), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    )
    output, errors = await asyncio.wait_for(process.communicate(stdin), PATIENCE)
    return process.returncode, output.decode(), errors.decode()


class _PtyScreen(Screen):
    def __init__(self, master):
        self.raw, self._master = bytearray(), master
        self.start_screen((80, 24))

    def type(self, keys):
        os.write(self._master, keys.encode())

    def pull(self):
        self.raw += os.read(self._master, 65536)


@asynccontextmanager
async def ssh_in_terminal(port, folder, *arguments):
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    terminal = _PtyScreen(master)
    terminal.process = await asyncio.create_subprocess_exec(
        *ssh_command(port, folder, *arguments),
        **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
        env={"TERM": "xterm-256color"},
        start_new_session=True,
    )
    asyncio.get_running_loop().add_reader(master, terminal.pull)
    try:
        yield terminal
    finally:
        asyncio.get_running_loop().remove_reader(master)
        if terminal.process.returncode is None:
            terminal.process.kill()
        await terminal.process.wait()
        os.close(master)
        os.close(slave)
