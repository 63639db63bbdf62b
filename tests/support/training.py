"""Puzzles tried and games reviewed, for tests of training."""

from dots_tui.learn import trainer
from dots_tui.learn.analyst import analyse
from dots_tui.learn.drill import Drill
from dots_tui.learn.review import Review
from dots_tui.notation import parse_line
from tests.support.games import stored


async def tried(services, puzzle, *steps):
    """Each step is `miss`, `hint` or `solve`, and is recorded as the screen does. Returns the changes of rating."""
    drill, changes = Drill(services.backend.engine, puzzle.game, None), []
    for step in steps:
        drill.retry()
        if step == "hint":
            await drill.hint()
        else:
            miss = parse_line(puzzle.game.board, puzzle.obvious)
            await drill.attempt(miss if step == "miss" else puzzle.winning_slots[0])
        changes.append((await trainer.record(services, puzzle, drill))[1])
    return changes


async def reviewed(services, game):
    record = await stored(services, game)
    await analyse(services.backend, Review(record.game), record.id)
    return record
