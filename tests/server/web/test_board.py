"""The analysis board through both doors."""

import json

from tests.support.clients import connect
from tests.support.waiting import until


async def test_a_link_opens_the_position(serve):
    _, visit = await serve()
    reader = await visit()
    assert (await reader.get("/board/2x2/swedish"))[0] == 200
    status, page = await reader.get("/board/2x2/b1a2c2b3")
    assert status >= 400 and "must add up to 1" in page
    socket = await reader.socket("/board/2x2/b1/blue")
    await socket.sees("Blue to draw")
    await until(lambda: socket.told.get("path") == "/board/2x2/b1/blue", lambda: socket.told)


async def test_ssh_prints_a_position_or_a_game_from_standard_input(serve):
    port, _ = await serve()
    async with connect(port) as ssh:
        assert "Best play: Red by 2" in (await ssh.run("board 2x2")).stdout
        report = json.loads((await ssh.run("board - --json", input="2x2 b1")).stdout)
        assert (report["position"], report["value"], report["win"]) == ("2x2/b1/0-0/blue", -2, 0)
        assert "reads no files" in (await ssh.run("board game.txt")).stderr
