"""The title of a terminal's window says what waits for its player."""

from tests.support.clients import Terminal, TextClient, new_key
from tests.support.server import server_here
from tests.support.waiting import until


async def titled(terminal, title):
    await until(lambda: terminal.screen.title == title, lambda: terminal.screen.title)


async def test_it_follows_challenges_and_turns_and_is_put_back(tmp_path):
    key = new_key()
    async with server_here(tmp_path) as port, await TextClient.open(port, new_key()) as bo:
        await bo.ask("name [b]Bo", type="hello")
        async with await TextClient.open(port, key) as ada:
            await ada.ask("name Ada", type="hello")
        async with await Terminal.open(port, key=key) as terminal:
            await titled(terminal, "Dots")
            await bo.ask("challenge Ada 3x3 3d", type="waiting")
            await titled(terminal, "Challenge from [b]Bo · Dots")
            await bo.ask("cancel", type="ok")
            await titled(terminal, "Dots")

            await bo.ask("room live 3x3 none", type="waiting")
            async with await TextClient.open(port, key) as ada:
                await ada.ask("room live", type="state")
                await titled(terminal, "Your game has begun · Dots")
                terminal.type("?")  # It goes on behind another page.
                await terminal.sees("Rules")
                await bo.ask("b1", lines=["b1"])
                await titled(terminal, "Your turn · Dots")
                await ada.ask("d1", lines=["b1", "d1"])
                await titled(terminal, "Dots")
                await bo.ask("resign", winner=2)

                await ada.ask("room slow 3x3 3d", type="waiting")
                await bo.ask("room slow", type="state")
                await titled(terminal, "Your turn in 1 game · Dots")

            terminal.type("\x03")
            await terminal.ended()
    raw = bytes(terminal.raw)
    assert raw.count(b"\x1b[22;2t") == raw.count(b"\x1b[23;2t") == 1 and terminal.screen.title == ""
    assert (
        raw.index(b"\x1b[22;2t") < raw.index(b"\x1b]2;") <= raw.rindex(b"\x1b]2;") < raw.index(b"\x1b[23;2t")
    )
