"""A few true words on what a hinted line does."""

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Layout, structure
from dots_tui.rules import Game

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def reason(game: Game, slot: int, certain: bool) -> str:
    """`certain` means that no line is better, and that a sacrifice is better than every safe line."""
    layout = Layout.of(game)
    closing, safe = layout.lines()
    if slot in closing:
        return _taking(layout, slot, certain)
    if closing:
        return _declining(layout)
    if slot in safe:
        return _safe(game, slot)
    given = settle(layout.without(slot)).boxes
    if safe:
        why = "because every safe line does worse" if certain else "instead of drawing a safe line"
        return f"sacrifices {_boxes(given)} {why}"
    chain = layout.chain_through(slot)
    if given == 2 and slot == chain.opening:
        return "opens two boxes in the middle, so they cannot be declined"
    if given >= LONG and given == len(chain.boxes):
        return f"opens a {'loop' if chain.is_loop else 'chain'} of {_number(given)}, as no safe line is left"
    return f"gives away {_boxes(given)}, as no safe line is left"


def _taking(layout: Layout, slot: int, certain: bool) -> str:
    offer, closed = settle(layout), layout.closes(slot)
    if certain and offer.handout and not offer.free and offer.rest.empty:
        return f"takes a box, as giving {_number(offer.handout)} back gains nothing"
    return "takes a box" if closed == 1 else "takes two boxes with one line"


def _declining(layout: Layout) -> str:
    offer = settle(layout)
    why = "to keep control" if offer.rest.only_long_chains else "to make the opponent draw next"
    return f"gives back {_boxes(offer.handout)} {why}"


def _safe(game: Game, slot: int) -> str:
    before, after = structure(game), structure(game.play(slot))
    if not after.safe_lines:
        return "is safe, and leaves the opponent no safe line"
    if len(after.loops) > len(before.loops):
        return "is safe, and makes a loop"
    if len(after.long_chains) > len(before.long_chains):
        return "is safe, and makes a long chain"
    if len(after.long_chains) < len(before.long_chains):
        return "is safe, and joins long chains together"
    return "is safe: it gives no box a third side"


def _number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def _boxes(count: int) -> str:
    return "one box" if count == 1 else f"{_number(count)} boxes"
