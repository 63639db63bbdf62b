import asyncio
import json

import pytest

from dots_tui.accounts.account import Account
from dots_tui.backend import Backend
from dots_tui.engine import Engine
from dots_tui.notation import line_name, parse_size, play_named
from dots_tui.rules import Game
from dots_tui.services import Services
from dots_tui.storage import Database
from dots_tui.text.session import TextSession


class Talk:
    """A text session, with this object as its console."""

    def __init__(self, services, as_json=True, first_command=""):
        self._input, self.replies = asyncio.Queue(), asyncio.Queue()
        self._json = as_json
        self.task = asyncio.create_task(TextSession(services, self, as_json).run(first_command))

    async def read(self):
        return await self._input.get()

    def write(self, text):
        self.replies.put_nowait(json.loads(text) if self._json else text.rstrip("\n"))

    def send(self, *chunks):
        for chunk in chunks:
            self._input.put_nowait(chunk if isinstance(chunk, bytes) else f"{chunk}\n".encode())

    async def ask(self, *lines):
        self.send(*lines)
        return await asyncio.wait_for(self.replies.get(), 60)

    async def end(self):
        self.send(b"")
        await self.task
        return [self.replies.get_nowait() for _ in range(self.replies.qsize())]


async def script(services, *chunks, as_json=True):
    """The replies after `hello`."""
    talk = Talk(services, as_json)
    talk.send(*chunks)
    return (await talk.end())[1:]


async def greeted(services):
    talk = Talk(services)
    assert (await talk.ask())["type"] == "hello"
    return talk


async def test_hello_comes_first_and_only_guests_get_a_code(services, connect):
    assert await Talk(services).end() == [{"type": "hello", "name": "Player", "guest": False}]
    (hello,) = await Talk(await connect()).end()
    assert hello["guest"] and hello["name"].startswith("guest-")
    assert await script(await connect(), f"resume {hello['resume']}") == [hello]


async def test_start_gives_the_empty_board_and_then_the_ais_line(services):
    opened, empty, first, reset, again = await script(services, "streak", "start", "reset", "reset")
    assert opened | {"id": 0} == {
        "type": "state",
        "game": "streak",
        "size": "3x3",
        "start": None,
        "lines": [],
        "score": [0, 0],
        "you": 2,
        "turn": None,
        "winner": None,
        "streak": 0,
        "id": 0,
    }
    assert [(len(one["lines"]), one["turn"]) for one in (empty, first, reset, again)] == [
        (0, 1),
        (1, 2),
        (0, None),
        (0, None),
    ]


async def test_a_won_match_is_saved_among_bots(services, engine):
    talk = await greeted(services)
    await talk.ask("streak")
    state, told = await talk.ask("start"), 0
    while state["winner"] is None:
        lines = []
        if state["turn"] == 2:
            game = play_named(Game.of(parse_size("3")), state["lines"])
            values = (await engine.line_values(game, ms=None)).values
            lines = [line_name(game.board, max(values, key=values.get))]
        state, told = await talk.ask(*lines), told + 1
    assert (told, state["winner"], state["turn"], state["streak"]) == (24, 2, None, 1)
    talk.send("save Ada  Lovelace", "SAVE Ada Lovelace", "hall")
    saved, again, hall = await talk.end()
    assert saved == again == {"type": "saved", "name": "Ada Lovelace", "streak": 1, "rank": 1, "bot": True}
    assert [*hall["rows"][0]] == ["rank", "name", "streak", "saved_at", "bot"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        *[(typed, "bad-line") for typed in ("z9", "-1", "a1", "b2", "\x1b[A", b"\xff\n")],
        ("b1", "line-taken"),
        ("dance", "unknown-command"),
        ("start", "no-game"),
        ("undo twice", "usage"),
        ("save", "usage"),
        ("classic 1x1 easy", "bad-size"),
        ("classic 3x3 genius", "bad-opponent"),
        ("name \u202eevil", "bad-name"),
        ("resign", "server-only"),
        *[
            (typed, "server-only")
            for typed in ("seek 5x5 5+3", "games", "link", "resume x", "watch 1", "keys")
        ],
        ("x" * 5000, "too-long"),
    ],
)
async def test_a_refused_command_gets_one_error_and_changes_nothing(services, line, code):
    _, before, error, after = await script(services, "classic 3x3 friend", "b1", line, "board")
    assert (error["type"], error["code"], after) == ("error", code, before)
    assert error["message"].isprintable()


@pytest.mark.parametrize(
    "chunks",
    [
        [b"\xef\xbb\xbfCLASSIC 2 X 2 Friend\r\n\r\n  B 1 \r\n:d1"],
        ["classic 2×2 friend\rb1\rd1\r".encode()],
        [bytes([byte]) for byte in "classic 2×2 friend\r\nb1\n\nd1\n".encode()],
    ],
)
async def test_input_in_another_spelling_just_works(services, chunks):
    assert [state["lines"] for state in await script(services, *chunks)] == [[], ["b1"], ["b1", "d1"]]


async def test_each_command_that_opens_a_game_gives_exactly_one_state(services):
    lines = [
        "classic 2x2 easy",
        "classic 3 friend",
        "classic 3 friend",
        "classic",
        "reset",
        "streak",
        "classic",
    ]
    replies = await script(services, *lines, "save Ada")
    assert [reply.get("game") for reply in replies] == [*["classic"] * 4, "streak", "streak", "classic", None]
    assert replies[-1]["code"] == "nothing-to-save"


async def test_quit_waits_for_the_computer_and_reads_no_further(services):
    replies = await script(services, "classic 4x4 hard", "b1", "quit", "undo")
    assert [len(state["lines"]) for state in replies] == [0, 1, 2]


async def test_sentences_announce_each_line(services):
    lines = ["classic 2x2 friend", "b1", "a2", "c2", "b3", "undo"]
    assert (await script(services, *lines, as_json=False))[-2:] == [
        "Blue drew b3 and took a box. Red 0, Blue 1. Blue to move again.",
        "Took back b3. Red 0, Blue 0. Blue to move.",
    ]


async def test_a_hint_names_a_line_with_its_reason_and_certainty(services):
    *_, hint = await script(services, "classic 2x2 friend", "b1", "a2", "c2", "hint")
    assert (hint["type"], hint["line"], hint["certain"]) == ("hint", "b3", True) and hint["reason"]
    *_, hint = await script(services, "classic 3x3/d1f1b3b5d5f5b7d7f7a2e2a4c4g4a6c6/2-0 friend", "hint")
    assert (hint["line"], hint["win"], hint["why"]["idea"]) == ("g6", 1, "double-cross")


async def test_two_connections_of_one_player_both_see_every_line(connect):
    talks = [await greeted(await connect("key")) for _ in range(2)]
    await talks[0].ask("classic 3x3 friend")
    await talks[1].ask("classic")
    for talk, line in zip(talks, ("b1", "d1"), strict=True):
        talk.send(line)
        assert [(await one.ask())["lines"][-1] for one in talks] == [line, line]
    assert [await talk.end() for talk in talks] == [[], []]


async def test_a_live_game_from_room_to_rematch(visit):
    ada, bo, cy = [await greeted(await visit(key)) for key in "abc"]
    assert await ada.ask("room Tea 2x2 1+0") == {"type": "waiting"}
    states = [await bo.ask("room TEA"), await ada.ask(), await cy.ask("room tea")]
    assert [(state["you"], state["turn"], state["size"]) for state in states] == [
        (you, 1, "2x2") for you in (2, 1, None)
    ]
    assert (await bo.ask("b1"))["code"] == "not-your-turn"
    assert (await cy.ask("games"))["games"][0]["id"] == states[0]["id"]
    for talk, line in ((ada, "b1"), (bo, "d1"), (ada, "resign")):
        talk.send(line)
        states = [await one.ask() for one in (ada, bo, cy)]
    assert {(state["winner"], state["reason"], state["turn"]) for state in states} == {(2, "resign", None)}
    assert (await ada.ask("online"))["code"] == "no-game"

    assert await ada.ask("rematch") == {"type": "waiting"}
    assert [(await bo.ask("rematch"))["you"], (await ada.ask())["you"]] == [1, 2]
    assert (await cy.ask())["id"] == states[0]["id"] + 1
    assert [await talk.end() for talk in (ada, bo, cy)] == [[], [], []]


async def test_a_challenge_arrives_in_the_middle_of_another_game(visit):
    players = [await visit(key) for key in "ab"]
    ada, bo = [await greeted(player) for player in players]
    await bo.ask("name Bo 3 5")
    await bo.ask("notices on")
    await bo.ask("classic")
    assert await ada.ask("challenge Bo 3 5 3x3 2+1") == {"type": "waiting"}
    assert (await bo.ask())["clock"] == "2+1"
    assert (await bo.ask("decline"))["type"] == "ok"
    assert (await ada.ask())["code"] == "offer-ended"

    await ada.ask("challenge Bo 3 5 2x2 none")
    await bo.ask()
    assert [(await bo.ask("accept"))["game"], (await ada.ask())["game"]] == ["online", "online"]
    await ada.end()
    await players[0].close()
    assert (await bo.ask())["code"] == "disconnected"
    assert (await bo.ask("claim"))["code"] == "too-soon"
    back = await greeted(await visit("a"))
    assert (await bo.ask())["code"] == "reconnected"
    assert (await back.ask("online"))["winner"] is None
    await back.end()
    await bo.end()


async def test_every_listing_and_account_command_answers(visit):
    lines = [
        "help",
        "lobby",
        "leaders",
        "profile",
        "hall week",
        "keys",
        "link",
        "challenges off",
        "seek 3 1",
        "cancel",
    ]
    replies = await script(await visit("key"), *lines, "delete someone", "unlink key")
    kinds = [
        "help",
        "lobby",
        "leaders",
        "profile",
        "hall",
        "keys",
        "link",
        "ok",
        "waiting",
        "ok",
        "error",
        "error",
    ]
    assert [reply["type"] for reply in replies] == kinds


async def test_two_processes_of_one_player_may_draw_in_turn_at_once(services, database, engine):
    elsewhere = Database(database.location.path)
    backend = Backend(elsewhere, engine)
    talks = [await greeted(one) for one in (services, Services(backend, Account(backend, local=True)))]
    await talks[0].ask("classic 3x3 friend")
    await talks[1].ask("classic")
    lines = ["b1", "d1", "f1", "b7", "d7", "f7"]
    for count, line in enumerate(lines, 1):
        talk = talks[count % 2]
        state = await talk.ask(line)
        while len(state["lines"]) < count:
            state = await talk.ask()
    assert state["lines"] == lines
    for talk in talks:
        await talk.end()
    await elsewhere.close()


@pytest.mark.slow
async def test_a_hint_that_waits_for_the_engine_to_start_says_so(services, held_start):
    talk = Talk(services)
    talk.send("notices on", "classic 2x2 friend", "hint")
    assert [await talk.ask() for _ in range(4)][-1]["code"] == "engine-starting"
    held_start()
    assert (await talk.ask())["type"] == "hint"
    await talk.end()


async def test_a_computer_that_is_held_up_is_reported_once(backend, connect):
    backend.engine = Engine()
    await backend.engine.close()
    replies = await script(await connect(), "classic 5x5 expert", "b1", "board", "hall")
    assert [reply["type"] for reply in replies] == ["state", "state", "error", "state", "hall"]
    assert replies[2]["code"] == "engine-unavailable"
