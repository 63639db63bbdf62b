from random import Random

from dots_tui.learn.rush import MISS_SECONDS, SECONDS, Rush, ladder
from dots_tui.learn.trainer import puzzle_progress
from dots_tui.notation import parse_line
from tests.support.play import refused


def solve(rush):
    assert rush.answer(rush.puzzle.winning_slots[-1])


def test_it_gets_harder_and_is_never_the_same():
    first, second = ladder(Random(1)), ladder(Random(2))
    ratings = [puzzle.rating for puzzle in first]
    assert ratings == sorted(ratings) and ratings[-1] > ratings[0] + 1000
    assert len({puzzle.number for puzzle in first}) == len(first)
    assert len({puzzle.lines for puzzle in first} & {puzzle.lines for puzzle in second}) < 5


async def test_a_miss_costs_time_a_slip_costs_nothing_and_the_end_is_final(services, clock):
    clock.now = 1000
    rush = Rush(services, Random(1))
    solve(rush)
    with refused("line-taken"):
        rush.answer(rush.puzzle.game.lines[0])
    assert not rush.answer(parse_line(rush.puzzle.game.board, rush.puzzle.obvious))
    clock.advance(SECONDS - MISS_SECONDS - 1)
    solve(rush)
    clock.advance(1)
    with refused("game-over"):
        solve(rush)
    assert (rush.over, rush.score) == (True, 2)


async def test_a_pause_costs_no_time(services, clock):
    clock.now = 1000
    rush = Rush(services, Random(1))
    for step in rush.pause, rush.pause, rush.go_on, rush.go_on:
        clock.advance(20)
        step()
    assert rush.seconds_left == SECONDS - 40


async def test_it_ends_when_the_puzzles_do(services, clock):
    clock.now = 1000
    rush = Rush(services, Random(1))
    while not rush.over:
        solve(rush)
    assert rush.score == len(ladder(Random(1))) and rush.seconds_left == SECONDS


async def test_the_best_score_is_kept_and_no_rating_changes(services, clock, database_url):
    clock.now = 1_000_000
    for score in 2, 3, 1:
        rush = Rush(services, Random(score))
        for _ in range(score):
            solve(rush)
        await rush.save()
    progress = await puzzle_progress(services)
    assert (progress.best_rush, progress.days, progress.tries, progress.completed) == (3, 1, [], set())
