import asyncio
from dataclasses import replace

import pytest

from dots_tui.rules import Board, Start
from dots_tui.solo.setup import Setup, under_way
from tests.support.play import draw, play_out, refused
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("database_url")


async def test_the_first_game_is_5x5_against_medium_and_is_there_next_time(connect):
    seat = await (await connect("key")).classic()
    assert Setup.of(seat.state) == Setup(Start(Board(5, 5)), "medium", 1) and not under_way(seat.state)
    await draw(seat, "b1")
    again = await (await connect("key")).classic()
    assert again.state == seat.state and under_way(again.state)


async def test_undo_against_a_friend_takes_back_one_line_and_its_box(services):
    seat = await services.classic(Setup(Start(Board(2, 2)), "friend"))
    await draw(seat, "b1", "a2", "c2", "b3")
    await seat.undo()
    assert (len(seat.state.game.lines), seat.state.game.score, seat.state.record.turn) == (3, (0, 0), 2)
    assert seat.state.you is None


async def test_undo_takes_back_my_line_with_the_whole_reply_down_to_the_empty_board(services):
    seat, before_each = await services.classic(Setup(Start(Board(4, 4)), "easy")), []
    while seat.state.game.score[1] < 5:
        game = seat.state.game
        before_each.append(game)
        await seat.play(
            min(game.empty_slots, key=lambda slot: (game.closes(slot), game.is_safe(slot))),
            seat.state.revision,
        )
        await seat.settled()
    for game in reversed(before_each):
        await seat.undo()
        assert seat.state.game == game
    with refused("nothing-to-undo"):
        await seat.undo()


async def test_undo_while_the_computer_thinks_leaves_no_late_reply(connect):
    windows = [await connect("key") for _ in range(2)]
    await windows[0].account.set_settings(replace(windows[0].account.profile.settings, pace="fast"))
    for window in windows:
        window.instant = False
    seat, other = [await window.classic() for window in windows]
    await seat.play(0, seat.state.revision)
    await seat.undo()
    await until(lambda: other.state.revision == seat.state.revision)
    for window in (seat, other):
        await window.settled()
    assert seat.state.game.lines == other.state.game.lines == ()


async def test_playing_second_the_computer_opens_and_its_line_is_not_mine_to_undo(services):
    seat = await services.classic(Setup(Start(Board(3, 3)), "easy", side=2))
    await seat.settled()
    assert (seat.state.you, seat.state.game.movers) == (2, (1,))
    with refused("nothing-to-undo"):
        await seat.undo()


async def test_undo_after_the_end_leaves_the_finished_game_in_the_archive(services):
    seat, heard = await services.classic(Setup(Start(Board(2, 2)), "friend")), []
    await play_out([seat])
    finished = seat.state.record
    seat.listen(heard.append)
    await seat.undo()
    assert [len(state.game.lines) for state in heard] == [12, 11]
    assert await services.archive.games_of(services.account.profile.id) == [finished]


async def test_a_hint_is_not_played_and_a_new_level_keeps_the_game(services):
    seat = await services.classic(Setup(Start(Board(2, 2)), "easy"))
    await draw(seat, "b1")
    game = seat.state.game
    assert (await seat.hint()).slot in game.empty_slots
    await seat.set_level("hard")
    assert (seat.state.game, seat.state.record.opponent) == (game, "hard")


async def test_no_hint_for_a_copy_of_my_streak_match(services):
    match = await services.streak()
    await match.start()
    await match.settled()
    seat = await services.classic(Setup(Start(Board(3, 3)), "friend"))
    await seat.play(match.state.game.lines[0], seat.state.revision)
    with refused("no-hint"):
        await seat.hint()


async def test_expert_alone_ponders_and_only_while_the_player_is_to_move(services, engine, monkeypatch):
    pondering = []

    async def endless(game, who):
        pondering.append(entry := (game, who))
        try:
            await asyncio.Event().wait()
        finally:
            pondering.remove(entry)

    monkeypatch.setattr(engine, "ponder", endless)
    seat, me = await services.classic(Setup(Start(Board(2, 2)), "expert")), services.account.profile.id
    await draw(seat, "b1")
    await until(lambda: pondering == [(seat.state.game, me)])
    await seat.set_level("veteran")
    await until(lambda: not pondering)
    await seat.set_level("expert")
    await until(lambda: pondering)
    seat.close()
    await until(lambda: not pondering)
