"""Why a line was a mistake, in words that are true of its position.

A rule of thumb, such as the count of long chains, is given as the cause only where it agrees with the values.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, Structure, structure
from dots_tui.notation import line_name
from dots_tui.notation.words import counted
from dots_tui.play.learn.ideas import IDEAS, classify, on_offer
from dots_tui.rules import Game

__all__ = ["IDEAS", "Why", "idea_of", "why"]

_MOST_SAFE_LINES_COUNTED = 8


@dataclass(frozen=True)
class Why:
    idea: str
    text: str
    better: int
    """The best line that the text names."""
    boxes: frozenset[int]
    """Those that the text is about."""
    lesson: str

    @property
    def title(self) -> str:
        return IDEAS[self.idea].title


def idea_of(game: Game, slot: int, values: Mapping[int, int]) -> str | None:
    """`game` is the position before the line, and `values` are exact. None for a best line."""
    found = classify(Layout.of(game), slot, values)
    return found[0] if found else None


def why(game: Game, slot: int, values: Mapping[int, int], who: str = "You") -> Why | None:
    """As `idea_of`, with its explanation. `who` drew the line."""
    if not (found := classify(Layout.of(game), slot, values)):
        return None
    idea, better = found
    said = _EXPLAINERS[idea](_Choice(game, slot, better))
    text = f"{who} {said.did}. {line_name(game.board, better)} {said.instead}."
    return Why(idea, text, better, said.boxes, said.lesson or IDEAS[idea].lesson)


class _Choice:
    """A position, the line that was drawn in it, and a better one."""

    def __init__(self, game: Game, slot: int, better: int) -> None:
        self.game, self.slot, self.better = game, slot, better
        self.layout = Layout.of(game)
        self.offer, self.offered = settle(self.layout), on_offer(self.layout)
        self.after, self.after_better = self.layout.without(slot), self.layout.without(better)


@dataclass(frozen=True)
class _Said:
    did: str
    instead: str
    boxes: frozenset[int]
    lesson: str = ""


def _double_cross(choice: _Choice) -> _Said:
    rest, boxes = choice.offer.rest, choice.offered
    if rest.lines()[1]:
        price = "draw next, which costs more than they are worth"
    else:
        openings = [chain.opening for chain in rest.chains()]
        cheapest = min(openings, key=lambda line: len(on_offer(rest.without(line))))
        given = on_offer(rest.without(cheapest))
        boxes |= given
        price = f"give away at least {_boxes(len(given))}"
        if len(given) == rest.boxes_left and (name := _chain_name(rest, cheapest)):
            price = f"open {name}"
    return _Said(
        f"went for the last {choice.offer.handout} boxes, and so had to {price}",
        "hands them back, so that the opponent has to",
        boxes,
        "loops" if choice.offer.handout == 4 else "",
    )


def _missed_box(choice: _Choice) -> _Said:
    offer, offered = choice.offer, choice.offered
    if not offer.free and choice.slot == offer.decline:
        worth = "control is not worth that many here" if offer.rest.empty else "there was nothing left to win"
        return _Said(
            f"handed back {_boxes(offer.handout)}, but {worth}", "takes them", offered, "double-cross"
        )
    instead = "takes it" if len(offered) == 1 else "starts taking them"
    return _Said(f"left {_boxes(len(offered))} for the opponent to take", instead, offered)


def _middle(choice: _Choice) -> _Said:
    return _Said(
        "opened the chain of 2 at its end, so the opponent can hand it back and keep control",
        "opens it in the middle, which leaves no such choice",
        frozenset(choice.layout.chain_through(choice.slot).boxes),
    )


def _sacrifice(choice: _Choice) -> _Said:
    given = on_offer(choice.after_better)
    if choice.offered:
        did = (
            f"drew a safe line, and left the opponent to choose what to do with {_boxes(len(choice.offered))}"
        )
        return _Said(did, f"hands back {_boxes(len(given))}", given, "double-cross")
    instead = f"sacrifices {_boxes(len(given))}"
    if not settle(choice.after_better).rest.lines()[1]:
        instead += ", and whoever takes the gift has no safe line"
    return _Said("drew a safe line, but here every safe line does worse than a gift", instead, given)


def _gift(choice: _Choice) -> _Said:
    did = f"{_gave(choice.layout, choice.slot)} while there was still a safe line"
    return _Said(did, "gives no box a third side", on_offer(choice.after))


def _wrong_chain(choice: _Choice) -> _Said:
    layout, given, other = choice.layout, on_offer(choice.after), on_offer(choice.after_better)
    did, instead = _gave(layout, choice.slot), _gives(layout, choice.better)
    handouts = settle(choice.after).handout, settle(choice.after_better).handout
    if choice.offered:
        return _Said(did, f"hands back {_boxes(len(other))}", given, "double-cross")
    if handouts == (2, 4):
        return _Said(did, f"{instead}, where keeping control costs 4 boxes, not 2", given, "loops")
    if handouts[0] and not handouts[1]:
        return _Said(
            f"{did}, which lets the opponent keep control", f"{instead}, which cannot be handed back", given
        )
    if len(other) < len(given):
        return _Said(did, f"gives away only {_boxes(len(other))}", given)
    size = "as many" if len(other) == len(given) else "more"
    return _Said(did, f"gives away {size}, but leaves the other chains in better shape", given)


def _count(choice: _Choice) -> _Said:
    game = choice.game
    drawn, better = structure(game.play(choice.slot)), structure(game.play(choice.better))
    changed = frozenset().union(*(_long(drawn) ^ _long(better)))
    counts = len(drawn.long_chains), len(better.long_chains)
    if better.favoured == game.turn and (counts[0] - counts[1]) % 2:
        did = f"drew a safe line that leaves {counted(counts[0], 'long chain')}"
        instead = f"leaves {counts[1]}, and with that count the opponent should have to open the first"
        return _Said(did, instead, changed, "parity")
    if _gets_last_safe_line(choice.after) and _gets_last_safe_line(choice.after_better) is False:
        instead = "makes the opponent run out first" if better.safe_lines else "leaves the opponent none"
        return _Said("drew a safe line, but the opponent can now get the last one", instead, changed)
    if drawn.safe_lines or better.safe_lines:
        did = "drew a safe line, but one that lets the opponent shape the chains"
    else:
        did = "drew the last safe line, but in the wrong place"
    return _Said(did, f"is safe too, and leaves {_census(better)}", changed, "parity")


def _order(choice: _Choice) -> _Said:
    kept, lost = settle(choice.after_better).handout, settle(choice.after).handout
    if not choice.layout.closes(choice.slot):
        did = "gave the boxes away with the wrong line"
        return _Said(did, "gives the same boxes, and leaves the opponent less choice", on_offer(choice.after))
    instead = (
        f"comes first, and keeps the choice of handing back {kept}"
        if kept > 0 and kept != lost
        else "comes first"
    )
    return _Said("took the boxes in the wrong order", instead, choice.offered)


_EXPLAINERS: dict[str, Callable[[_Choice], _Said]] = {
    "double-cross": _double_cross,
    "missed-box": _missed_box,
    "middle": _middle,
    "sacrifice": _sacrifice,
    "gift": _gift,
    "wrong-chain": _wrong_chain,
    "count": _count,
    "order": _order,
}


def _gets_last_safe_line(layout: Layout) -> bool | None:
    """Whether the mover can, if both draw only safe lines. None if there are too many to count."""

    @cache
    def gets(empty: int) -> bool:
        return any(not gets(empty & ~(1 << slot)) for slot in Layout(layout.board, empty).lines()[1])

    closing, safe = layout.lines()
    return None if closing or len(safe) > _MOST_SAFE_LINES_COUNTED else gets(layout.empty)


def _long(found: Structure) -> set[frozenset[int]]:
    return {frozenset(chain.boxes) for chain in found.long_chains + found.loops}


def _census(found: Structure) -> str:
    chains = counted(len(found.long_chains), "long chain") if found.long_chains else "no long chain"
    loops = f" and {counted(len(found.loops), 'loop')}" if found.loops else ""
    return chains + loops + (" so far" if found.safe_lines else "")


def _chain_name(layout: Layout, slot: int) -> str:
    """Empty unless the line gives away just one whole chain or loop."""
    chain = layout.chain_through(slot)
    if len(chain.boxes) < 2 or on_offer(layout.without(slot)) != set(chain.boxes):
        return ""
    return f"the {'loop' if chain.is_loop else 'chain'} of {len(chain.boxes)}"


def _gave(layout: Layout, slot: int) -> str:
    name = _chain_name(layout, slot)
    return f"opened {name}" if name else f"gave away {_boxes(len(on_offer(layout.without(slot))))}"


def _gives(layout: Layout, slot: int) -> str:
    name = _chain_name(layout, slot)
    return f"opens {name}" if name else f"gives away {_boxes(len(on_offer(layout.without(slot))))}"


def _boxes(count: int) -> str:
    return counted(count, "box", "boxes")
