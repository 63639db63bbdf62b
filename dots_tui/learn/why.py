"""Why a line was a mistake, in words that are true of its position.

A rule of thumb, such as the count of long chains, is given as the cause only where it agrees with the values.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout, Structure, structure
from dots_tui.learn.ideas import IDEAS, classify, on_offer
from dots_tui.learn.review import lead
from dots_tui.learn.wording import boxes
from dots_tui.notation import line_name
from dots_tui.notation.words import counted
from dots_tui.rules import Game

__all__ = ["IDEAS", "Why", "idea_of", "why"]

_MOST_SAFE_LINES_COUNTED = 8
_VERB = re.compile(r"\[(\w+)\|(\w+)]")
"""In the past, for a line that was drawn, and in the present, for one that might be."""


@dataclass(frozen=True)
class Why:
    idea: str
    fault: str
    """A sentence on what the line did."""
    remedy: str
    """A sentence on what `better` does."""
    warning: str
    """`fault`, said before the line is drawn."""
    better: int
    boxes: frozenset[int]
    """Those that the sentences are about."""
    lesson: str
    price: frozenset[int] = frozenset()
    """Others, which have to be given away as a result."""

    @property
    def title(self) -> str:
        return IDEAS[self.idea].title

    @property
    def text(self) -> str:
        return f"{self.fault} {self.remedy}"


def idea_of(game: Game, slot: int, values: Mapping[int, int]) -> str | None:
    """`game` is the position before the line, and `values` are exact. None for a best line."""
    found = classify(Layout.of(game), slot, values)
    return found[0] if found else None


def why(game: Game, slot: int, values: Mapping[int, int], who: str = "You") -> Why | None:
    """As `idea_of`, with its explanation. `who` drew the line."""
    if not (found := classify(Layout.of(game), slot, values)):
        return None
    idea, better = found
    said = _EXPLAINERS[idea](_Choice(game, slot, better, values))
    past, present = (_VERB.sub(tense, said.did) for tense in (r"\1", r"\2"))
    return Why(
        idea,
        f"{who} {past}.",
        f"{line_name(game.board, better)} {said.instead}.",
        f"{line_name(game.board, slot)} {present}.",
        better,
        said.boxes,
        said.lesson or IDEAS[idea].lesson,
        said.price,
    )


class _Choice:
    """A position, the line that was drawn in it, and a better one."""

    def __init__(self, game: Game, slot: int, better: int, values: Mapping[int, int]) -> None:
        self.game, self.slot, self.better, self.values = game, slot, better, values
        self.better_wins = lead(game) + values[better] > 0
        self.layout = Layout.of(game)
        self.offer, self.offered = settle(self.layout), on_offer(self.layout)
        self.after, self.after_better = self.layout.without(slot), self.layout.without(better)


@dataclass(frozen=True)
class _Said:
    did: str
    instead: str
    boxes: frozenset[int]
    lesson: str = ""
    price: frozenset[int] = frozenset()


def _double_cross(choice: _Choice) -> _Said:
    rest, handout, given = choice.offer.rest, choice.offer.handout, frozenset[int]()
    if rest.lines()[1]:
        price = "draw next, which costs more than that"
    else:
        cheapest = min((chain.opening for chain in rest.chains()), key=lambda line: len(_given(rest, line)))
        given = _given(rest, cheapest)
        price = f"give away at least {boxes(len(given))}"
        if len(given) == rest.boxes_left and (name := _chain_name(rest, cheapest)):
            price = f"open {name}"
    return _Said(
        f"[went|goes] for the last {handout} boxes, and so [had|has] to {price}",
        "hands them back, so the opponent must",
        choice.offered,
        "loops" if handout == 4 else "",
        given,
    )


def _missed_box(choice: _Choice) -> _Said:
    offer, offered = choice.offer, choice.offered
    if not offer.free and choice.slot == offer.decline:
        worth = "control is not worth that many here" if offer.rest.empty else "there is nothing left to win"
        did = f"[handed|hands] back {boxes(offer.handout)}, but {worth}"
        return _Said(did, "takes them", offered, "double-cross")
    instead = "takes it" if len(offered) == 1 else "starts taking them"
    return _Said(f"[left|leaves] {boxes(len(offered))} for the opponent to take", instead, offered)


def _middle(choice: _Choice) -> _Said:
    return _Said(
        "[opened|opens] the chain of 2 at its end, so the opponent can hand it back",
        "opens it in the middle, which leaves no such choice",
        frozenset(choice.layout.chain_through(choice.slot).boxes),
    )


def _sacrifice(choice: _Choice) -> _Said:
    given = on_offer(choice.after_better)
    if choice.offered:
        did = f"[drew|draws] a safe line, and [left|leaves] {boxes(len(choice.offered))} on offer"
        return _Said(did, f"gives up {boxes(len(given))} in a way that costs less", given, "double-cross")
    instead = f"sacrifices {boxes(len(given))}"
    if not settle(choice.after_better).rest.lines()[1]:
        instead += ", and the taker has no safe line left"
    return _Said("[drew|draws] a safe line, but here every safe line does worse than a gift", instead, given)


def _gift(choice: _Choice) -> _Said:
    did = f"{_giving(choice.layout, choice.slot)} while there [was|is] still a safe line"
    return _Said(did, "gives no box a third side", on_offer(choice.after))


def _wrong_chain(choice: _Choice) -> _Said:
    given, other = on_offer(choice.after), on_offer(choice.after_better)
    did, instead = (
        _giving(choice.layout, choice.slot),
        _VERB.sub(r"\2", _giving(choice.layout, choice.better)),
    )
    handouts = settle(choice.after).handout, settle(choice.after_better).handout
    if choice.offered:
        return _Said(did, f"hands back {boxes(len(other))}", given, "double-cross")
    if handouts == (2, 4):
        return _Said(did, f"{instead}, where keeping control costs 4 boxes, not 2", given, "loops")
    if handouts[0] and not handouts[1]:
        did += f", where the opponent can hand back {handouts[0]}"
        return _Said(did, f"{instead}, with no way to hand any back", given)
    if len(other) < len(given):
        return _Said(did, f"gives away only {boxes(len(other))}", given)
    size = "as many" if len(other) == len(given) else "more"
    return _Said(did, f"gives away {size}, but leaves the other chains in better shape", given | other)


def _count(choice: _Choice) -> _Said:
    game = choice.game
    drawn, better = structure(game.play(choice.slot)), structure(game.play(choice.better))
    beside = frozenset(game.board.slot_boxes[choice.slot])
    changed = frozenset[int]().union(*(_long(drawn) ^ _long(better))) or beside
    counts = len(drawn.long_chains), len(better.long_chains)
    if choice.better_wins and better.favoured == game.turn and sum(counts) % 2:
        did = f"[drew|draws] a safe line that leaves {_long_chains(drawn)}"
        return _Said(did, f"leaves {counts[1]}, the right count to get control", changed, "parity")
    if _gets_last_safe_line(choice.after) and _gets_last_safe_line(choice.after_better) is False:
        instead = "makes the opponent run out first" if better.safe_lines else "leaves the opponent none"
        return _Said("[drew|draws] a safe line that lets the opponent have the last one", instead, changed)
    if _census(drawn) != _census(better):
        did = f"[drew|draws] a safe line that leaves {_census(drawn)}"
        return _Said(did, f"is safe too, and leaves {_census(better)}", changed, "parity")
    if _lengths(drawn) != _lengths(better):
        did = f"[drew|draws] a safe line that leaves {_lengths(drawn)}"
        return _Said(did, f"is safe too, and leaves {_lengths(better)}", changed, "chains")
    # Nothing on the board shows the difference yet, so it says how narrow the way was, and where each line ends.
    safe = choice.layout.lines()[1]
    right = sum(choice.values[line] == choice.values[choice.better] for line in safe)
    did = f"[drew|draws] a safe line that ends {_ending(choice, choice.slot)} with best play"
    which = "the only best one" if right == 1 else f"one of the {right} best"
    return _Said(
        did,
        f"is {which} of {len(safe)} safe lines, and ends {_ending(choice, choice.better)}",
        changed,
        "parity",
    )


def _ending(choice: _Choice, slot: int) -> str:
    """The final score, with the mover's boxes first."""
    count = choice.game.board.box_count
    mine = (count + lead(choice.game) + choice.values[slot]) // 2
    return f"{mine}-{count - mine}"


def _lengths(found: Structure) -> str:
    *others, last = sorted(len(chain.boxes) for chain in found.long_chains) or [0]
    if others:
        return f"long chains of {', '.join(map(str, others))} and {last}"
    return f"a long chain of {last}" if last else "no long chain"


def _order(choice: _Choice) -> _Said:
    if not choice.layout.closes(choice.slot):
        did = "[gave|gives] the right boxes away with the wrong line"
        return _Said(did, "gives the same boxes in a way that costs less", on_offer(choice.after))
    kept, instead = settle(choice.after_better).handout, "comes first"
    if kept and kept != settle(choice.after).handout:
        instead += f", and keeps the choice of handing back {kept}"
    return _Said("[took|takes] the boxes in the wrong order", instead, choice.offered)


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


def _long_chains(found: Structure) -> str:
    return counted(len(found.long_chains), "long chain") if found.long_chains else "no long chain"


def _census(found: Structure) -> str:
    return _long_chains(found) + (f" and {counted(len(found.loops), 'loop')}" if found.loops else "")


def _given(layout: Layout, slot: int) -> frozenset[int]:
    return on_offer(layout.without(slot))


def _chain_name(layout: Layout, slot: int) -> str:
    """Empty unless the line gives away just one whole chain or loop."""
    chain = layout.chain_through(slot)
    if len(chain.boxes) < 2 or _given(layout, slot) != set(chain.boxes):
        return ""
    return f"the {'loop' if chain.is_loop else 'chain'} of {len(chain.boxes)}"


def _giving(layout: Layout, slot: int) -> str:
    name = _chain_name(layout, slot)
    return f"[opened|opens] {name}" if name else f"[gave|gives] away {boxes(len(_given(layout, slot)))}"
