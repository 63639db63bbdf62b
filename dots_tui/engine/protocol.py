"""The analysis protocol of `dots engine`: one JSON query a line, and one JSON answer to each."""

import asyncio
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from dots_tui.engine.answers import LEVELS
from dots_tui.engine.engine import Engine
from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_start, play_named
from dots_tui.rules import Game

MAX_QUERY_BYTES = 65536
MAX_MS = 86_400_000
_MAX_MATCH = 1_000_000_000
_FIELDS = ("size", "lines", "ask", "ms", "level", "match")


def serve(stdin: BinaryIO, stdout: TextIO, cache_dir: Path | None, threads: int = 1) -> None:
    engine = Engine(cache_dir=cache_dir, threads=threads)
    engine.warm_up()
    with asyncio.Runner() as runner:
        try:
            for line in _lines(stdin):
                if line.strip() or len(line) > MAX_QUERY_BYTES:
                    print(json.dumps(runner.run(_reply(engine, line)), separators=(",", ":")), file=stdout)
                    stdout.flush()
        finally:
            runner.run(engine.close())


def _lines(stdin: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough to refuse it."""
    while line := stdin.readline(MAX_QUERY_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stdin.readline(MAX_QUERY_BYTES)


async def _reply(engine: Engine, line: bytes) -> dict[str, object]:
    query = {}
    try:
        query = _parse(line)
        reply = await _answer(engine, query)
    except Refused as refusal:
        reply = {"error": refusal.message, "code": refusal.code}
    if ignored := [key for key in query if key not in _FIELDS]:
        reply["ignored"] = ignored
    return reply


async def _answer(engine: Engine, query: dict[str, Any]) -> dict[str, object]:
    game, ask = _game(query), _word(query, "ask", ("value", "lines", "move"))
    ms = _whole_number(query, "ms", 0, MAX_MS)
    if ask == "value":
        value = await engine.value(game, ms=ms)
        return {"value": value.value, "exact": value.exact, "win": value.win}
    if ask == "lines":
        analysis = await engine.line_values(game, ms=ms)
        lines = {line_name(game.board, slot): value for slot, value in analysis.values.items()}
        wins = {line_name(game.board, slot): win for slot, win in analysis.wins.items()}
        return {"lines": lines, "exact": analysis.exact, "wins": wins}
    level = _word(query, "level", (*LEVELS, "hint", "streak"))
    if level == "hint":
        hint = await engine.hint(game, ms=ms)
        return {"line": line_name(game.board, hint.slot), "certain": hint.certain, "reason": hint.reason}
    match = _whole_number(query, "match", 1, _MAX_MATCH)
    if level == "streak" and match is None:
        raise _bad('The level streak needs "match", a number from 1.')
    return {"line": line_name(game.board, await engine.move(game, level, match=match or 1, ms=ms))}


def _parse(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_QUERY_BYTES:
        raise _bad(f"A query is at most {MAX_QUERY_BYTES} bytes.")
    try:
        query = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        query = None
    if not isinstance(query, dict):
        raise _bad("A query is one JSON object on one line, in UTF-8.")
    return query


def _game(query: dict[str, Any]) -> Game:
    size, lines = query.get("size"), query.get("lines", [])
    if type(size) not in (str, int):
        raise _bad('"size" must be given, like "5x5".')
    if not isinstance(lines, list) or not all(isinstance(name, str) for name in lines):
        raise _bad('"lines" must be a list of line names, like ["b1","a2"].')
    return play_named(Game.of(parse_start(str(size))), lines)


def _word(query: dict[str, Any], key: str, choices: tuple[str, ...]) -> str:
    word = query.get(key)
    if not isinstance(word, str) or word.strip().lower() not in choices:
        raise _bad(f'"{key}" must be one of {", ".join(choices)}.')
    return word.strip().lower()


def _whole_number(query: dict[str, Any], key: str, least: int, most: int) -> int | None:
    number = query.get(key)
    if number is None:
        return None
    if type(number) not in (int, float) or not least <= number <= most or number % 1:
        raise _bad(f'"{key}" must be a whole number from {least} to {most}.')
    return int(number)


def _bad(message: str) -> Refused:
    return Refused("bad-query", message)
