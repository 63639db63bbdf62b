import io
import json
from pathlib import Path

import pytest

from dots_tui.engine import LEVELS
from dots_tui.engine.protocol import serve
from dots_tui.notation import line_name
from tests.support.positions import enumerated, named


def answers(*queries):
    lines = [query if isinstance(query, bytes) else json.dumps(query).encode() for query in queries]
    output = io.StringIO()
    serve(io.BytesIO(b"\n".join(lines)), output, None)
    return [json.loads(line) for line in output.getvalue().splitlines()]


def test_each_kind_of_query():
    small, start = named("1x2", "b1 a2"), {"size": "5x5", "lines": ["b1"], "ask": "move", "ms": 20}
    value, lines, rushed, over, *moves = answers(
        {"size": "3x3", "lines": [], "ask": "value"},
        {"size": "1x2", "lines": ["b1", "a2"], "ask": "lines"},
        {"size": "9x9", "lines": [], "ask": "value", "ms": 20},
        {"size": "1x1", "lines": ["b1", "a2", "c2", "b3"], "ask": "value", "ms": 0},
        *(start | {"level": level, "match": 7} for level in (*LEVELS, "streak", "hint")),
    )
    assert value == {"value": -3, "exact": True, "win": 0} and over == {"value": 0, "exact": True, "win": 1}
    expected = {line_name(small.board, slot): each for slot, each in enumerated(small).items()}
    assert lines == {"lines": expected, "exact": True, "wins": dict.fromkeys(expected, 0)}
    assert rushed["exact"] is False and 0 < rushed["win"] < 1
    assert [len(named("5x5", f"b1 {move['line']}").lines) for move in moves] == [2] * 8
    assert moves[-1]["certain"] is False and "safe" in moves[-1]["reason"]


@pytest.mark.slow
def test_a_game_may_start_from_a_position():
    (answer,) = answers({"size": "2x2/swedish", "lines": ["b3"], "ask": "lines"})
    assert answer == {
        "lines": {"d3": -4, "c2": 4, "c4": 4},
        "exact": True,
        "wins": {"d3": 0, "c2": 1, "c4": 1},
    }


def test_the_manuals_example():
    page = (Path(__file__).parents[2] / "docs/engine.md").read_bytes()
    session = [json.loads(line) for line in page.splitlines() if line.startswith(b"{")]
    assert len(session) > 2 and answers(*session[::2]) == session[1::2]


def test_other_spellings_work_and_blank_lines_get_nothing():
    query = '\ufeff{"size":" 1×1 ","lines":["B1"," a2","C 2"],"ask":"Move","level":"EASY","ms":5.0}\r'
    assert answers(b"", query.encode(), b" \r") == [{"line": "b3"}]


GOOD = {"size": "1x1", "lines": ["b1", "a2", "c2"], "ask": "move", "level": "easy"}


def test_an_answer_or_an_error_names_the_fields_that_were_ignored():
    answer, refusal = answers(GOOD | {"turn": 2, "Lines": []}, {"Size": "1x1"})
    assert answer == {"line": "b3", "ignored": ["turn", "Lines"]}
    assert (refusal["code"], refusal["ignored"]) == ("bad-query", ["Size"])


@pytest.mark.parametrize(
    ("query", "code"),
    [
        (b"nonsense", "bad-query"),
        (b"\xff\xfe{}", "bad-query"),
        (b"[1]", "bad-query"),
        (b"[" * 60000, "bad-query"),
        (b"x" * 1_000_000, "bad-query"),
        (b" " * 70000 + b"{}", "bad-query"),
        (b'{"size":"3x3","ask":"value","ms":NaN}', "bad-query"),
        (GOOD | {"size": None}, "bad-query"),
        (GOOD | {"size": "10x10"}, "bad-size"),
        (GOOD | {"size": "1x1/nowhere"}, "bad-position"),
        (GOOD | {"lines": "b1"}, "bad-query"),
        (GOOD | {"lines": [1]}, "bad-query"),
        (GOOD | {"lines": ["b2"]}, "bad-line"),
        (GOOD | {"lines": ["\ud800"]}, "bad-line"),
        (GOOD | {"lines": ["b1", "b1"]}, "line-taken"),
        (GOOD | {"lines": ["b1", "a2", "c2", "b3"]}, "game-over"),
        (GOOD | {"ask": ["value"]}, "bad-query"),
        (GOOD | {"level": "god"}, "bad-query"),
        (GOOD | {"level": "streak"}, "bad-query"),
        (GOOD | {"level": "streak", "match": 0}, "bad-query"),
        (GOOD | {"ms": -1}, "bad-query"),
        (GOOD | {"ms": True}, "bad-query"),
        (GOOD | {"ms": "1"}, "bad-query"),
        ({"size": "5x6", "lines": [], "ask": "lines"}, "too-large"),
    ],
    ids=lambda value: str(value)[-40:].encode("ascii", "replace").decode(),
)
def test_a_bad_query_gets_one_error_and_the_next_is_read(query, code):
    refusal, following = answers(query, GOOD)
    assert refusal["code"] == code and refusal["error"]
    assert following == {"line": "b3"}
