"""Going round in a circle stores nothing more."""

import pytest

from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup
from tests.support.admin import contents
from tests.support.play import play_out, win_match


async def test_undoing_and_redrawing_the_last_line_is_one_game(services, database_url):
    seat, heard = await services.classic(Setup(Start(Board(2, 2)), "friend")), []
    await play_out([seat])
    finished = seat.state.record
    seat.listen(heard.append)
    for _ in range(5):
        await seat.undo()
        await play_out([seat])
    assert [row["id"] for row in contents(database_url)["game"]] == [finished.id]
    assert [state.revision - finished.revision for state in heard] == [*range(11)]


async def test_of_other_endings_only_the_latest_is_kept_beside_the_first(services, database_url):
    seat = await services.classic(Setup(Start(Board(2, 2)), "friend"))
    await play_out([seat])
    first = seat.state.game
    for lines in range(2, 7):
        for _ in range(lines):
            await seat.undo()
        for slot in reversed(seat.state.game.empty_slots):
            await seat.play(slot, seat.state.revision)
    kept = [await services.archive.game(row["id"]) for row in contents(database_url)["game"]]
    assert {record.game for record in kept} == {seat.state.game, first} and len(kept) == 2


@pytest.mark.parametrize("wins", [0, 1])
async def test_starting_and_resetting_is_one_run_beside_any_that_were_played(
    services, database_url, engine, wins
):
    seat = await services.streak()
    for _ in range(wins):
        await win_match(seat, engine)
    for _ in range(5):
        await seat.start()
        await seat.reset()
    assert [len(contents(database_url)[table]) for table in ("run", "game")] == [1 + wins] * 2
