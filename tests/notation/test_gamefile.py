import codecs

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dots_tui.errors import Refused
from dots_tui.notation import line_name, play_named
from dots_tui.notation.gamefile import MAX_BYTES, MAX_ROWS, GameFile, read, write
from dots_tui.rules import Board, Game

GAME = play_named(Game.of(Board(3, 3)), ["b1", "c2", "d5", "a4"])
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@st.composite
def games(draw):
    board = Board(draw(st.integers(1, 9)), draw(st.integers(1, 9)))
    order = list(range(board.slot_count))
    draw(st.randoms(use_true_random=True)).shuffle(order)
    return Game.of(board, order[: draw(st.integers(0, len(order)))])


@pytest.mark.parametrize(
    "text",
    [
        "3x3 b1 c2 d5 a4",
        "Red: Ada\nBlue: Hard\n3x3 b1 c2 d5 a4\n",
        "3X3 B1, C2, D5, A4.",
        "3 b1 c2 d5 a4",
        "3 × 3\n\n1. b1 c2\n2. d5 a4",
        "3x3\n1.b1 2.c2 3)d5 4: a4",
        "3x3\n1 b1\n2 c2\n3 d5\n4 a4",
        "3x3\n#1 b1\n#2 c2 d5 a4",
        "3x3: b1c2d5a4",
        "3x3 b 1 c 2 d5\ta4",
        "3x3\n- b1\n- c2\n- d5?!\n- a4  # oops",
        "３ｘ３ ｂ１ ｃ２ ｄ５ ａ４",
        "3x3\u00a0b1\u200b c2 d5 a4\x1a",
        "3×3 boxes, 4×4 dots\nb1 c2 d5 a4",
        "Size: 3x3\nMoves: b1 c2\nd5 a4\nResult: unfinished",
        "Size: 3x3\n3x3 b1 c2 d5 a4 0-0",
        "3x3\nRed: b1\nBlue: c2\nRed: d5\nBlue: a4",
        "My best 5x5 game\n=====\n3x3 b1 c2 d5 a4",
        "5x5 club night\n3x3 b1 c2 d5 a4",
        "5 May 2026\n2026\n3x3 b1 c2 d5 a4",
        "Game 2\nRound 1\n3x3 b1 c2 d5 a4",
        "1\n3x3 b1 c2 d5 a4",
        "12\n3x3 b1 c2 d5 a4",
        "Red: 5x5\nBlue: b3\n3x3 b1 c2 d5 a4",
        "3x3\nRed: R2D2\nBlue: Ada\nb1 c2 d5 a4",
        "Game 1: 3x3 b1 c2 d5 a4",
        '"3x3","b1","c2","d5","a4"',
        "```\n3x3 b1 c2 d5 a4\n```",
        "Size 3x3\nb1 c2 d5 a4",
        "Ada v Bo (3x3)\nRed: b1\nBlue: c2 d5 a4",
        "Ada v Bo 5x5\n3x3 b1 c2 d5 a4",
        "Rematch: the 5x5 revenge\n3x3 b1 c2 d5 a4",
        "Position: 3x3 b1 c2 d5 a4",
        "3x3 [b1, c2, d5, a4]",
        "3x3 (1) b1 (2) c2 {good} d5 (too early!) a4",
        "3x3 b1 c2 /* d1 */ d5 a4 // f1",
        "3x3 b1//c2//d5//a4",
        "3x3\nRed: b 1\nBlue: c 2\nRed: d5a4",
        "3x3\nOpening: 1. b1 c2\nLater: 3. d5 a4",
        "3x3 b1 c2 d5 a4\nBest: d1\nNote: f1 was good too\nScore: R5 B4",
        "3x3 b1 c2 d5 a4 1/2-1/2",
        "3x3 b1 c2 d5 a4 ½-½",
        "3x3 b1 c2 d5 a4 5:4",
        "3x3 b1 c2 d5 a4 Result: 5-4",
        "3x3 b1 c2 d5 a4, Blue resigns.\nRed 5, Blue 4\nAda wins 5 - 4",
    ],
)
def test_a_game_as_people_type_it(text):
    assert read(text.encode()).game == GAME


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no game"),
        ("Red: Ada\n\n", "holds no game"),
        ("Shopping\nmilk", "Line 1: no size"),
        ("Red: Ada\n\nb1 c2", "Line 3: the size, such as 3x3, must come before"),
        ("b1 c2\n3x3 d5", "Line 1: the size"),
        ("1. b1\n2. c2", "Line 1: the size"),
        ("\r\n\r\n12x12 b1", "Line 3: '12x12' is not a size"),
        ("4x4 dots\nb1", "Line 1: Sizes count boxes"),
        ("3x3 b1\nc2\nb1", "Line 3: b1 is already drawn"),
        ("3x3\rb1\rz9", "Line 3: z9 is off the board"),
        ("3x3 b1\nb2", "Line 2: b2 is a box"),
        ("3x3 a1", "Line 1: a1 is a dot"),
        ("3x3 b1\noops c2", "Line 2: 'oops' is not a line"),
        ("3x3 oops\nb1", "Line 1: 'oops' is not a line"),
        ("3x3 b1 2 d5", "Line 1: '2' is not a line"),
        ("3x3\nMoves: b1 cc", "Line 2: 'cc' is not a line"),
        ("3x3 b1\nthen c2 and: d5", "Line 2: 'then' is not a line"),
        ("3x3 b1\nRed: z9", "Line 2: z9 is off the board"),
        ("3x3 b1\nRed: dd5\nBlue: a4", "Line 2: 'dd5' is not a line"),
        ("3x3 b1\nRed: 5d\nBlue: a4", "Line 2: '5' is not a line"),
        ("3x3 b1\nRest: then d5", "Line 2: 'then' is not a line"),
        ("3x3 b1 c2 [d1] d5", "Line 1: '[d1]' may not have been played"),
        ("3x3 b1# c2", "Line 1: '#' is not a line"),
        ("3x3 b1\nRed wins\nc2", "Line 2: 'red' is not a line"),
        ("Opening: b1 c2\n3x3 d5", "Line 1: the size"),
        ("Dots 4x4\nb1", "Line 2: the size"),
        ("3x3 b1\n3x3 c2", "Line 2: '3x3' is a second size"),
        ("3x3 b1 \x1b[2J", "Line 1: '?[2j' is not a line"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR more of a picture", "not a text file"),
    ],
)
def test_a_wrong_file_gets_its_line_and_the_cause(text, message):
    with pytest.raises(Refused) as caught:
        read(text.encode())
    assert caught.value.code == "bad-file"
    assert message in caught.value.message


@pytest.mark.parametrize("encoding", [*ENCODINGS[:-1], "utf-32-be"])
@pytest.mark.parametrize("name", ["Wałęsa", "Dvořák", "Hélène", "Ayşe", "Иван", "李雷"])
def test_a_name_in_unicode_is_never_guessed_at(name, encoding):
    text = f"# coding: cp1252\n{'# A remark' * 30_000 * (encoding == 'utf-8')}\nRed: {name}\n3×3 b1 c2 d5 a4"
    assert read(text.encode(encoding)) == GameFile(GAME, {"red": name})


@pytest.mark.parametrize("name", ["Hélène", "Muñoz", "Søren", "Åsa", "Jörg Weiß", "José"])
def test_western_names_read_rightly(name):
    assert read(f"Red: {name}\r\n3x3 b1 c2 d5 a4".encode("cp1252")) == GameFile(GAME, {"red": name})


@pytest.mark.parametrize("name", ["Ada", "Irène", "Begoña", "Jörg Weiß", "José"])
@pytest.mark.parametrize("lines", ["3x3 b1 c2 d5 a4", "3×3 b1–c2–d5–a4 ½-½", "3×3\xa0b1\xa0c2 d5 a4\r\n\x1a"])
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_western_signs_read_rightly_whatever_the_guess(name, lines, mark):
    assert read(mark + f"Red: {name}\r\n{lines}".encode("cp1252")).game == GAME


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Wałęsa", "cp1250"), ("Šťastný", "cp1250"), ("Ayşe", "cp1254"), ("Иван", "cp1251"), ("李雷", "gbk")],
)
def test_a_name_in_another_code_page_leaves_the_lines_alone(name, encoding):
    assert read(f"Red: {name}\nBlue: {name}\n3x3 b1 c2 d5 a4".encode(encoding)).game == GAME


def test_the_size_limit():
    padded = b"3x3 b1 c2 d5 a4".ljust(MAX_BYTES, b"\n")
    assert read(padded).game == GAME
    with pytest.raises(Refused, match="at most 1 MB"):
        read(padded + b"\n")


def test_comment_rows_are_free_and_other_rows_are_limited():
    assert read(b"# A remark\r\n\r\n" * 70_000 + b"3x3 b1 c2 d5 a4").game == GAME
    with pytest.raises(Refused, match="Line 70001: z9"):
        read(b"// A remark\n" * 70_000 + b"3x3 z9")
    assert read(b"Title\n" * (MAX_ROWS - 1) + b"3x3 b1 c2 d5 a4").game == GAME
    accents = "a" + "\u0301" * 50_000 + "\u0316" * 50_000
    for title in ("Title\n" * MAX_ROWS, f"{accents}\n", "\ufdfa" * 3000 + "\n"):
        with pytest.raises(Refused, match="at most 2,000 rows and 50,000 characters") as caught:
            read(f"{title}3x3 b1".encode())
        assert caught.value.code == "file-too-large"


@pytest.mark.parametrize("filler", [b" ", b"1", b"a", b"\r", b"-", b"b ", b"1-", b"a:", b"(", b"/*", b"! "])
@pytest.mark.parametrize("count", [24_000, 450_000])
def test_a_great_deal_of_one_thing_is_read_or_refused(filler, count):
    """A pattern that backtracks would take hours over these."""
    with pytest.raises(Refused, match="Line"):
        read(b"3x3 b1 " + filler * count + b" z")


@given(games(), st.text(), st.text())
def test_what_is_written_reads_back_whatever_the_names(game, red, blue):
    assert read(write(GameFile(game, {"Red": red, "Blue": blue})).encode()).game == game


@given(
    games(),
    st.sampled_from(ENCODINGS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([" ", ", ", ",", ";", "\t", "\n", "\n\n"]),
    st.sampled_from(["", "{}. ", "{}.", "{}) ", "{} "]),
    st.sampled_from(["x", "X", "×", " x "]),
    st.sampled_from(["", "A game with José\n", "Red: Ada\nDate: 2026-01-02\n\n"]),
    st.sampled_from([str.lower, str.upper]),
)
def test_every_mix_of_spellings_gives_the_same_game(game, encoding, newline, gap, number, times, top, case):
    lines = [number.format(n) + line_name(game.board, slot) for n, slot in enumerate(game.lines, 1)]
    text = top + case(gap.join([f"{game.board.rows}{times}{game.board.cols}", *lines]))
    assume(
        len(text) >= 5 or not encoding.endswith("e")
    )  # Without its mark, UTF-16 takes five characters to tell.
    assert read(text.replace("\n", newline).encode(encoding)).game == game


@given(st.binary() | st.text("3x1b2c5 \n:.,#-").map(str.encode))
def test_anything_is_a_game_or_one_printable_refusal(data):
    try:
        game = read(data).game
    except Refused as refusal:
        assert refusal.message.isprintable()
    else:
        assert read(write(GameFile(game)).encode()).game == game
