from tests.support.clients import TextClient, connect, new_key

POSITION = "2x2/b1b3a2c2/0-1/blue"


async def test_a_bot_enters_a_game_from_a_position_like_anyone_else(port):
    async with await TextClient.open(port) as ada, await TextClient.open(port) as bot:
        await ada.ask(f"tournament new cup swiss 1 {POSITION} none", type="tournament")
        await ada.ask(f"challenge {bot.hello['name']} {POSITION} 3d", type="waiting")
        await ada.ask(f"room r {POSITION} none", type="waiting")
        await bot.ask("mine")
        assert (await bot.ask("positions on"))["code"] == "unknown-command"
        assert (await bot.ask("accept"))["start"] == POSITION
        assert (await bot.ask("tournament join cup"))["size"] == POSITION
        state = await bot.ask("room r")
        told = [state[name] for name in ("size", "start", "lines", "score", "turn", "rated")]
        assert told == ["2x2", POSITION, [], [0, 1], 2, False]
        async with await TextClient.open(port) as onlooker:
            assert (await onlooker.ask(f"watch {state['id']}"))["start"] == POSITION
        await bot.ask("d1")
        await ada.next(turn=1)
        await ada.ask("d5")
        await ada.ask("resign", reason="resign")
    async with connect(port) as ssh:
        assert f"\n{POSITION} d1 d5\n" in (await ssh.run(f"export {state['id']}", check=True)).stdout


async def test_a_wrong_position_is_told_its_cause_and_quick_play_takes_none(port):
    async with await TextClient.open(port) as ada:
        for command in ("classic 3x3/b2 hard", "room r 3x3/b2 none", "challenge Bo 3x3/b2 none"):
            refusal = await ada.ask(command)
            assert refusal["code"] == "bad-position" and "b2 is a box" in refusal["message"]
        assert (await ada.ask("seek 5x5/swedish 5+3"))["code"] == "bad-position"


async def test_a_classic_game_from_a_position_is_kept(port):
    key = new_key()
    async with await TextClient.open(port, key) as ada:
        await ada.ask("classic 2x2/Swedish friend", type="state")
        await ada.ask("b3")
        assert (await ada.ask("undo"))["lines"] == []
    async with await TextClient.open(port, key) as later:
        assert (await later.ask("classic"))["start"] == "2x2/b1d1b5d5a2e2a4e4/0-0/red"
