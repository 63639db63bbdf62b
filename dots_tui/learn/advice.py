"""A hint with its explanation: who is winning, and what is wrong with the line that tempts."""

from dataclasses import dataclass, replace

from dots_tui.engine import Analysis, Hint
from dots_tui.engine.chains import Layout
from dots_tui.engine.reasons import reason
from dots_tui.errors import Refused
from dots_tui.games.seat import Seat
from dots_tui.learn.ideas import best_lines, on_offer
from dots_tui.learn.review import lead
from dots_tui.learn.why import Why, explain, why
from dots_tui.learn.wording import percent
from dots_tui.rules import Game, other
from dots_tui.services import Services

VALUES_MS = 400
"""The hint's own search has gone before, and left its proofs in the table."""


@dataclass(frozen=True)
class Advice:
    hint: Hint
    outlook: str
    """A sentence on how the mover stands."""
    win: float | None
    winner: int | None = None
    """With best play, or 0 for a draw, where that is known."""
    trap: Why | None = None


async def advise(services: Services, seat: Seat) -> Advice:
    """The seat says whether there may be a hint at all."""
    hint, state = await seat.hint(), seat.state
    engine, who = services.backend.engine, services.account.profile.id
    analysis = await engine.line_values(state.game, ms=VALUES_MS, who=who)
    advice = advice_from(state.game, hint, analysis)
    if advice.trap:
        trap = await explain(engine, state.game, advice.trap.slot, analysis.values, who=who)
        advice = replace(advice, trap=trap)
    if seat.state.revision != state.revision:
        raise Refused("stale", "The game moved on before the hint was ready.")
    return advice


def advice_from(game: Game, hint: Hint, analysis: Analysis) -> Advice:
    if not analysis.exact:
        chance = f"With best play from here, your chance of winning is about {percent(analysis.win)}."
        return Advice(hint, chance, analysis.win)
    values = analysis.values
    best = best_lines(Layout.of(game), values)
    tempting = _tempting(game, values, best)
    trap = None if tempting is None else why(game, tempting, values)
    slot = trap.better if trap else hint.slot if hint.slot in best else best[0]
    if (slot, True) != (hint.slot, hint.certain):
        hint = Hint(slot, True, reason(game, slot, certain=not any(map(game.is_safe, best))))
    margin = lead(game) + values[slot]
    mine = (game.board.box_count + margin) // 2
    winner = game.turn if margin > 0 else other(game.turn) if margin else 0
    result = "win" if margin > 0 else "lose" if margin else "draw"
    return Advice(hint, f"With best play you {result} {mine}-{mine - margin}.", analysis.win, winner, trap)


def _tempting(game: Game, values: dict[int, int], best: list[int]) -> int | None:
    """The worst of the obvious lines, if it is a mistake: those that take a box, or else give away the fewest."""
    layout = Layout.of(game)
    closing, safe = layout.lines()
    if not (obvious := closing or safe):
        gifts = {slot: len(on_offer(layout.without(slot))) for slot in values}
        obvious = [slot for slot in values if gifts[slot] == min(gifts.values())]
    worst = min(obvious, key=values.__getitem__)
    return None if worst in best else worst
