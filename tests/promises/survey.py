"""Everything that can be asked about stored data from outside, by commands that no version may break."""

import asyncio
import json
import re
import subprocess
import sys

import asyncssh
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from tests.support.admin import admin_process
from tests.support.clients import Terminal, TextClient, connect
from tests.support.server import ServerProcess, environment
from tests.support.web import visitor

NAMES = ("Ada", "José", "Robot", "admin", "力", "カ")
"""The last three were allowed when they were taken."""
SET_CLOCK = """
import runpy, time
offset, now = {moment} - time.time(), time.time
time.time = lambda: now() + offset
runpy.run_module("{package}", run_name="__main__")
"""
PASSING = {"clocks_ms", "away", "watching", "stakes", "message"}
"""Fields that depend on the moment, or are sentences."""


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
        files, owners = (
            {},
            [{"username": guest_code, "password": ""}, *({"key": key_of(one)} for one in NAMES)],
        )
        for owner in owners:  # A solo game is its player's alone.
            async with connect(server.port, **owner) as ssh:
                for one in game_ids:
                    files[one] = files.get(one) or (await ssh.run(f"export {one}")).stdout
        said["games"] = [files[one] for one in game_ids]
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


def program_at(moment, package):
    """Offers, remarks and addresses lapse, so the program is run at the time when they were stored."""
    return sys.executable, "-c", SET_CLOCK.format(moment=moment, package=package)


def server_at(moment, home, database):
    program = *program_at(moment, "dots_server"), "run"
    env = environment(home, DOTS_OPEN="true")  # It has both a roster and strangers.
    return ServerProcess(
        home, program=program, env=env, database=database, web_port=0, chat="free", engine_table_mb=16
    )


async def printed_at(moment, home, package, *words, typed=""):
    command = [*program_at(moment, package), *words]
    return await asyncio.to_thread(
        subprocess.check_output, command, input=typed, env=environment(home), encoding="utf-8"
    )


def lasting(reply):
    return {name: value for name, value in reply.items() if name not in PASSING}


async def of_club(server, moment, database, *, codes, cookie, questions, commands, rating):
    """`questions` are typed in text mode, by the players named. `commands` follow `ssh HOST`."""
    host_key = await asyncssh.get_server_host_key("127.0.0.1", server.port, config=None)
    said = {"host key": host_key.get_fingerprint()}
    for name in ("Eve", "Zoë Wałęsa"):
        whois = "whois", name, "--json", f"--database={database}"
        facts = json.loads(await printed_at(moment, server.home, "dots_server", *whois))
        said[f"whois {name}"] = {
            field: facts[field] for field in ("listed_as", "locked", "keys", "addresses")
        }
    for name, asked in questions.items():
        async with await TextClient.open(server.port, key_of(name)) as client:
            await client.ask("notices on", type="ok")
            for line in asked:
                reply = await client.ask(line)
                while reply["type"] == "notice":
                    if reply["code"] == "said":
                        said[f"{name} hears {reply['name']}"] = lasting(reply)
                    reply = await client.next()
                said[f"{name}: {line}"] = lasting(reply)
    for code in codes:
        async with await TextClient.open(
            server.port, connection=await connect(server.port, username=code, password="")
        ) as client:
            said[code] = [client.hello["name"], (await client.ask("name Other")).get("code")]
    async with connect(server.port, key_of("Ada")) as ssh:
        for command in commands:
            printed = (await ssh.run(command, check=True)).stdout
            said[command] = json.loads(printed) if "--json" in command else printed
    async with visitor(server.web_port, headers={"Cookie": f"dots={cookie}"}) as browser:
        await (await browser.socket()).sees("Wendy")
    async with await Terminal.open(server.port, key=key_of("Ada")) as terminal:  # Only the app has puzzles.
        await terminal.tap_on("Puzzles")
        for text in (rating, "to go"):
            await terminal.sees(text)
            said[text] = next(re.findall(r"\d+", row) for row in terminal.text.splitlines() if text in row)
    return said


async def of_desk(home, moment, game_ids, first=""):
    typed = f"{first}switch Ada\nstreak\nclassic\nhall\n"
    replies = await printed_at(moment, home, "dots_tui", "text", "--json", typed=typed)
    return {
        "replies": [lasting(json.loads(line)) for line in replies.splitlines()[-3:]],
        "games": [await printed_at(moment, home, "dots_tui", "export", str(one)) for one in game_ids],
    }
