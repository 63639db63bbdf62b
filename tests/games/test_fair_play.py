"""No door leads to the engine for a game that counts."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from dots_tui.games.queries import Games
from dots_tui.learn.analyst import analyse
from dots_tui.learn.explorer import Explorer
from dots_tui.learn.review import Review
from dots_tui.learn.setting_up import start_of
from dots_tui.notation import gamefile, play_named
from dots_tui.rules import Board, Game, Start
from dots_tui.solo.setup import Setup
from dots_tui.text.report import review_report
from tests.online.games import meet
from tests.support.games import random_game
from tests.support.play import draw, play_out, refused

MATCH = "b1 a2 d3 g6"


def game_of(lines):
    return play_named(Game.of(Board(3, 3)), lines.split())


async def review(services, game):
    data = gamefile.write(gamefile.GameFile(game, {})).encode()
    return await review_report(services.backend, data, True, services.account.profile.id)


@pytest.fixture
async def match(services):
    """The player's Streak match, some lines in."""
    (seat := await services.streak()).close()
    record = seat.state.record
    await services.backend.database.write(
        lambda tx: Games(tx).replace(record, replace(record, game=game_of(MATCH), started=True))
    )


@pytest.mark.parametrize(
    "lines",
    [
        MATCH,
        f"{MATCH} f7",
        f"{MATCH} f7 d7 b7",
        "g6 d3 a2 b1 f7",
        "f7 g6 d3 a2 b1",
        "b1 a2",
        "f1 g2 d3 a6",  # Mirrored.
        "a2 b1 c4 f7 d5",  # Turned over, with one more line.
    ],
)
@pytest.mark.usefixtures("match")
async def test_a_position_of_a_running_match_is_not_analysed_in_any_disguise(services, lines):
    with refused("game-in-progress"):
        await review(services, game_of(lines))
    seat = await services.classic(Setup(Start(Board(3, 3)), "friend"))
    await draw(seat, *lines.split()[:5])
    with refused("no-hint"):
        await seat.hint()


@pytest.mark.usefixtures("match")
async def test_other_positions_are_analysed_and_so_is_that_one_once_the_match_is_gone(services):
    assert "moves" in await review(services, game_of("d1 d7 a4 g4 c2"))
    await (await services.streak()).reset()
    assert "moves" in await review(services, game_of(MATCH))


@pytest.mark.usefixtures("match")
async def test_drawing_on_from_a_refused_position_does_not_open_the_analysis_board(services):
    with refused("game-in-progress"):
        await Explorer(services).explore(game_of(f"{MATCH} f7 d7 b7 a4 g2"))
    await services.check_may_analyse(game_of("b1 a2 f7 d7 b7"))  # Any game may begin like the match.


@pytest.mark.parametrize(("ahead", "allowed"), [(2, False), (10, False), (25, True)])
async def test_a_position_set_up_some_lines_ahead_of_a_slow_game_is_refused(services, ahead, allowed):
    (seat := await services.streak()).close()
    record, whole = seat.state.record, random_game(Board(5, 5), 1)
    await services.backend.database.write(
        lambda tx: Games(tx).replace(record, replace(record, game=whole.after(30), started=True))
    )
    with nullcontext() if allowed else refused("game-in-progress"):
        await services.check_may_analyse(Game.of(start_of(whole.after(30 + ahead))))


async def test_a_player_in_a_live_game_gets_no_analysis_of_anything(visit):
    ada, bo = await visit("ada"), await visit("bo")
    await play_out([seat := await ada.classic(Setup(Start(Board(2, 2)), "friend"))])
    record = seat.state.record
    await analyse(ada.backend, Review(record.game), record.id)
    first, _ = await meet(ada, bo, "4x4 none")
    with refused("game-in-progress"):
        await review(ada, record.game)
    with refused("game-in-progress"):
        await analyse(ada.backend, Review(record.game), record.id, ada.account.profile.id)
    practice = ada.practice(Game.of(Board(2, 2)))
    with refused("game-in-progress"):
        await draw(practice, "b1")
    practice.close()
    await first.resign()
    assert "moves" in await review(ada, record.game)


@pytest.mark.parametrize("level", ["club", "veteran", "expert"])
async def test_no_level_that_solves_answers_a_live_opponents_lines(visit, level):
    ada, bo = await visit("ada"), await visit("bo")
    first, _ = await meet(ada, bo, "2x2 none")
    await draw(first, "b1")
    seat = await bo.classic(Setup(Start(Board(2, 2)), level))
    with refused("game-in-progress"):
        await draw(seat, "b1")
    seat.close()


@pytest.mark.usefixtures("match")
async def test_expert_does_not_play_a_streak_match_for_its_player(services):
    seat = await services.classic(Setup(Start(Board(3, 3)), "expert"))
    await draw(seat, "b1")  # Any game may begin like the match.
    seat.close()
    record = seat.state.record
    await services.backend.database.write(
        lambda tx: Games(tx).replace(record, replace(record, game=game_of("b1 a2")))
    )
    seat = await services.classic()
    with refused("game-in-progress"):
        await draw(seat, "d3")
    seat.close()


async def test_a_guest_cannot_resume_their_way_out_of_a_live_game(visit):
    guest, rival, elsewhere = await visit(), await visit(), await visit()
    await meet(guest, rival)
    code = guest.account.resume_code
    with refused("in-live-game"):
        await guest.account.resume(elsewhere.account.resume_code)
    await guest.account.resume(code)
    assert guest.account.resume_code == code and guest.online.inbox.playing
