"""Coming back without a key, over real connections."""

import re

import asyncssh
import pytest

from tests.support.clients import ENTER, Terminal, TextClient, connect, new_key
from tests.support.live import draw_lines, meet
from tests.support.openssh import ssh, ssh_in_terminal
from tests.support.server import ServerProcess, server_here
from tests.support.waiting import until

NOBODYS = "aaaa-bbbb-cccc-dddd-eeee"


async def as_user(port, user, key=None):
    return await TextClient.open(port, connection=await connect(port, key, username=user))


async def test_a_code_as_the_user_name_signs_in_wins_over_a_key_and_is_never_logged(tmp_path):
    async with ServerProcess(tmp_path) as server, await TextClient.open(server.port) as guest:
        code = guest.hello["resume"]
        for user, key in (code, None), (code.upper(), new_key()):
            async with await as_user(server.port, user, key) as again:
                assert again.hello == guest.hello
        for command in ("text", "hall"):
            status, output, errors = await ssh(
                server.port, tmp_path, "-oBatchMode=yes", f"{NOBODYS}@127.0.0.1", command
            )
            assert (status, output) == (1, "") and "No guest has that code" in errors
        assert (await guest.ask("lobby"))["count"] == 1
        await server.stop()
        assert code not in server.log.lower() and NOBODYS not in server.log
        assert {event["player"] for event in server.events("session ended")} == {1, None}


async def test_each_guess_counts_as_an_arrival(tmp_path):
    async with (
        server_here(tmp_path, connections_per_minute=2) as port,
        connect(port, username=NOBODYS) as connection,
    ):
        assert [(await connection.run("hall")).exit_status for _ in range(2)] == [1, 1]
        with pytest.raises(asyncssh.ChannelOpenError, match="too often"):
            await connection.run("hall")


async def test_a_code_does_not_get_into_a_private_server(tmp_path):
    async with server_here(tmp_path) as port, await TextClient.open(port) as guest:
        code = guest.hello["resume"]
    new_key().write_public_key(tmp_path / "allowed")
    async with server_here(tmp_path, allowed_keys=tmp_path / "allowed") as port:
        for key in (None, new_key()):
            with pytest.raises(asyncssh.DisconnectError, match="private"):
                await connect(port, key, username=code, password="")


@pytest.mark.slow
async def test_sit_in_json(tmp_path):
    async with server_here(tmp_path) as port:
        ada, dropped, asker = [await TextClient.open(port, key) for key in (new_key(), None, None)]
        state = await draw_lines(await meet(ada, dropped), (ada, dropped), 3)
        await ada.ask("notices on")
        assert (await asker.ask("sit"))["code"] == "no-game"
        dropped.drop()
        await ada.next(code="disconnected")
        assert (await asker.ask("room test"))["you"] is None

        assert (await asker.ask("sit"))["type"] == "waiting"
        assert (await ada.next(code="sit"))["name"] == asker.hello["name"]
        assert (await ada.ask("decline"))["type"] == "ok"
        assert (await asker.next())["code"] == "offer-ended"

        await asker.ask("sit")
        await ada.next(code="sit")
        assert (await ada.ask("accept", type="state"))["players"][1] == asker.hello["name"]
        seated = await asker.next()
        assert (seated["you"], seated["lines"], seated["away"]) == (2, state["lines"], [False, False])
        assert (await draw_lines(seated, (ada, asker)))["reason"] == "boxes"


async def test_text_mode_tells_and_never_asks(tmp_path):
    async with server_here(tmp_path) as port, await TextClient.open(port) as bot:
        await bot.ask("room test")
        _, output, _ = await ssh(port, tmp_path, "ada@127.0.0.1", "text", stdin=b"room test\n")
        code = re.search(r"resume (\S+)", output)[1]
        assert "type: name ada" in output and f"come back with: ssh -p {port} {code}@127.0.0.1" in output
        assert (await bot.next())["type"] == "state"

        async def ada_is_away():
            return (await bot.ask("board", type="state"))["away"][1]

        await until(ada_is_away)
        _, output, _ = await ssh(port, tmp_path, "ada@127.0.0.1", "text", stdin=b"room test\n")
        assert "If that is you, type resume and your code, or sit" in output


@pytest.mark.slow
async def test_the_command_on_the_screen_brings_openssh_back_to_the_seat(tmp_path):
    async with server_here(tmp_path) as port, await TextClient.open(port) as rival:
        connection = await connect(port, username="ada", password="")
        async with await Terminal.open(port, "room test", connection=connection) as terminal:
            await terminal.sees("Your name")
            terminal.type(ENTER)
            await terminal.sees("Waiting in room")
            assert (await rival.ask("room test"))["players"][0] == "ada"
            await terminal.sees("If you drop: ssh CODE@HOST", "o Copy ssh command")
            (code,) = re.findall(r"\w{4}(?:-\w{4}){4}", terminal.text)
            terminal.type("o")
            await terminal.sees(f"ssh -p {port} {code}@127.0.0.1")
        async with ssh_in_terminal(port, tmp_path, f"{code}@127.0.0.1") as terminal:
            await terminal.sees("Your turn")
            terminal.type(ENTER)
            assert len((await rival.next(type="state"))["lines"]) == 1
