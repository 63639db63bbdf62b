"""Expert and Hint: prove a best line if there is time, and otherwise search for the likeliest win."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from dots_tui.engine.analysis import always_solved, candidates, lead, within_reach
from dots_tui.engine.answers import Hint
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.judgement import Judgement
from dots_tui.engine.reasons import reason
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.timing import TimeLimit
from dots_tui.rules import Game

_GLANCE, _RANKING, _PROOF = 0.03, 0.25, 0.75
"""The share of the time by which each stage ends: an easy proof, the search, and a proof in the search's order."""
_OPENING_LINES = 90
"""With more safe lines than this, no search sees the end: it is brief, and gives nothing away."""
_CHANCE_WORTH_A_BOX = 0.08
"""In a lost position, a point of margin is given up for this much more chance that the reply is a mistake."""
_TREE_SECONDS = 1
"""A tree that grew for long would be cleared to make room for the next search."""
_A_MOMENT = TimeLimit(0.002)
"""What can be solved in this needs no preparing."""


@dataclass(slots=True)
class _Proof:
    """How far the exact search got."""

    slot: int | None = None
    """The best line so far."""
    value: int = 0
    """What it is worth at least."""
    complete: bool = False
    losing: set[int] = field(default_factory=set)


def expert_line(solver: Solver, game: Game, limit: TimeLimit) -> int:
    return _choose(solver, game, limit, set_traps=True)[0]


def hint(solver: Solver, game: Game, limit: TimeLimit) -> Hint:
    slot, certain = _choose(solver, game, limit, set_traps=False)
    return Hint(slot, certain, reason(game, slot, certain))


def _choose(solver: Solver, game: Game, limit: TimeLimit, *, set_traps: bool) -> tuple[int, bool]:
    """A line, and whether it is proved to have the best value."""
    layout = Layout.of(game)
    slots = candidates(layout)
    if len(slots) == 1:
        return slots[0], True
    if len(safe := layout.lines()[1]) > _OPENING_LINES and settle(layout).take is None:
        return _best_guess(Judgement.for_play(layout, lead(game)), safe, limit.past(_RANKING)), False
    to_draw, proof, judgement = -lead(game), _Proof(), None

    def needs_guess() -> bool:
        """A lost position's margin matters less than a chance of winning after all."""
        return proof.slot is None or (set_traps and proof.value < to_draw and not proof.complete)

    def prove(order: list[int], share: float) -> None:
        with solver.until(lambda: limit.past(share if needs_guess() else 1)()), suppress(Unsolved):
            _prove(solver, layout, order, slots, to_draw, proof)

    if always_solved(layout):
        _prove(solver, layout, slots, slots, to_draw, proof)
    elif within_reach(layout, limit):
        prove(slots, _GLANCE)
        if needs_guess():
            judgement = Judgement.for_play(layout, lead(game))
            judgement.think(limit.past(_RANKING))
            prove(judgement.ranked(slots), _PROOF)
    if proof.slot is None or needs_guess():
        hopeful = [slot for slot in slots if slot not in proof.losing] or slots
        return _best_guess(judgement or Judgement.for_play(layout, lead(game)), hopeful, limit.past(1)), False
    if set_traps and proof.value < to_draw:
        return _best_trap(solver, layout, slots, proof.slot, to_draw, limit), False
    return proof.slot, proof.complete


def _prove(
    solver: Solver, layout: Layout, order: list[int], slots: list[int], to_draw: int, proof: _Proof
) -> None:
    """Looks for a win in the given order, then for the best margin. Of equals it keeps the first of `slots`."""
    for slot in order:
        if solver.line_at_least(layout, slot, to_draw + 1):
            proof.slot, proof.value = slot, to_draw + 2 - (to_draw + layout.boxes_left) % 2
            break
        proof.losing.add(slot)
    else:
        proof.slot, proof.value = slots[0], solver.line_value(layout, slots[0])
    while solver.line_at_least(layout, proof.slot, proof.value + 2):
        proof.value += 2
    wanted = proof.value
    for slot in slots:
        while solver.line_at_least(layout, slot, wanted):
            proof.slot, proof.value, wanted = slot, wanted, wanted + 2
    proof.complete = True


def _best_guess(judgement: Judgement, slots: list[int], time_is_up: Callable[[], bool]) -> int:
    judgement.search_only(slots)
    judgement.think(time_is_up)
    return judgement.ranked(slots)[0]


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


def ponder(solver: Solver, game: Game, limit: TimeLimit) -> None:
    """On the opponent's time, ranks their lines and proves who wins after each. The next search finds both."""
    offer = settle(Layout.of(game))
    layout, ahead = offer.rest, lead(game) + offer.boxes
    if within_reach(layout, _A_MOMENT):
        return
    judgement = Judgement.for_play(layout, ahead)
    judgement.think(lambda: limit.elapsed >= min(limit.seconds, _TREE_SECONDS))
    if within_reach(layout, limit):
        with solver.until(limit.past(1)), suppress(Unsolved):
            for slot in judgement.ranked([chain.opening for chain in layout.chains()]):
                solver.line_at_least(layout, slot, -ahead)
