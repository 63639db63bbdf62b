"""One mistake of a game with its two endings, worked out when a player looks at it."""

from collections.abc import Mapping

from dots_tui.errors import Refused
from dots_tui.learn import analyst
from dots_tui.learn.endings import Endings, endings_of
from dots_tui.learn.why import Why, why
from dots_tui.learn.wording import Names
from dots_tui.rules import Game
from dots_tui.services import Services


async def with_endings(
    services: Services, game: Game, position: int, names: Names, values: Mapping[int, int] | None = None
) -> tuple[Why, Endings]:
    """Of the line that was drawn in that position. Without its exact `values`, it is solved first."""
    if position not in range(len(game.lines)):
        raise Refused("bad-line", f"That game has no line {position + 1}.")
    before, slot = game.after(position), game.lines[position]
    engine, who = services.backend.engine, services.account.profile.id
    await services.check_may_analyse(before)
    if values is None and (analysis := await analyst.search(engine, before, analyst.DEEPER_MS, who)).exact:
        values = analysis.values
    if not (values and (plain := why(before, slot, values))):
        raise Refused("bad-line", f"Line {position + 1} is not known to be a mistake.")
    if not (endings := await endings_of(engine, before, slot, plain.better, who)):
        raise Refused("engine-unavailable", "The engine ran out of time. Try again.")
    return why(before, slot, values, names, endings) or plain, endings
