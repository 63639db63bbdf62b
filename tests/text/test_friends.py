"""Two to four seats, in text mode and from the command line."""

import pytest

from tests.test_cli import WHOLE_GAME, dots, home, last_reply  # noqa: F401
from tests.text.test_session import script

FILE = f"Player 1: Ada\nPlayer 2: 李雷\nPlayer 3: Abe\n2x2 {WHOLE_GAME}\n"


async def test_a_game_of_four_from_the_first_line_to_the_next_game(services):
    sent = "classic 2 FRIENDS Ada, Bo,cy ,Di", "hint", *WHOLE_GAME.split(), "again"
    first, hint, *states, again = await script(services, *sent)
    assert (first["players"], first["score"], first["you"]) == (["Ada", "Bo", "cy", "Di"], [0] * 4, None)
    assert hint["code"] == "no-hint"
    assert [state["turn"] for state in states] == [2, 3, 4, 1, 2, 3, 3, 4, 1, 2, 3, None]
    assert (states[-1]["score"], states[-1]["winner"]) == ([0, 0, 4, 0], 3)
    assert (again["turn"], again["players"], again["lines"]) == (2, first["players"], [])


async def test_a_shared_first_place_is_told_in_words(services):
    replies = await script(
        services, "classic 2x2 friends Ann,Abe,李雷", *WHOLE_GAME.split(), "board", as_json=False
    )
    assert replies[0] == "Classic 2x2: Ann (An), Abe (Ab) and 李雷 (李). Ann 0, Abe 0, 李雷 0. Ann to move."
    assert "Ann 2, Abe 2, 李雷 0. Ann and Abe share first place." in replies[-1] and "| Ab|" in replies[-1]


async def test_two_seats_have_hints_and_plain_friend_has_no_players(services):
    named, hint, plain = await script(services, "classic 2 friends Ada,hard", "hint", "classic 2 friend")
    assert (named["players"], hint["type"]) == (["Ada", "Hard"], "hint") and "players" not in plain


@pytest.mark.slow
def test_the_command_line_seats_players_and_replays_their_file():
    assert "Smith, Jo (S), Bo (B) and Easy (E)" in dots("classic", "--seats", '"Smith, Jo",Bo,easy').stdout
    assert dots("classic", "--seats", "Ada,Bo", "--vs", "hard").returncode == 2
    replayed = last_reply(dots("board", "-", "--json", typed=FILE))
    assert (replayed["players"], replayed["score"]) == (["Ada", "李雷", "Abe"], [2, 2, 0])
    assert "  2  d1    李雷\n" in dots("board", "-", typed=FILE).stdout
    review = dots("review", "-", typed=FILE)
    assert review.returncode == 1 and "for two players, and this game has 3" in review.stderr
