"""Text mode and the commands that only print, over SSH."""

import asyncio
import json

import pytest

from tests.support.clients import UP, Terminal, TextClient, connect, new_key
from tests.support.server import server_here
from tests.support.waiting import until

WHOLE_GAME = ["b1", "d1", "b3", "d3", "b5", "d5", "a2", "c2", "e2", "a4", "c4", "e4"]
GAME_FILE = f"2x2 {' '.join(WHOLE_GAME)}\n"


async def run(port, command=None, stdin="", **options):
    async with connect(port) as connection:
        process = await connection.create_process(command, **options)
        process.stdin.write(stdin)
        process.stdin.write_eof()
        return await process.wait()


async def test_piped_commands_all_finish_after_the_end_of_input(port):
    result = await run(port, "text --json", "\r\n".join(["classic 2x2 friend", *WHOLE_GAME]))
    hello, *states = map(json.loads, result.stdout.splitlines())
    assert (hello["guest"], result.exit_status, result.stderr) == (True, 0, "")
    assert [state["lines"] for state in states] == [WHOLE_GAME[:count] for count in range(13)]


@pytest.mark.slow
async def test_a_flood_is_paced_and_a_slow_reader_loses_nothing(port):
    async with connect(port) as connection:
        client = await TextClient.open(port, connection=connection)
        client.channel.pause_reading()
        client.type("help\n" * 3000)
        client.channel.write_eof()
        await until(lambda: client.channel._recv_window == 0)
        client.channel.resume_reading()
        assert await client.ended() == 0
        assert client.raw.count(b'"type":"help"') == 3000


async def test_a_line_that_is_too_long_is_refused_and_the_next_obeyed(tmp_path, sqlite_url):
    async with server_here(tmp_path, database=sqlite_url, max_line_length=80) as port:
        client = await TextClient.open(port)
        assert (await client.ask("x" * 5000))["code"] == "too-long"
        assert (await client.ask("streak"))["game"] == "streak"
        terminal = await Terminal.open(port, "text")
        terminal.type(f"quit{' ' * 100}x\r")
        await terminal.sees("at most 80 characters")


async def test_without_a_terminal_the_server_speaks_text_mode(port):
    plain, streak = await run(port, stdin="classic\n"), await run(port, "streak", "start\n")
    assert ("Your turn" in plain.stdout, plain.stderr) == (True, "")
    assert ("AI drew" in streak.stdout, "ssh -t" in streak.stderr) == (True, True)
    assert "\x1b" not in plain.stdout + streak.stdout


async def test_a_whole_game_on_a_dumb_terminal(port):
    terminal = await Terminal.open(port, term="dumb", size=(200, 60))
    terminal.type("\r".join(["classic 2x2 friend", *WHOLE_GAME, "\x04"]))
    assert await terminal.ended() == 0
    assert all(f"drew {line}" in terminal.text for line in WHOLE_GAME)
    assert b"\x1b" not in terminal.raw


@pytest.mark.parametrize("term", ["dumb", "tmux-256color"])
async def test_each_key_is_echoed_once(port, term):
    terminal = await Terminal.open(port, "text", term=term)
    await terminal.sees("resume")
    terminal.type("halx\x7fl\r")
    await terminal.sees("Hall of Fame")
    assert terminal.raw.count(b"hal") == 1 and "hall  " in terminal.text
    assert term != "dumb" or b"\x1b" not in terminal.raw


async def test_a_terminal_gets_echo_editing_and_history(port):
    terminal = await Terminal.open(port, "text")
    await terminal.sees("guest-")
    terminal.type("junk\x15classic 2x2 frienx\x7fd")
    await terminal.sees("classic 2x2 friend")
    terminal.type("\rb1\r")
    await terminal.sees("drew b1")
    terminal.type(f"{UP}\r")
    await terminal.sees("b1 is already drawn")
    assert b"\n" not in terminal.raw.replace(b"\r\n", b"")
    terminal.type("\x03")
    assert await terminal.ended() == 130


@pytest.mark.parametrize(
    ("command", "status", "reason"),
    [
        ("engine", 2, "No such command"),
        ("ls /", 2, "No such command"),
        ("scp -t .", 2, "No such command"),
        ("review game.txt", 2, "reads no files"),
        ("classic --size 20", 2, "9x9"),
        ("room 'den", 2, "left open"),
        ("room " + "x" * 5000, 2, "at most 1000"),
        ("export 99", 1, "99"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_wrong_call_gets_one_line_on_standard_error(port, command, status, reason):
    result = await run(port, command)
    assert (result.exit_status, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert reason in result.stderr


async def test_printing_commands(port):
    assert json.loads((await run(port, "hall --json")).stdout) == []
    assert "room" in (await run(port, "help")).stdout


async def test_an_exported_game_can_be_reviewed(port):
    players = {1: await TextClient.open(port, new_key()), 2: await TextClient.open(port)}
    await players[1].ask("room den 2x2 none", type="waiting")
    state = await players[2].ask("room den", type="state")
    for line in WHOLE_GAME:
        players[state["turn"]].send(line)
        state = await players[2].next(type="state")
    exported = await run(port, f"export {state['id']}")
    review = json.loads((await run(port, "review - --json", exported.stdout)).stdout)
    assert [move["line"] for move in review["moves"]] == WHOLE_GAME


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-16", "cp1250"])
async def test_a_game_file_on_standard_input_can_have_any_encoding(port, encoding):
    file = "Red: Wałęsa\r\n1×2 b1 a2 b3 c2".encode(encoding)
    async with connect(port, new_key()) as connection:
        review = await connection.run("review -", input=file, encoding=None)
        board = await connection.run("board - --json", input=file, encoding=None)
    assert "Wałęsa" in review.stdout.decode()
    assert json.loads(board.stdout)["score"] == [0, 1]


@pytest.mark.slow
async def test_a_game_file_is_not_paced_and_one_that_is_too_large_is_refused(tmp_path, sqlite_url):
    # At this pace either file would take an hour.
    async with server_here(tmp_path, database=sqlite_url, input_bytes_per_second=256) as port:
        padded = await run(port, "review - --json", GAME_FILE + " " * 990_000)
        assert len(json.loads(padded.stdout)["moves"]) == 12
        too_large = await run(port, "review -", GAME_FILE + " " * 5_000_000)
        assert (too_large.exit_status, "1 MB" in too_large.stderr) == (1, True)


@pytest.mark.slow
async def test_piped_commands_let_other_tasks_run_between_them(port):
    client, per_turn = await TextClient.open(port), []
    await client.ask("classic")
    client.type("board\n" * 500)
    while (before := client.raw.count(b"\n")) < 502:
        await asyncio.sleep(0)
        per_turn.append(client.raw.count(b"\n") - before)
    assert max(per_turn) < 20


@pytest.mark.parametrize(
    ("address", "invited"),
    [
        ("dots.example.org", "ssh -t -p {port} dots.example.org"),
        ("dots.example.org:22", "ssh -t dots.example.org"),
    ],
)
async def test_a_bare_public_address_keeps_the_port_that_was_dialled(tmp_path, sqlite_url, address, invited):
    async with server_here(tmp_path, database=sqlite_url, public_address=address) as port:
        assert f"{invited.format(port=port)} room den" in (await run(port, "room den")).stdout
