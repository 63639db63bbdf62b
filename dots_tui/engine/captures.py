"""What to do about boxes on offer: take them all, or all but the last two of a chain or four of a loop."""

from dataclasses import dataclass

from dots_tui.engine.chains import Chain, Layout, members


@dataclass(frozen=True, slots=True)
class Captures:
    free: int
    """Boxes that the mover takes whatever follows."""
    handout: int
    """Boxes that the mover may then take or give back: 0, 2 or 4."""
    rest: Layout
    """What remains either way. Nothing in it is on offer."""
    take: int | None
    """The line that takes the first box."""
    decline: int | None
    """The line that gives the handout back, once the free boxes are taken."""

    @property
    def boxes(self) -> int:
        return self.free + self.handout

    def value(self, rest_value: int) -> int:
        return self.free + (abs(self.handout + rest_value) if self.handout else rest_value)


def settle(layout: Layout) -> Captures:
    boxes_before, first = layout.boxes_left, None
    while chains := _open_chains(layout):
        chain = _first_to_take(layout, chains)
        first = chain.slots[0] if first is None else first
        if spare := _spare_lines(layout, chain):
            layout = layout.without(*chain.slots[:spare])
        elif len(chains) > 1:
            layout = layout.without(chain.slots[0])
        else:
            free, handout = boxes_before - layout.boxes_left, _handout(layout, chain)
            return Captures(free, handout, layout.without(*chain.slots), first, chain.slots[1])
    return Captures(boxes_before - layout.boxes_left, 0, layout, first, None)


def _open_chains(layout: Layout) -> list[Chain]:
    """Each starts at a box that is ready to be taken."""
    found: list[Chain] = []
    for box, gaps in enumerate(layout.gaps):
        if gaps == 1 and not any(box in chain.ends for chain in found):
            chain = layout.chain_through(next(members(layout.empty & layout.board.box_masks[box])))
            if chain.ends[0] != box:
                chain = Chain(chain.boxes[::-1], chain.slots[::-1], chain.ends[::-1])
            found.append(chain)
    return found


def _handout(layout: Layout, chain: Chain) -> int:
    return 4 if layout.gaps[chain.ends[1]] == 1 else 2


def _spare_lines(layout: Layout, chain: Chain) -> int:
    """How many of an open chain's lines can be drawn without losing a chance to decline."""
    needed = 3 if _handout(layout, chain) == 4 else 2
    return len(chain.slots) - needed if len(chain.slots) >= needed else len(chain.slots)


def _first_to_take(layout: Layout, chains: list[Chain]) -> Chain:
    """Keeps the cheapest handout for last. Two pairs on one junction may yet merge into a four."""
    junctions = [chain.ends[1] for chain in chains if layout.gaps[chain.ends[1]]]
    return max(
        chains,
        key=lambda chain: (
            _spare_lines(layout, chain) > 0,
            _handout(layout, chain),
            junctions.count(chain.ends[1]),
        ),
    )
