"""The structure of a position: its chains, loops and safe lines."""

from collections.abc import Iterator
from dataclasses import dataclass

from dots_tui.rules import Board, Game, other

GROUND = -1
"""What lies beyond a slot on the rim of the board."""
LONG = 3
"""The fewest boxes in a long chain."""


@dataclass(frozen=True, slots=True)
class Chain:
    """Boxes with two empty slots each, joined end to end. A safe line is a chain of no boxes."""

    boxes: tuple[int, ...]
    slots: tuple[int, ...]
    """In order: `boxes[i]` lies between `slots[i]` and the next."""
    ends: tuple[int, ...]
    """The box or GROUND beyond each end. A loop has none."""

    @property
    def is_loop(self) -> bool:
        return not self.ends

    @property
    def opening(self) -> int:
        """The best line to open it with: the middle one, so that two boxes cannot be declined."""
        return self.slots[len(self.slots) // 2]


@dataclass(frozen=True, slots=True)
class Structure:
    """Chains that are already open are in none of the groups."""

    long_chains: tuple[Chain, ...]
    short_chains: tuple[Chain, ...]
    loops: tuple[Chain, ...]
    safe_lines: tuple[int, ...]
    """The slots that close no box and give none its third side. Drawing one may spoil others."""
    favoured: int | None
    """Whom the long chain rule favours if no more long chains form. A tendency, not a verdict.

    None without a long chain or a loop, and while a box is on offer.
    """


def members(bit_set: int) -> Iterator[int]:
    while bit_set:
        yield (bit_set & -bit_set).bit_length() - 1
        bit_set &= bit_set - 1


class Layout:
    """The empty slots of a board, as links between its boxes."""

    def __init__(self, board: Board, empty: int) -> None:
        self.board = board
        self.empty = empty
        self._masks = board.box_masks
        self._beside = board.slot_boxes
        self.gaps = [(empty & mask).bit_count() for mask in self._masks] + [0]
        """How many empty slots each box has. The last entry is GROUND's."""

    @classmethod
    def of(cls, game: Game) -> "Layout":
        return cls(game.board, ~game.drawn & (1 << game.board.slot_count) - 1)

    def without(self, *slots: int) -> "Layout":
        return Layout(self.board, self.empty & ~sum(1 << slot for slot in slots))

    @property
    def boxes_left(self) -> int:
        return len(self.gaps) - self.gaps.count(0)

    @property
    def only_long_chains(self) -> bool:
        """Whether nothing is on offer, and every line left would open a long chain or a loop."""
        return 1 not in self.gaps and all(len(chain.boxes) >= LONG for chain in self.chains())

    def lines(self) -> tuple[list[int], list[int]]:
        """The lines that close a box, and the safe lines."""
        closing = giving = 0
        for mask, gaps in zip(self._masks, self.gaps, strict=False):
            if gaps == 1:
                closing |= mask
            elif gaps == 2:
                giving |= mask
        return list(members(self.empty & closing)), list(members(self.empty & ~closing & ~giving))

    def closes(self, slot: int) -> int:
        return sum(self.gaps[box] == 1 for box in self._beside[slot])

    def line_value(self, slot: int, value_after: int) -> int:
        closed = self.closes(slot)
        return closed + value_after if closed else -value_after

    def chains(self) -> list[Chain]:
        """Every empty slot is in exactly one of these."""
        found, unseen = [], self.empty
        while unseen:
            found.append(self.chain_through(next(members(unseen))))
            unseen &= ~sum(1 << slot for slot in found[-1].slots)
        return found

    def chain_through(self, slot: int) -> Chain:
        near = self._beside[slot][0]
        boxes, slots, end = self._follow(slot, near)
        if slots and slots[-1] == slot:
            return Chain(tuple(boxes), (slot, *slots[:-1]), ())
        back_boxes, back_slots, start = self._follow(slot, self._across(slot, near))
        return Chain((*back_boxes[::-1], *boxes), (*back_slots[::-1], slot, *slots), (start, end))

    def is_open(self, chain: Chain) -> bool:
        return any(self.gaps[end] == 1 for end in chain.ends)

    def _across(self, slot: int, box: int) -> int:
        beside = self._beside[slot]
        return GROUND if len(beside) == 1 else beside[0] + beside[1] - box

    def _follow(self, first: int, box: int) -> tuple[list[int], list[int], int]:
        boxes, slots, slot = [], [], first
        while self.gaps[box] == 2:
            slot = (self.empty & self._masks[box] & ~(1 << slot)).bit_length() - 1
            boxes.append(box)
            slots.append(slot)
            if slot == first:
                break
            box = self._across(slot, box)
        return boxes, slots, box


def structure(game: Game) -> Structure:
    layout = Layout.of(game)
    closing, safe = layout.lines()
    closed = [chain for chain in layout.chains() if chain.boxes and not layout.is_open(chain)]
    loops = tuple(chain for chain in closed if chain.is_loop)
    long = tuple(chain for chain in closed if not chain.is_loop and len(chain.boxes) >= LONG)
    short = tuple(chain for chain in closed if len(chain.boxes) < LONG)
    favoured = None
    if (long or loops) and not closing:
        # Each line that closes nothing passes the turn, and each long chain takes up one such line.
        # Counting from here, not from the empty board, allows for double-crosses already played.
        turns_before_the_chains = layout.empty.bit_count() - layout.boxes_left - len(long)
        favoured = game.turn if turns_before_the_chains % 2 else other(game.turn)
    return Structure(long, short, loops, tuple(safe), favoured)
