import json

import pytest

from dots_tui.commands import parse
from dots_tui.learn import analyst, explorer
from dots_tui.notation import line_name, parse_start
from dots_tui.rules import Game
from dots_tui.text.board_report import board_report
from tests.support.games import THROWN, game_of
from tests.support.play import refused
from tests.support.positions import enumerated


async def test_a_solved_position_has_every_value_and_a_continuation(services):
    game = game_of(THROWN).after(15)
    report = json.loads(await board_report(services, game, as_json=True))
    assert report["values"] == {line_name(game.board, slot): v for slot, v in enumerated(game).items()}
    assert (report["exact"], report["win"], report["continuation"][:2]) == (True, 1, ["c6", "g6"])
    assert parse_start(report["position"]).drawn == game.drawn
    rows = (await board_report(services, game.play(game_of(THROWN).lines[15]), as_json=False)).splitlines()
    assert "Red 2, Blue 0. Red to draw. Best play: Red by 5." in rows and "   +5  g6" in rows


async def test_an_estimate_says_that_it_is_one_and_a_finished_game_has_no_values(services, monkeypatch):
    for module, name in (analyst, "QUICK_MS"), (analyst, "DEEP_MS"), (explorer, "SUGGESTION_MS"):
        monkeypatch.setattr(module, name, 1)
    words = await board_report(services, game_of("9x9 b1"), as_json=False)
    assert "Blue to draw. Estimate: " in words and "~" in words and "Best" not in words
    assert (await board_report(services, game_of(THROWN), as_json=False)).endswith("The game is over.")


def test_the_argument_is_a_position_a_game_or_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game").write_text(THROWN)
    assert parse(["board"]).destination.game == game_of("5x5")
    assert parse(["board", "4X4/Swedish"]).destination.game == Game.of(parse_start("4x4/swedish"))
    assert parse(["board", "3x3", "b1", "c2"]).destination.game == game_of("3x3 b1 c2")
    assert [parse(["board", name]).file for name in ("game", "missing.txt")] == ["game", "missing.txt"]
    with refused("bad-size"):  # Nor does a server tell whether it has such a file.
        parse(["board", "game"], remote=True)


@pytest.mark.parametrize("word", ["3x3/z9", "3x3/b1/1-0", "3x3/b1/green"])
def test_a_wrong_position_is_refused(word):
    with refused("bad-position"):
        parse(["board", word])
