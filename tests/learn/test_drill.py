import random

from dots_tui.learn import progress
from dots_tui.learn.drill import MOST_EMPTY, Drill, commentary, defence
from dots_tui.learn.lessons import LESSONS
from dots_tui.learn.puzzles import all_puzzles
from dots_tui.notation import parse_line
from dots_tui.rules import Board, Game
from tests.support.play import refused

OPEN_CHAIN = next(lesson for lesson in LESSONS if lesson.key == "double-cross").steps[1].game


async def attempt(drill, names):
    for name in names.split():
        await drill.attempt(parse_line(drill.game.board, name))


async def test_either_winning_line_solves_a_puzzle(engine):
    puzzle = next(puzzle for puzzle in all_puzzles() if " " in puzzle.wins)
    for name in puzzle.wins.split():
        drill = Drill(engine, puzzle.game, None)
        await attempt(drill, name)
        assert drill.solved and not drill.miss


async def test_a_miss_is_played_out_to_the_score_that_it_names(engine):
    drill = Drill(engine, OPEN_CHAIN, None)
    await attempt(drill, "b5 c6 e6")
    assert drill.miss.explanation.endswith("you lose 4-5.")
    with refused("not-your-turn"):
        await attempt(drill, "g6")
    while not drill.game.over:
        await drill.advance()
    assert (drill.game.score, drill.solved) == ((4, 5), False)
    drill.retry()
    assert drill.game == OPEN_CHAIN and drill.asking


async def test_a_narrow_win_passes_a_puzzle_but_not_a_lesson(engine):
    puzzle, lesson = Drill(engine, OPEN_CHAIN, None), Drill(engine, OPEN_CHAIN, None, best_only=True)
    await attempt(puzzle, "e6")
    await attempt(lesson, "e6")
    assert puzzle.solved and not lesson.solved
    assert lesson.miss.explanation == "It offers 4 boxes. With best play from there, you win only 5-4."


async def test_an_ending_is_told_line_by_line(engine):
    drill, said = Drill(engine, OPEN_CHAIN, None), []
    while drill.can_advance:
        await drill.advance()
        said.append(commentary(drill.game, drill.player))
    assert said == [*["you take 1"] * 2, "double-cross!", "Blue takes 2", "Blue gives 5", *["you take 1"] * 5]


async def test_a_drawn_line_changes_nothing(engine):
    drill = Drill(engine, OPEN_CHAIN, None)
    with refused("line-taken"):
        await attempt(drill, "f1")
    assert drill.game == OPEN_CHAIN and drill.asking


async def test_the_defence_declines_boxes(engine):
    game = OPEN_CHAIN
    while not game.over:
        game = game.play(await defence(engine, game, None))
    assert game.score == (7, 2)


async def test_progress_is_kept_for_each_player(connect):
    ada, bob = await connect(key="ada"), await connect(key="bob")
    for _ in range(2):
        await progress.complete(ada, "lesson:safe")
    assert await progress.completed(await connect(key="ada")) == {"lesson:safe"}
    assert await progress.completed(bob) == set()


async def test_the_defence_is_perfect_earlier_where_a_review_has_solved_the_game(engine):
    game, chance = Game.of(Board(5, 5)), random.Random(1)
    while len(game.empty_slots) > MOST_EMPTY + 2:
        game = game.play(chance.choice([slot for slot in game.empty_slots if game.is_safe(slot)]))
    values = (await engine.line_values(game, ms=None)).values
    assert min(values.values()) < values[await defence(engine, game, None, True)] == max(values.values())
