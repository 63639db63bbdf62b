"""What a tournament tells people, and whose share it counts against, through the real doors."""

import re
import sys

import pytest

from dots_tui.tournaments import director, no_shows, requests, timekeeper
from tests.support.clients import TextClient, connect


@pytest.fixture
def arrive(closing):
    async def open_client(port, address="127.0.0.1"):
        connection = await connect(port, local_addr=(address, 0))
        return await closing.enter_async_context(await TextClient.open(None, connection=connection))

    return open_client


async def enter(plan, *clients):
    await clients[0].ask(f"tournament new cup {plan}", type="tournament")
    for client in clients:
        await client.ask("notices on", type="ok")
        await client.ask("tournament join cup", type="tournament")


@pytest.mark.slow
async def test_text_mode_and_the_standings_say_why_a_swiss_ended_early(serve, arrive, monkeypatch):
    monkeypatch.setattr(director, "BREAK_SECONDS", 0)
    monkeypatch.setattr(timekeeper, "TICK_SECONDS", 0.2)
    port, visit = await serve()
    ada, bo, why = await arrive(port), await arrive(port), "after 1 of 5 rounds: no new pairings were left."
    await enter("swiss 5 2x2 none", ada, bo)
    await ada.ask("tournament start cup", type="state")
    assert why in (await ada.ask("resign", code="tournament"))["message"]
    assert why in (await (await visit()).get("/standings/cup"))[1]


@pytest.mark.slow
async def test_text_mode_counts_down_to_a_no_shows_forfeit(serve, arrive):
    port, _ = await serve()
    ada, bo = await arrive(port), await arrive(port)
    await enter("swiss 1 2x2 none", ada, bo)
    await ada.ask("tournament start cup", type="state")
    bo.drop()
    told = re.search(r"You win by forfeit in (\d+) s", (await ada.next(code="disconnected"))["message"])
    assert int(told[1]) <= 35  # With the countdown to the game.


@pytest.mark.slow
async def test_text_mode_warns_both_players_of_a_late_line(serve, arrive, monkeypatch):
    monkeypatch.setattr(no_shows, "FIRST_LINE_SECONDS", 25)
    port, _ = await serve()
    ada, bo = await arrive(port), await arrive(port)
    await enter("swiss 1 2x2 none", ada, bo)
    ada.send("tournament start cup")
    for client in ada, bo:
        assert "to move in game 1 forfeits in" in (await client.next(code="tournament"))["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
async def test_a_tournament_counts_against_the_address_that_made_it(serve, arrive, monkeypatch):
    monkeypatch.setattr(requests, "MAX_PER_ADDRESS", 1)
    port, _ = await serve()
    replies = [
        await (await arrive(port, address)).ask(f"tournament new cup{number} swiss 1 2x2 none")
        for number, address in enumerate(["127.0.0.2", "127.0.0.2", "127.0.0.3"])
    ]
    assert [reply["code"] for reply in replies] == ["cup0", "too-many-tournaments", "cup2"]
