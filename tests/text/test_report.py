import json
from dataclasses import replace

import pytest

from dots_tui.learn import analyst, puzzles
from dots_tui.learn.queries import Reviews
from dots_tui.notation import diagram, gamefile
from dots_tui.text.report import export_text, puzzle_text, review_report
from tests.support.games import THROWN, game_of, stored
from tests.support.play import refused


async def test_json_has_a_move_for_each_line(backend):
    heard = []
    report = json.loads(
        await review_report(backend, THROWN.encode(), True, progress=lambda *n: heard.append(n))
    )
    assert (report["size"], report["score"], report["winner"], report["decisive"]) == ("3x3", [4, 5], 2, 16)
    assert [move["line"] for move in report["moves"]] == THROWN.split()[1:]
    assert [("why" in move) for move in report["moves"]] == [move["loss"] > 0 for move in report["moves"]]
    assert report["moves"][16].pop("why") == {
        "idea": "double-cross",
        "text": "Red went for the last 2 boxes, and so had to open the chain of 5. g6 hands them back, so the "
        "opponent must.",
    }
    assert report["moves"][16] == {"line": "e6", "player": 1, "exact": True, "loss": 6, "best": ["g6"]} | {
        "win": 0,
        "doubt": None,
    }
    assert heard == [(done, 24) for done in range(1, 25)]


async def test_the_readable_report_names_the_line_that_lost(backend):
    report = await review_report(backend, f"Red: Ada\x1b[2J\n{THROWN}".encode(), False)
    assert " 17  e6    Red   Blue +1  ?? cost 3 boxes and the win; best g6" in report.splitlines()
    assert "Ada[2J went for the last 2 boxes" in report
    assert report.endswith("Line 17, Ada[2J's e6, lost the game: g6 wins.")


async def test_estimates_have_no_loss_and_no_best_line(backend, monkeypatch):
    monkeypatch.setattr(analyst, "DEEP_MS", 20)
    report = json.loads(await review_report(backend, b"9x9 b1", True))
    (move,) = report["moves"]
    assert 0 < move.pop("win") < 1
    assert move == {"line": "b1", "player": 1, "exact": False, "loss": None, "best": [], "doubt": None}
    words = await review_report(backend, b"9x9 b1", False)
    assert "Red  ~" in words and "Unfinished, Blue to draw. Estimate" in words and "mistake" not in words


async def test_a_game_from_a_position_names_its_start(backend):
    report = json.loads(await review_report(backend, b"2x2/b1a2c2b3/0-1/blue d1", True))
    assert (report["size"], report["start"]) == ("2x2", "2x2/b1b3a2c2/0-1/blue")
    assert [move["player"] for move in report["moves"]] == [2]


async def test_a_game_with_no_lines(backend):
    assert "Best play: Blue by 3" in await review_report(backend, b"3x3", False)


@pytest.mark.parametrize("name", ["3x3 b1", "b1", "Moves: c2", "# [/] '; --", "李雷"])
async def test_an_export_reads_back_whatever_the_name(services, name):
    record = replace(await stored(services, game_of(THROWN)), player_names=(name, name))
    file = gamefile.read(export_text(record).encode())
    assert file.game == record.game
    assert (file.headers["red"], file.headers["date"]) == (name, "1970-01-01")


async def test_an_export_shares_the_stored_review_but_an_edited_one_does_not(services):
    record, backend = await stored(services, game_of(THROWN)), services.backend
    who = services.account.profile.id

    async def kept():
        return len(await backend.database.read(lambda tx: Reviews(tx).reviewed(record.id)))

    await review_report(backend, f"ID: {record.id}\n3x3 b1".encode(), True, who)
    assert await kept() == 0
    await review_report(backend, export_text(record).encode(), True, who)
    assert await kept() == 24


async def test_a_match_in_progress_is_neither_exported_nor_reviewed(services):
    seat = await services.streak()
    await seat.start()
    await seat.settled()
    typed = gamefile.write(gamefile.GameFile(seat.state.game)).encode()
    with refused("game-in-progress"):
        await review_report(services.backend, typed, True, services.account.profile.id)
    with refused("game-in-progress"):
        await services.archive.game(seat.state.record.id)
    seat.close()


def test_the_printed_puzzle_is_todays_with_its_answer_last():
    text = puzzle_text()
    puzzle = puzzles.all_puzzles()[int(text.split()[1]) - 1]
    assert diagram(puzzle.game, ("R", "B")) in text and text.isascii()
    assert text.splitlines()[-1].startswith(puzzle.wins.split()[0])


async def test_json_gives_the_endings_of_a_quiet_mistake(backend):
    report = json.loads(await review_report(backend, b"3x3 d5 d7 a2 b7 g4 d1 d3 g6 f7 b5 f3 f1 b1", True))
    assert report["moves"][-1]["why"] == {
        "idea": "count",
        "text": "After b1, Blue gets control of a chain of 9, and wins 9-0. After b3, Red gets control of chains of "
        "3 and 6, hands back 2, and wins 7-2. The count of long chains decides it: 1 for Blue, 2 for Red.",
        "endings": {
            "drawn": {
                "lines": ["b1", "a4"],
                "control": 2,
                "chains": [9],
                "loops": [],
                "tangled": 0,
                "score": [0, 9],
            },
            "better": {
                "lines": ["b3"],
                "control": 1,
                "chains": [3, 6],
                "loops": [],
                "tangled": 0,
                "score": [7, 2],
            },
        },
    }
    for move in report["moves"]:
        quiet = move.get("why", {}).get("idea") in ("count", "sacrifice", "gift", "wrong-chain")
        assert quiet == ("endings" in move.get("why", {}))
