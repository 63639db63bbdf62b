"""Everything that can be asked about stored data from outside, by commands that no version may break."""

import asyncio
import json
import subprocess
import sys

import asyncssh
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.admin import admin_process
from tests.support.clients import TextClient, connect
from tests.support.server import ServerProcess, environment

NAMES = ("Ada", "José", "Robot", "admin", "力", "カ")
"""The last three were allowed when they were taken."""


def key_of(name):
    key = Ed25519PrivateKey.from_private_bytes(name.encode().ljust(32))
    return asyncssh.import_private_key(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


async def of_server(home, database, guest_code, game_ids):
    said = {}
    async with ServerProcess(home, database=database) as server:
        for name in (*NAMES, "laptop"):
            async with await TextClient.open(server.port, key_of(name)) as client:
                said[name] = [client.hello, await client.ask("keys"), await client.ask("profile")]
        async with await TextClient.open(server.port, key_of("Ada")) as ada:
            for command in ("streak", "classic", "hall", "leaders", "profile Adelaide"):
                said[command] = await ada.ask(command)
        async with await TextClient.open(server.port) as guest:
            said["guest"] = await guest.ask(f"resume {guest_code}")
            state = await guest.ask("online", type="state")
            said["online"] = {name: state[name] for name in state.keys() - {"clocks_ms", "away"}}
        async with connect(server.port) as ssh:
            said["games"] = [(await ssh.run(f"export {one}", check=True)).stdout for one in game_ids]
    said["bans"] = (await admin_process(home, "bans", f"--database={database}"))[1]
    return said


async def of_machine(home, game_ids):
    def dots(*words, typed=""):
        command = [sys.executable, "-m", "dots_tui", *words]
        return subprocess.check_output(command, input=typed, env=environment(home), encoding="utf-8")

    typed = "".join(f"switch {name}\nstreak\nclassic\nhall\n" for name in ("Expert", "Ada"))
    replies = await asyncio.to_thread(dots, "text", "--json", typed=typed)
    return {
        "replies": [json.loads(line) for line in replies.splitlines()],
        "games": [await asyncio.to_thread(dots, "export", str(one)) for one in game_ids],
    }
