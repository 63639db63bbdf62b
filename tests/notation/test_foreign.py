"""Each reader against a writer that follows the format's description."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dots_tui.errors import Refused
from dots_tui.notation import line_name
from dots_tui.notation.gamefile import read
from dots_tui.rules import Board, Game

SIDES = st.integers(1, 9)
ANY_BOARD, SQUARE, FIVE = (
    st.builds(Board, SIDES, SIDES),
    SIDES.map(lambda n: Board(n, n)),
    st.just(Board(5, 5)),
)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]


def squares(game):
    return [
        (*game.board.slot_square(slot), mover) for slot, mover in zip(game.lines, game.movers, strict=True)
    ]


def link(game):
    names = "".join(line_name(game.board, slot) for slot in game.lines)
    return f"http://www.trmph.com/dnb/board#{game.board.rows},{names}\n"


def mailed_link(game):
    text = link(game).strip()
    return (
        "Look at this one:\n\n" + "\n".join(text[at : at + 61] for at in range(0, len(text), 61)) + "\n\nAda"
    )


def pieces(game):
    return [
        f"{'rb'[mover - 1]}({'abcdef'[x // 2]}{6 - (y + 1) // 2},{'h' if x % 2 else 'v'})"
        for x, y, mover in squares(game)
    ]


def championship(game):
    return json.dumps({"game": [{"piece": one} for one in pieces(game)], "B": "B", "R": "A"}, indent=1)


def championship_string(game):
    return json.dumps({"R": "A", "B": "B", "winner": "R", "game": "".join(f"{one};" for one in pieces(game))})


def ksquares(game):
    rows = [f"({x // 2}, {y // 2}) - ({(x + 1) // 2}, {(y + 1) // 2})" for x, y, _ in squares(game)]
    return "\n".join(["# saved", f"{game.board.cols},{game.board.rows}", "#1 opens", *rows, ""])


def spiel_actions(game):
    actions = [f"P{mover}({'h' if x % 2 else 'v'},{y // 2},{x // 2})" for x, y, mover in squares(game)]
    return "\n".join([str(game.board), *actions])


def spiel_state(game):
    name = f"dots_and_boxes(num_cols={game.board.cols},num_rows={game.board.rows},utility_margin=False)"
    return "\n".join(
        ["# saved", "[Meta]", "Version: 1", "", "[Game]", name, "[State]", *map(str, game.lines), ""]
    )


def spiel_playthrough(game):
    board, actions = game.board, spiel_actions(game).split()[1:]
    rows = [f"game: dots_and_boxes(num_rows={board.rows},num_cols={board.cols})", ""]
    rows += ['GameType.short_name = "dots_and_boxes"', "ObservationTensorShape() = [3, 9, 3]"]
    for count, (slot, action) in enumerate(zip(game.lines, actions, strict=True)):
        rows += [f"# State {count}", *["o o o"] * 20, f"StringLegalActions() = {json.dumps(actions[count:])}"]
        rows += [f'# Apply action "{action}"', f"action: {slot}", ""]
    return "\n".join(rows)


WRITERS = {
    link: SQUARE,
    mailed_link: SQUARE,
    championship: FIVE,
    championship_string: FIVE,
    ksquares: ANY_BOARD,
    spiel_actions: ANY_BOARD,
    spiel_state: ANY_BOARD,
    spiel_playthrough: ANY_BOARD,
}


@pytest.mark.slow_variants
@pytest.mark.parametrize("write", WRITERS)
@given(data=st.data(), encoding=st.sampled_from(ENCODINGS), row_end=st.sampled_from(["\n", "\r\n", "\r"]))
def test_what_is_written_is_read(write, data, encoding, row_end):
    board = data.draw(WRITERS[write])
    order = [*range(board.slot_count)]
    data.draw(st.randoms(use_true_random=True)).shuffle(order)
    game = Game.of(board, order[: data.draw(st.integers(0, len(order)))])
    assert read(write(game).replace("\n", row_end).encode(encoding)).game == game


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("http://www.trmph.com/dnb/board#5,f3h9", "5x5 f3 h9"),
        ("Round 2\nSee [it](HTTPS://trmph.com/dnb/board%235%2CF3H9).", "5x5 f3 h9"),
        ("Site: http://www.trmph.com/dnb/board#5,f3h9\n3x3 b1", "3x3 b1"),
        ('{"R":"A","B":"B","game":[{"piece":"r(a2,h)"}]}', "5x5 b9"),
        ('{"game":"R(a1, V); b(f5,v)"}', "5x5 a10 k2"),
        ("3,3\n(1, 0) - (2, 0)", "3x3 d1"),
        ("3, 2\n(3,2)-(3,1)", "2x3 g4"),
        ("2x2\nP1(h,0,0)", "2x2 b1"),
        ("2x3 ['P1(h,2,1)', 'P2(v,0,3)']", "2x3 d5 g2"),
        ("[Game]\ndots_and_boxes()\n[State]\n2\n6", "2x2 b3 a2"),
    ],
)
def test_examples(text, same_as):
    assert read(text.encode()).game == read(same_as.encode()).game


@pytest.mark.parametrize(("name", "encoding"), [("先手乗", "gbk"), ("先手", "utf-8"), ("Renée", "cp1252")])
def test_names_survive_their_encoding(name, encoding):
    text = json.dumps({"R": name, "B": 7, "game": []}, ensure_ascii=False)
    assert read(text.encode(encoding)).headers == {"red": name}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x/dnb/board#5,f3h9f3", "Line 1, move 3: f3 is already drawn"),
        ("x/dnb/board#5,f3h8", "move 2: h8 is a box"),
        ("x/dnb/board#5,f3-h9", "move 2: .* is not a line"),
        ("x/dnb/board#12,f3", "Line 1: .* is not a size"),
        ("x/dnb/board#5,f3\n\nx/dnb/board#5,h9", "Line 3: That is a second link"),
        ('{"game":"r(a2,h);r(a3,h);"}', "Piece 2: .* is Red's, but it is Blue's turn"),
        ('{"game":["r(f2,h)"]}', "Piece 1: .* is off the 5x5 board"),
        ('{"game":["r(a6,v)"]}', "Piece 1: .* is off the 5x5 board"),
        ('{"game":[{"move":1}]}', "Piece 1: It should be like"),
        ('{"R":"A"}', 'no "game"'),
        ('\n{"R":"A",\n\n"game":[}', "Line 4, column 9: that is not JSON"),
        ('{"game":' + "[" * 20_000, "nested too deeply|not JSON"),
        ("3,3\n(0, 0) - (1, 0)\n(0, 0) - (1, 1)", "Line 3: .* neighbouring dots.*Dabble"),
        ("3,3\n(-1, 0) - (0, 0)", "Line 2: .* off the 3x3 board.*Dabble"),
        ("10,10\n(1, 0) - (2, 0)", "Line 1: .*Dabble"),
        ("2x2\nP1(h,0,0)\nP1(h,0,1)", "Line 3: .* is P1's, but it is P2's turn"),
        ("2x2\nP1(h,0,2)", "Line 2: .* off the 2x2 board"),
        ("2x2\nP1(h,0,0) b3", "Line 2: .* is not an action"),
        ("P1(h,0,0)", "Line 1: The size"),
        ('game: chess\n\nGameType.short_name = "chess"\naction: 5', "Line 1: .* is not OpenSpiel's dots_and"),
        ('game: dots_and_boxes\n# Apply action "?"\naction: 5\n\naction: 5', "Line 5: d5 is already drawn"),
        ('2x2\nStringLegalActions() = ["P1(h,0,0)"]', "Line 2: those are OpenSpiel's legal actions"),
        ("Legal actions: P1(h,0,0), P1(h,0,1)", "Line 1: those are OpenSpiel's legal actions"),
        ("[Game]\nchess()\n[State]\n1", "Line 2: .* is not OpenSpiel's dots_and_boxes"),
        ("[Game]\ndots_and_boxes()\n[State]\n12", "Line 4: .* from 0 to 11"),
    ],
)
def test_a_wrong_record_gets_the_place_and_the_cause(text, message):
    with pytest.raises(Refused, match=message) as refused:
        read(text.encode())
    assert refused.value.code == "bad-file"
