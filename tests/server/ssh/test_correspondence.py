from tests.support.clients import TextClient, new_key


async def test_a_game_by_days_across_connections(port):
    key = new_key()
    async with await TextClient.open(port, key) as ada:
        assert (await ada.ask("room post 2x2 3d"))["type"] == "waiting"
    async with await TextClient.open(port) as bo, await TextClient.open(port, key) as ada:
        state = await bo.ask("room post")
        assert (state["clock"], state["you"], state["clocks_ms"][1]) == ("3d", 2, 3 * 86_400_000)
        (game,) = (await ada.ask("mine"))["games"]
        assert (game["id"], game["clock"], game["your_turn"]) == (state["id"], "3d", True)
        assert (await ada.ask("resign"))["code"] == "no-game"
        assert (await ada.ask(f"online {state['id'] + 1}"))["code"] == "no-such-game"
        await ada.ask(f"online {state['id']}")
        assert (await ada.ask("b1"))["lines"] == (await bo.next())["lines"] == ["b1"]
        await bo.ask("d1")
        await ada.next()

        await ada.ask("room now 2x2 none")
        live = await bo.ask("room now")
        assert (await ada.next())["id"] == live["id"]
        assert [one["id"] for one in (await ada.ask("mine"))["games"]] == [live["id"], state["id"]]
        await ada.ask(f"online {state['id']}")
        ended = await ada.ask("resign")
        assert (ended["id"], ended["reason"]) == (state["id"], "resign")
        assert (await ada.ask("resign"))["code"] == "game-over"
        await ada.ask("online")
        assert (await ada.ask("resign"))["id"] == live["id"]
        assert (await ada.ask("mine"))["games"] == []


async def test_a_game_that_begins_takes_nobody_from_the_board_that_they_play_at(port):
    async with await TextClient.open(port) as ada, await TextClient.open(port) as bo:
        await ada.ask("seek 2x2 1d")
        first = await bo.ask("seek 2x2 1d")
        assert (await ada.next())["id"] == first["id"]
        await ada.ask("notices on")
        assert (await ada.ask("seek 3x3 2d", type="waiting"))["type"] == "waiting"
        second = await bo.ask("seek 3x3 2d")
        assert (await ada.next(code="begun"))["id"] == second["id"]
        assert (await ada.ask("board", type="state"))["id"] == first["id"]


async def test_cancel_takes_the_live_offer_first(port):
    async with await TextClient.open(port) as ada:
        for command in ("seek 3x3 2d", "seek 3x3 5+3", "cancel"):
            await ada.ask(command)
        assert [one["clock"] for one in (await ada.ask("lobby"))["offers"]] == ["2d"]
        assert (await ada.ask("cancel"))["type"] == "ok"
        assert (await ada.ask("lobby"))["offers"] == []


async def test_accept_takes_a_live_challenge_before_those_that_stand(port):
    async with await TextClient.open(port) as ada, await TextClient.open(port) as bo:
        assert (await ada.ask(f"challenge {bo.hello['name']} 3x3 15d"))["code"] == "bad-clock"
        await bo.ask("notices on")
        for terms in ("3x3/swedish 1d", "3x3 2d", "3x3 5+3"):
            await ada.ask(f"challenge {bo.hello['name']} {terms}")
            await bo.next(code="challenge")
        assert [(await bo.ask("accept", type="state"))["clock"] for _ in range(3)] == ["5+3", "1d", "2d"]
