"""Best play to the end of a game. Among equal lines it follows the most natural, whatever the table holds."""

from collections.abc import Collection
from contextlib import suppress

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Chain, Layout
from dots_tui.engine.solver import Solver, Unsolved
from dots_tui.engine.timing import TimeLimit
from dots_tui.rules import Game


def after_each(solver: Solver, game: Game, slots: tuple[int, ...], limit: TimeLimit) -> list[list[int]]:
    """For each slot, that line and all that follow. Nothing if the time runs out.

    Each keeps to the lines of the one before where it can, so that the boards differ only where they must.
    """
    plays: list[list[int]] = []
    with solver.until(limit.past(1)), suppress(Unsolved):
        for slot in slots:
            plays.append(_after(solver, Layout.of(game), slot, plays[-1] if plays else ()))
        return plays
    return []


def _after(solver: Solver, layout: Layout, slot: int, familiar: Collection[int]) -> list[int]:
    lines, value = [slot], solver.line_value(layout, slot)
    while (after := layout.without(slot)).empty:
        closed = layout.closes(slot)
        layout, value = after, value - closed if closed else -value
        *others, last = _naturally(layout, slot, familiar)
        slot = next((line for line in others if solver.line_at_least(layout, line, value)), last)
        lines.append(slot)
    return lines


def _naturally(layout: Layout, latest: int, familiar: Collection[int]) -> list[int]:
    """Lines of which one is a best one: a box before a safe line, and that before the smallest gift."""
    offer = settle(layout)
    if offer.take is not None:
        if offer.free or offer.decline is None:
            return [offer.take]
        return [offer.decline, offer.take]  # Nobody gives up control for nothing.
    square = layout.board.slot_square

    def oddness(chain: Chain) -> tuple[int, bool, int, bool, int, int]:
        size, line = len(chain.boxes), chain.opening
        distance = sum(abs(here - there) for here, there in zip(square(line), square(latest), strict=True))
        # As the books have it: a chain of three, else the shortest loop, else the shortest chain.
        return min(size, LONG + 1), not chain.is_loop, size, line not in familiar, distance, line

    return [chain.opening for chain in sorted(layout.chains(), key=oddness)]
