"""Real SSH clients and HTTP requests, against a real server."""

import asyncio
import csv
import io
import json
import random
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from dots_tui.commands import parse
from dots_tui.notation import gamefile, line_name, parse_size
from dots_tui.tournaments import director, timekeeper
from dots_tui.tournaments.plan import parse_code, parse_plan
from tests.support.balancer import started_together
from tests.support.clients import TextClient, connect, new_key
from tests.support.live import draw_lines
from tests.support.play import refused
from tests.support.server import ServerProcess, server_here, settings_here
from tests.support.waiting import until
from tests.support.web import visitor

BOARD = parse_size("2x2")
LINES = [line_name(BOARD, slot) for slot in range(BOARD.slot_count)]
NAMES = ["=1+1", "Zoë", "<b>[red]", 'a,"b', *(f"Pupil {letter}" for letter in "acdefghjkmnpqrstuvwx")]


async def play_games(client, count, chance):
    """Returns the last state of each."""
    finished = []
    while len(finished) < count:
        state = await client.next()
        assert state["type"] == "state", state
        if state["winner"] is not None:
            finished.append(state)
        elif state["turn"] == state["you"]:
            client.send(chance.choice([line for line in LINES if line not in state["lines"]]))
    return finished


async def cup_with(client, **fields):
    reply = await client.ask("tournament show cup", type="tournament")
    return fields.items() <= reply.items() and reply


async def when_over(client):
    return await until(lambda: cup_with(client, status="over"))


@pytest.mark.slow
async def test_24_clients_play_a_whole_swiss_and_take_the_results_away(tmp_path, sqlite_url, monkeypatch):
    monkeypatch.setattr(director, "BREAK_SECONDS", 0)
    monkeypatch.setattr(timekeeper, "TICK_SECONDS", 0.2)
    async with (
        settings_here(tmp_path, database=sqlite_url, web_port=0) as settings,
        AsyncExitStack() as stack,
    ):
        teacher, *pupils = [
            await stack.enter_async_context(await TextClient.open(settings.port)) for _ in range(25)
        ]
        made = await teacher.ask("Tournament  NEW Cup Swiss 4 2 x 2 30 + 0")
        assert (made["type"], made["code"], made["status"], made["rows"]) == ("tournament", "cup", "open", [])
        for pupil, name in zip(pupils, NAMES, strict=True):
            assert (await pupil.ask(f"name {name}"))["type"] != "error"
            assert (await pupil.ask("tournament join CUP"))["rows"][-1]["name"] == name
        assert (await pupils[0].ask("tournament start cup"))["code"] == "not-organiser"
        assert (await teacher.ask("tournament start cup"))["round"] == 1
        seen = await asyncio.gather(*(play_games(one, 4, random.Random(n)) for n, one in enumerate(pupils)))
        reply = await when_over(teacher)

        rows = {row["name"]: row for row in reply["rows"]}
        for name, states in zip(NAMES, seen, strict=True):
            points = sum({0: 0.5, state["you"]: 1}.get(state["winner"], 0) for state in states)
            boxes = sum(state["score"][state["you"] - 1] for state in states)
            assert (rows[name]["points"], rows[name]["boxes"], rows[name]["bot"]) == (points, boxes, True)
        assert len({frozenset(game["players"]) for game in reply["games"]}) == 48
        assert Counter(game["round"] for game in reply["games"]) == {1: 12, 2: 12, 3: 12, 4: 12}

        async with connect(settings.port) as ssh:
            as_json, as_csv, files, unknown = [
                await ssh.run(f"tournament {words}")
                for words in ("cup --json", "cup --csv", "cup --games", "x --csv")
            ]
        assert json.loads(as_json.stdout) == reply
        assert (unknown.exit_status, unknown.stdout) == (1, "") and "no tournament" in unknown.stderr
        sheet = [*csv.DictReader(io.StringIO(as_csv.stdout.encode().decode("utf-8-sig")))]
        assert as_csv.stdout.startswith("\ufeff") and {row["name"] for row in sheet} == {"'=1+1", *NAMES[1:]}
        assert [float(row["points"]) for row in sheet] == [row["points"] for row in reply["rows"]]
        games = [gamefile.read(file.encode()) for file in files.stdout.split("\n\n")]
        assert [game.game.winner for game in games] == [game["winner"] for game in reply["games"]]

        async with visitor(settings.web_port) as reader:
            assert (await reader.get("/standings/CUP.csv"))[1] == as_csv.stdout
            assert json.loads((await reader.get("/standings/cup.json"))[1]) == reply
            page = (await reader.get("/standings/cup"))[1]
            assert "&lt;b&gt;[red] (bot)" in page and "<b>[red]" not in page and "<script" not in page
            assert f"<b>1st</b>{reply['rows'][0]['points']} points" in page
            assert (await reader.get("/standings/nope"))[0] == 404
            await (await reader.socket("/tournament/cup")).sees("Finished")


@pytest.mark.slow
async def test_text_mode_refuses_a_rematch_of_a_tournaments_game(tmp_path, sqlite_url):
    async with (
        server_here(tmp_path, database=sqlite_url) as port,
        await TextClient.open(port) as ada,
        await TextClient.open(port) as bo,
    ):
        await ada.ask("tournament new cup robin 1 2x2 none", type="tournament")
        for client in ada, bo:
            await client.ask("tournament join cup", type="tournament")
        await ada.ask("tournament start cup", type="state")
        await ada.ask("resign", reason="resign")
        await bo.next(reason="resign")
        for client in ada, bo:
            assert (await client.ask("rematch", type="error"))["code"] == "no-rematch"


@pytest.mark.slow
async def test_a_tournament_survives_kill_9(tmp_path, sqlite_url):
    keys = [new_key(), new_key()]
    async with ServerProcess(tmp_path, database=sqlite_url) as server, AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(await TextClient.open(server.port, key)) for key in keys]
        await clients[0].ask("tournament new cup robin 2 2x2 none")
        for client in clients:
            await client.ask("tournament join cup")
        await clients[0].ask("tournament start cup", type="state")
        await clients[0].ask("resign", reason="resign")
        await server.kill()
        await server.start()
        clients = [await stack.enter_async_context(await TextClient.open(server.port, key)) for key in keys]
        await until(lambda: cup_with(clients[0], round=2))
        await clients[0].ask("notices on", type="ok")
        await clients[0].ask("tournament join cup", type="tournament")
        assert "You came 2nd of 2" in (await clients[0].ask("resign", code="tournament"))["message"]
        assert [(row["wins"], row["losses"]) for row in (await when_over(clients[1]))["rows"]] == [
            (2, 0),
            (0, 2),
        ]


@pytest.mark.slow
async def test_a_swiss_goes_on_when_one_of_two_processes_is_killed(tmp_path, postgres):
    url, keys = postgres.new_database(), [new_key() for _ in range(4)]
    processes = [ServerProcess(tmp_path, database=url, engine_table_mb=16) for _ in range(2)]
    async with started_together(processes) as (doomed, survivor), AsyncExitStack() as stack:

        async def arrive(server, key=None):
            return await stack.enter_async_context(await TextClient.open(server.port, key))

        organiser = await arrive(doomed)
        await organiser.ask("tournament new cup swiss 2 2x2 30+0", type="tournament")
        players = [await arrive(server, key) for server, key in zip(processes * 2, keys, strict=True)]
        for player in players:
            await player.ask("tournament join cup", type="tournament")
        await organiser.ask("tournament start cup", type="tournament")
        await asyncio.gather(*(player.next(type="state") for player in players))
        await doomed.kill()
        players[::2] = [await arrive(survivor, key) for key in keys[::2]]
        for pair in (players[:2], players[2:]):
            states = [await player.ask("online", type="state") for player in pair]
            await draw_lines(states[0], pair if states[0]["you"] == 1 else pair[::-1])
        await asyncio.gather(*(play_games(one, 1, random.Random(n)) for n, one in enumerate(players)))
        reply = await when_over(await arrive(survivor))

    assert [(game["round"], game["reason"]) for game in reply["games"]] == [
        (n, "boxes") for n in (1, 1, 2, 2)
    ]
    assert len({frozenset(game["players"]) for game in reply["games"]}) == 4
    assert sum(row["points"] for row in reply["rows"]) == 4
    assert sum(row["boxes"] for row in reply["rows"]) == 16


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("knockout 4 3x3 none", "bad-tournament"),
        ("swiss 0 3x3 none", "bad-tournament"),
        ("swiss 21", "bad-tournament"),
        ("swiss 3x3 none", "bad-tournament"),
        ("arena " + "9" * 5000, "bad-tournament"),
        ("", "bad-tournament"),
        ("robin 1 3x3 3d", "bad-clock"),
        ("robin 1 99x99 none", "bad-size"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_plan_is_refused(typed, code):
    with refused(code):
        parse_plan(typed)


def test_other_spellings_work_and_wrong_commands_do_not():
    assert parse_plan(" Round-Robin  2 3 X 3  5 + 3") == parse_plan("robin 2 3x3 5+3")
    assert parse_code(" Year-7 ") == "year-7"
    with refused("bad-tournament"):
        parse_code("cup.csv")
    with refused("usage"):
        parse(["tournament", "cup", "--csv", "--json"], remote=True)
