import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.errors import Refused
from dots_tui.notation import line_name, parse_start
from dots_tui.notation.branches import MAX_DEPTH, MAX_LINES
from dots_tui.notation.comments import MAX_COMMENTS_LENGTH
from dots_tui.notation.gamefile import GameFile, parse, read, write
from dots_tui.rules import Board, Game

AWKWARD = [
    *"{}()[]\n\r\t\0\x1b\x85\u2028\u200b\ufeff˝é&;\\ \U000f0000",
    *(
        " # ",
        " // ",
        "/*",
        "*/",
        "&#125;",
        "&#",
        "\nTitle: x\n",
        "\n5x5 b1",
        " c2 ",
        " wins ",
        "5-4",
        "P1(h,0,0)",
    ),
    *("\n[Game]\ndots_and_boxes\n[State]\n0\n", "\ngame: dots_and_boxes\n# Apply action ", "/board#5,f3"),
]
COMMENTS = (st.just("") | st.text() | st.lists(st.sampled_from(AWKWARD)).map("".join)).map(str.strip)


def written(text):
    return write(GameFile((file := read(text.encode())).game, {}, file.branches)).strip()


def main_line(text):
    game = read(text.encode()).game
    return " ".join(line_name(game.board, slot) for slot in game.lines)


def test_a_variation_replaces_the_line_before_it():
    file = parse("3x3 b1 d1 (f1 {safer} a2) c2")
    named = {
        " ".join(line_name(file.game.board, slot) for slot in path): text
        for path, text in file.branches.items()
    }
    assert [*named.items()] == [
        ("", ""), ("b1", ""), ("b1 d1", ""), ("b1 d1 c2", ""), ("b1 f1", "safer"), ("b1 f1 a2", ""),
    ]  # fmt: skip
    assert file.game == parse("3x3 b1 d1 c2").game


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("3x3 b1 d1 (f1 a2 (c2 (e2) g2) b3) (a4) c2", "3x3 b1 d1 (f1 a2 (c2 g2) (e2) b3) (a4) c2"),
        ("3X3 B1(D1{Yes})C2{No}", "3x3 b1 (d1 {Yes}) c2 {No}"),
        ("3x3 {Start} b1 { a # b // c /* d */ } c2 # {gone", "3x3 {Start} b1 {a # b // c /* d */} c2"),
        ("3x3 b1 {Red wins # easily} c2", "3x3 b1 {Red wins # easily} c2"),
        ("3x3 b1 {one\r\n# two\r\n\r\nNote: d1} c2", "3x3 b1 {one\n# two\n\nNote: d1} c2"),
        ("3x3 b1 {a} {b} ({Better:} d1 f1) {c}", "3x3 b1 {a\nb\nc} (d1 {Better:} f1)"),
        ("3x3 b1 {a {b} :) c2}", "3x3 b1 {a &#123;b&#125; :) c2}"),
        ("3x3 1. b1 2. d1 (2... f1 3. a2) 3. c2", "3x3 b1 d1 (f1 a2) c2"),
        ("3x3\n1 b1\n2 d1 (2 f1 3 a2)\n3 c2", "3x3 b1 d1 (f1 a2) c2"),
        ("3x3 (1) b1 (2) d1 (f1) (too early) 3) c2", "3x3 b1 d1 (f1) c2"),
        ("3x3 b1 (d1 {1}) {y} Red wins (5-4) {z}", "3x3 b1 {y\nz} (d1 {1})"),
        ("3x3 b1 (\n  d1 {1st}\n  f1\n) c2", "3x3 b1 (d1 {1st} f1) c2"),
        ("3x3 b1 (\n  d1\n  b1\n) c2", "3x3 b1 (d1 b1) c2"),
        ("3x3 b1 d1 (f1\na2) c2", "3x3 b1 d1 (f1 a2) c2"),
        ("3x3 b1 d1\n(\n  f1 a2\n)\nc2", "3x3 b1 d1 (f1 a2) c2"),
        ("3x3 b1 d1 (f1 a2) Blue resigns", "3x3 b1 d1 (f1 a2)"),
        ("3x3 b1 (b1 d1) c2", "3x3 b1 c2 (d1)"),
        ("Size: 3x3\nMoves: {0} b1 {1}\nRed: c2 (d1 {2})", "3x3 {0} b1 {1} c2 (d1 {2})"),
        ("3x3/b1d1/blue {5x5/swedish} c2 (a2)", "3x3/b1d1/blue {5x5/swedish} c2 (a2)"),
        ("3x3 [b1 {move 1} c2]", "3x3 b1 {move 1} c2"),
        ("3x3 b1 {&#55296; &#9999999; &#233;}", "3x3 b1 {&#38;#55296; &#38;#9999999; é}"),
    ],
)
def test_variations_and_comments_as_people_type_them(typed, tidy):
    assert written(typed) == tidy


@pytest.mark.parametrize(
    "text",
    [
        "3x3 (b1 c2 d5)",
        "3x3 (b1) (c2) [d5]",
        "3x3\n1. (b1 c2)\n2. (d5) {good}",
        "(3x3 b1 c2 d5)",
        "3x3 (b1 c2\nd5)",
        "3x3 (b1 c2) (d5) 5-4",
        "3x3 b1 :(\nc2 d5 :)",
        "3x3 b1) c2) d5)",
        "3x3 b1 c2 d5 (5-4)",
        "3x3 b1 {good) c2 {bad} d5",
        "3x3 b1 c2 d5 {Red wins",
        "Note: :{\n3x3 b1\nNote: {\nc2 # }\nd5\nNote: :}",
        "Sad :-{ title\nAnother {\n3x3 b1 c2 d5\n# }",
    ],
)
def test_brackets_that_hold_no_variation(text):
    assert main_line(text) == "b1 c2 d5"


def test_braces_in_a_header_are_part_of_it():
    file = parse("Title: b1 {or\nRed: R2 {D2}\nBlue: }\n3x3 b1 {c}")
    assert file.headers == {"title": "b1 {or", "red": "R2 {D2}", "blue": "}"}


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("3x3 (b1) c2", "bad-file", "Line 1: A variation in brackets must follow the line that it replaces"),
        ("3x3 b1 (d1) c2\n(f1\na2", "bad-file", "Line 2: A ( opens a variation that no ) closes"),
        ("3x3 b1 (d1))", "bad-file", "Line 1: A ) closes no variation"),
        ("3x3 b1 {good c2 {bad} d5", "bad-file", "Line 1: A { opens a comment that no } closes"),
        ("3x3 b1 {a\n\nb} c2\n(b1)", "bad-file", "Line 4: b1 is already drawn"),
        ("3x3 b1" + " (d1)" * MAX_LINES, "file-too-large", "at most 600 lines"),
        ("3x3 b1" + " (d1" * 9000 + ")" * 9000, "file-too-large", f"at most {MAX_DEPTH} deep"),
        ("3x3 b1" + "(" * 400_000, "file-too-large", "50,000 characters"),
        ("3x3 b1 {" + "x" * (MAX_COMMENTS_LENGTH + 1) + "}", "file-too-large", "50,000 characters in all"),
        ("3x3 b1" + "{}" * 400_000, "file-too-large", "25,000 comments"),
        ("3x3 b1" + "{ {}" * 200_000, "file-too-large", "25,000 comments"),
        ("3x3 b1" + "{" * 900_000, "file-too-large", "50,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_or_too_large_file_is_refused(text, code, message):
    with pytest.raises(Refused) as caught:
        read(text.encode())
    assert caught.value.code == code
    assert message in caught.value.message


def test_the_most_that_a_board_can_hold_reads_back():
    game = Game.of(Board(9, 9))
    branches = {(): "\U0010fffd" * MAX_COMMENTS_LENGTH}
    for depth in range(game.board.slot_count - 1):
        branches |= {(*range(depth), depth + 1): "", (*range(depth), depth): ""}
    assert read(write(GameFile(game, {}, branches)).encode()).branches == branches


@st.composite
def studies(draw):
    start = Game.of(parse_start(draw(st.sampled_from(["1x2", "3x3", "5x5/icelandic", "3x3/b1/blue"]))))
    branches = {(): draw(COMMENTS) or "x"}
    for _ in range(draw(st.integers(0, 16))):
        path = draw(st.sampled_from([*branches][-3:]) | st.sampled_from([*branches]))
        if empty := start.play(*path).empty_slots:
            branches[(*path, draw(st.sampled_from(empty)))] = draw(COMMENTS)
    return start, branches


@given(studies(), st.text("{}()#: ab1"))
def test_any_variations_and_comments_read_back(study, title):
    start, branches = study
    text = write(GameFile(start, {"Title": title}, branches))
    assert text.partition("\n")[2].replace("\n", "").isprintable()
    file = read(text.encode())
    assert (file.game.start, file.branches) == (start.start, branches)
    assert write(GameFile(start, {"Title": title}, file.branches)) == text
