"""Expert and Hint: prove a best line if there is time, and otherwise search for the likeliest win."""

import random
from contextlib import suppress
from dataclasses import dataclass, field

from dots_tui.engine.analysis import line_estimates, within_reach
from dots_tui.engine.answers import Hint
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Layout
from dots_tui.engine.reasons import reason
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.time_limit import TimeLimit
from dots_tui.engine.tree import likeliest_win
from dots_tui.rules import Game

_PROOF_SHARE = 0.7
_SAFE_LINES_BEFORE_SACRIFICES = 28
"""With more than this, playouts cannot tell a good sacrifice from a lucky one."""
_CHANCE_WORTH_A_BOX = 0.08
"""In a lost position, a point of margin is given up for this much more chance that the reply is a mistake."""


@dataclass(slots=True)
class _Proof:
    """How far the exact search got."""

    slot: int | None = None
    """The best line so far."""
    value: int = 0
    """What it is worth at least."""
    complete: bool = False
    losing: list[int] = field(default_factory=list)


def expert_line(solver: Solver, game: Game, limit: TimeLimit) -> int:
    return _choose(solver, game, limit, set_traps=True)[0]


def hint(solver: Solver, game: Game, limit: TimeLimit) -> Hint:
    slot, certain = _choose(solver, game, limit, set_traps=False)
    return Hint(slot, certain, reason(game, slot, certain))


def _choose(solver: Solver, game: Game, limit: TimeLimit, *, set_traps: bool) -> tuple[int, bool]:
    """A line, and whether it is proved to have the best value."""
    layout = Layout.of(game)
    slots = _candidates(layout)
    if len(slots) == 1:
        return slots[0], True
    to_draw = game.score[2 - game.turn] - game.score[game.turn - 1]
    proof = _Proof()

    def needs_guess() -> bool:
        """A lost position's margin matters less than a chance of winning after all."""
        return proof.slot is None or (set_traps and proof.value < to_draw and not proof.complete)

    if within_reach(layout, limit):
        with solver.until(lambda: limit.past(_PROOF_SHARE if needs_guess() else 1)()), suppress(Unsolved):
            _prove(solver, layout, slots, to_draw, proof)
    if proof.slot is None or needs_guess():
        hopeful = [slot for slot in slots if slot not in proof.losing] or slots
        return _best_guess(solver, layout, hopeful, to_draw + 1, limit), False
    if set_traps and proof.value < to_draw:
        return _best_trap(solver, layout, slots, proof.slot, to_draw, limit), False
    return proof.slot, proof.complete


def _candidates(layout: Layout) -> list[int]:
    """Lines that include a best one: those that give away least first, and otherwise in random order."""
    offer = settle(layout)
    if offer.take is not None:
        return [offer.take] if offer.free or offer.decline is None else [offer.take, offer.decline]
    chains = layout.chains()
    random.shuffle(chains)
    return [chain.opening for chain in sorted(chains, key=lambda chain: len(chain.boxes))]


def _prove(solver: Solver, layout: Layout, slots: list[int], to_draw: int, proof: _Proof) -> None:
    """Looks for a win first, then for the best margin. Of equal lines it keeps the earliest."""
    for slot in slots:
        if solver.line_at_least(layout, slot, to_draw + 1):
            proof.slot, proof.value = slot, to_draw + 2 - (to_draw + layout.boxes_left) % 2
            break
        proof.losing.append(slot)
    else:
        proof.slot, proof.value = slots[0], solver.line_value(layout, slots[0])
    for slot in slots[slots.index(proof.slot) :]:
        while solver.line_at_least(layout, slot, proof.value + 2):
            proof.slot, proof.value = slot, proof.value + 2
    proof.complete = True


def _best_guess(solver: Solver, layout: Layout, slots: list[int], target: int, limit: TimeLimit) -> int:
    closing, safe = layout.lines()
    most_given = 0 if len(safe) > _SAFE_LINES_BEFORE_SACRIFICES else LONG - 1
    short = [slot for slot in slots if len(layout.chain_through(slot).boxes) <= most_given]
    if short and not closing:
        return likeliest_win(solver, layout, short, target, limit)
    values = line_estimates(solver, layout, slots, limit)
    return max(slots, key=values.__getitem__)


def _best_trap(
    solver: Solver, layout: Layout, slots: list[int], best: int, to_draw: int, limit: TimeLimit
) -> int:
    """Of the safe lines and the best ones, that which most of the natural replies would fail to punish."""
    closing, safe = layout.lines()
    if closing:
        return best
    promise = {best: 0.0}
    with solver.until(limit.past(1)), suppress(Unsolved):
        best_value = solver.line_value(layout, best)
        for slot in dict.fromkeys([best, *slots]):
            if slot not in safe and not solver.line_at_least(layout, slot, best_value):
                continue
            if chance := _chance_of_mistake(solver, layout.without(slot), 1 - to_draw):
                cost = best_value - solver.line_value(layout, slot)
                promise[slot] = chance - _CHANCE_WORTH_A_BOX * cost
    return max(promise, key=promise.__getitem__)


def _chance_of_mistake(solver: Solver, layout: Layout, to_win: int) -> float:
    """The share of the mover's natural choices that miss the win: take all, then give away the least."""
    offer = settle(layout)
    chains = offer.rest.chains()
    if not chains:
        return 0
    least = min(len(chain.boxes) for chain in chains)
    replies = [chain.opening for chain in chains if len(chain.boxes) == least]
    misses = sum(not solver.line_at_least(offer.rest, slot, to_win - offer.boxes) for slot in replies)
    # Anyone who wins from here knows to decline, so a long chain is no trap.
    return 0 if offer.handout else misses / len(replies)
