"""Seeded nonsense for every parser: it is understood or refused, and ten times as much is ten times the work."""

import asyncio
import io
import json
import socket
import sys
import unicodedata
from contextlib import suppress
from ipaddress import ip_address
from random import Random

import pytest
from proxyprotocol.result import ProxyResultIPv4
from proxyprotocol.v2 import ProxyProtocolV2

from dots_server.session import members
from dots_server.session.session import parse_command
from dots_server.ssh.proxy import read_route
from dots_tui.accounts.names import clean_name
from dots_tui.engine import protocol
from dots_tui.errors import Refused
from dots_tui.notation import gamefile, parse_line, parse_size
from dots_tui.online.terms import parse_room_code, parse_terms
from dots_tui.rules import Board
from dots_tui.text.session import TextSession

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop"
ACCENTS = "\u0301\u0316"
ODD = [*" \t\n\r\0\x1b\\\"'-:=,.#/*!()[{+?%", ACCENTS, "\ufdfa", "\u2028", "²", "٣", "İ", "0", "9" * 30, "a"]
GAME_WORDS = ["3x3", "3", "x", "b1", "b ", "c2 ", "1.", "/*", "//", "Red:", "size:", "wins", "boxes", "game"]
KEY_WORDS = [KEY, f" {KEY}\n", 'from="', 'expiry-time="', "00010101", "99991231", "::/0", "ssh-rsa AAAA"]
KEY_WORDS += [f"---- {edge} SSH2 PUBLIC KEY ----\n" for edge in ("BEGIN", "END")]
COMMAND_WORDS = [
    "classic ",
    "--size ",
    "--vs=",
    "room ",
    "watch ",
    "export ",
    "review ",
    "help ",
    "--",
    "5x5",
]

PARSERS = {
    "game file": (lambda text: gamefile.read(f"{text}\n3x3 b1 {text}".encode()), GAME_WORDS),
    "line": (lambda text: parse_line(Board(3, 3), text), GAME_WORDS),
    "size": (parse_size, GAME_WORDS),
    "terms": (parse_terms, [*GAME_WORDS, "5+3", "1/2", "none"]),
    "room": (parse_room_code, GAME_WORDS),
    "name": (clean_name, GAME_WORDS),
    "command": (lambda text: parse_command(text, 100_000), COMMAND_WORDS),
    "allowed keys": (lambda text: members._parse(text.encode()), KEY_WORDS),
}


def nonsense(words, count, longest):
    random = Random(0)
    for _ in range(count):
        yield "".join(random.choice(random.choice([words, ODD])) for _ in range(random.randint(1, longest)))


def work(parse, text):
    """The calls made, with normalising counted at its worst: the square of the length."""
    calls, normalize = 0, unicodedata.normalize

    def count(*_):
        nonlocal calls
        calls += 1

    def counted_normalize(form, piece):
        nonlocal calls
        calls += len(piece) ** 2 // 100
        return normalize(form, piece)

    with pytest.MonkeyPatch.context() as patch, suppress(Refused):
        patch.setattr(unicodedata, "normalize", counted_normalize)
        sys.setprofile(count)
        try:
            parse(text)
        finally:
            sys.setprofile(None)
    return calls


@pytest.mark.parametrize("name", PARSERS)
def test_nonsense_is_understood_or_refused_in_one_short_line(name):
    parse, words = PARSERS[name]
    for text in nonsense(words, 1500, 12):
        try:
            assert parse(text) is not None
        except Refused as refusal:
            assert refusal.message.isprintable() and len(refusal.message) < 300


@pytest.mark.slow_variants
@pytest.mark.parametrize("name", PARSERS)
def test_work_grows_no_faster_than_the_input(name):
    parse, words = PARSERS[name]
    for unit in [ACCENTS, *nonsense(words, 40, 3)]:
        text = unit * (1 + 300 // len(unit))
        assert work(parse, text * 10) < 20 * work(parse, text), ascii(unit)  # The square would be 100.


def test_each_engine_query_gets_one_answer():
    random = Random(0)
    values = [None, True, -1, 1e308, 10**400, 0.5, [], [[]], {}, ["b1"], "easy", ACCENTS * 2000, *ODD]
    good = {"size": "2x2", "lines": [], "ask": "move", "level": "easy", "ms": 1, "match": 1, "other": 0}
    queries = [json.dumps(good | {random.choice([*good]): random.choice(values)}) for _ in range(400)]
    queries += [query[: random.randrange(1, len(query))] for query in queries]
    output = io.StringIO()
    protocol.serve(io.BytesIO("\n".join(queries).encode()), output, None)
    answers = [json.loads(line) for line in output.getvalue().splitlines()]
    assert len(answers) == len(queries) and all("line" in one or "code" in one for one in answers)


@pytest.mark.slow
async def test_every_text_command_survives_nonsense(visit):
    class Script:
        async def read(self):
            return next(lines, "").encode()

        def write(self, text):
            replies.append(json.loads(text))

    session, replies = TextSession(await visit("key"), Script(), as_json=True), []
    words = ["3x3 ", "5+3", "none", "friend ", "second", "on", "b1", "1", " " * 400, ACCENTS * 200]
    verbs = ["", *(verb for verb in session._verbs if verb != "quit")]
    tails = nonsense(words, 30 * len(verbs), 4)
    lines = iter([*(f"{verbs[n % len(verbs)]} {tail}\n" for n, tail in enumerate(tails)), "help\n"])
    await session.run()
    assert replies[-1]["type"] == "help"
    assert all(reply["message"].isprintable() for reply in replies if reply["type"] == "error")


async def test_a_damaged_proxy_header_is_read_or_refused():
    random, outcomes = Random(0), set()
    ends = ProxyResultIPv4((ip_address("192.0.2.7"), 5), (ip_address("127.0.0.1"), 22))
    v2 = ProxyProtocolV2().pack(ends)
    with_fields = (
        v2[:14]
        + (12 + 21).to_bytes(2)
        + v2[16:28]
        + b"\x20\x00\x08\x01\0\0\0\0\x21\0\0"
        + b"\x02\0\x07example"
    )
    for _ in range(3000):
        header = bytearray(random.choice([v2, with_fields, b"PROXY TCP6 ::1 ::2 5 22\r\n"]))
        for _ in range(random.randint(1, 3)):
            header[random.randrange(len(header))] = random.choice(
                [*b"\0\1\2\3\5 !0%1", random.randrange(256)]
            )
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                theirs.sendall(header)
            ours.setblocking(False)
            try:
                outcomes.add(type(await asyncio.wait_for(read_route(ours), 60)).__name__)
            except (Refused, ConnectionResetError) as error:
                outcomes.add(type(error).__name__)
    assert outcomes == {"Route", "NoneType", "Refused", "ConnectionResetError"}
