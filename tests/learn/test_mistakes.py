from dataclasses import replace

import pytest

from dots_tui import belongings
from dots_tui.engine import Analysis
from dots_tui.games.queries import Games
from dots_tui.learn import mistakes
from dots_tui.learn.analyst import analyse
from dots_tui.learn.mistakes import SecondChance, costs, first_allowed, mistakes_of, to_correct
from dots_tui.learn.queries import Reviews, Training
from dots_tui.learn.review import Review
from dots_tui.learn.trainer import puzzle_progress
from dots_tui.notation import line_name, parse_line, parse_start
from dots_tui.online.terms import Terms
from dots_tui.rules import Board, Game
from tests.support.games import THROWN, game_of, random_game, stored
from tests.support.play import refused
from tests.support.training import reviewed
from tests.support.waiting import until

GAME = game_of(THROWN)


async def waiting(services):
    return to_correct(await mistakes_of(services))


async def thrown_win(services):
    return next(mistake for mistake in await waiting(services) if mistake.line_count == 16)


async def put_right(services, mistake, hint=False):
    drill = SecondChance(services, mistake)
    await drill.attempt(await drill.hint() if hint else mistake.why.better)
    await drill.save()
    assert drill.solved and not drill.asking


async def test_they_are_the_players_own_in_the_review_with_the_worst_first(services, database_url):
    await stored(services, random_game(Board(3, 3)))
    record = await reviewed(services, GAME)
    await analyse(services.backend, review := Review(GAME), record.id)
    (found,) = await mistakes_of(services)
    mine = {(v.position, v.boxes_lost, v.changes_result) for v in review.mistakes if v.player == 1}
    assert {(m.line_count, m.boxes_lost, bool(m.threw_away)) for m in found} == mine
    assert len(mine) < len(review.mistakes) and found[0].threw_away == "win"
    dearest = await costs(services.backend.database, [found])
    assert sum(cost.boxes for cost in dearest) == sum(boxes for _, boxes, _ in mine)
    assert [cost.boxes for cost in dearest] == sorted((cost.boxes for cost in dearest), reverse=True)
    assert mistakes.Cost("double-cross", 3, 1) in dearest


async def test_an_estimate_makes_no_mistake(services, database):
    record = await stored(services, GAME)
    values = {slot: -(slot == GAME.lines[0]) for slot in range(24)}
    await database.write(lambda tx: Reviews(tx).store_review(record.id, 0, Analysis(values, exact=False)))
    assert await mistakes_of(services) == [[]]
    with refused("no-such-game"):
        await first_allowed(services, await waiting(services))


async def test_a_game_from_a_position_keeps_its_starting_lines(services):
    preset = "".join(THROWN.split()[1:15])
    await reviewed(services, Game.of(parse_start(f"3x3/{preset}"), GAME.lines[14:]))
    mistake, *_ = await waiting(services)
    assert (mistake.game.drawn, line_name(GAME.board, mistake.why.better)) == (GAME.after(16).drawn, "g6")


async def test_one_that_is_put_right_without_a_hint_does_not_come_back(services, database_url):
    await reviewed(services, GAME)
    mistake, before = await thrown_win(services), await waiting(services)
    again = SecondChance(services, mistake)
    await again.attempt(parse_line(GAME.board, "e6"))
    await again.save()
    await put_right(services, mistake, hint=True)
    assert again.miss and await waiting(services) == before
    await put_right(services, mistake)
    assert await waiting(services) == [each for each in before if each != mistake]
    assert (await puzzle_progress(services)).days == 1


@pytest.mark.slow
async def test_corrections_are_kept_only_for_the_latest_games(services, database, monkeypatch, database_url):
    monkeypatch.setattr(mistakes, "GAMES", 1)
    for _ in range(2):
        record = await reviewed(services, GAME)
        await put_right(services, await thrown_win(services))
    assert await database.read(lambda tx: Training(tx).corrected(services.account.profile.id)) == {
        (record.id, 16)
    }


async def test_corrections_follow_a_linked_profile(connect):
    ada, laptop = await connect(key="ada"), await connect(key="laptop")
    await reviewed(laptop, GAME)
    await put_right(laptop, await thrown_win(laptop))
    await belongings.link(laptop.account, await ada.account.link_code())
    assert [each.line_count for each in (await mistakes_of(ada))[0] if each.corrected] == [16]


async def test_a_position_too_early_to_solve_at_once_needs_no_engine(services, database):
    record = await stored(services, game := random_game(Board(9, 9)))
    values = {slot: 3 - 2 * (slot == game.lines[0]) for slot in range(game.board.slot_count)}
    await database.write(lambda tx: Reviews(tx).store_review(record.id, 0, Analysis(values, exact=True)))
    drill = SecondChance(services, *await waiting(services))
    await drill.attempt(await drill.hint())
    assert drill.solved and not drill.can_advance


async def test_they_are_closed_during_a_live_game(visit):
    ada, bo = await visit("ada"), await visit("bo")
    await reviewed(ada, GAME)
    found = await waiting(ada)
    drill = SecondChance(ada, await first_allowed(ada, found))
    for player in ada, bo:
        await player.online.seek(Terms())
    await until(lambda: ada.online.inbox.playing)
    for ask in first_allowed(ada, found), drill.hint(), drill.attempt(found[0].slot), drill.advance():
        with refused("game-in-progress"):
            await ask


async def test_a_position_of_the_streak_match_is_passed_over(services, database):
    await reviewed(services, GAME)
    late = await thrown_win(services)
    await reviewed(services, game_of("2x3 b1 a2 c2 d5 f5 g4 f1 b3 a4 b5 c4 d1 d3 e2 e4 f3 g2"))
    other = next(each for each in await waiting(services) if each.game.board != GAME.board)
    seat = await services.streak()
    seat.close()
    match = seat.state.record
    await database.write(lambda tx: Games(tx).replace(match, replace(match, game=GAME.after(16)).revised()))
    assert await first_allowed(services, [late, other]) is other
