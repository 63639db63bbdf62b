"""Why a line was a mistake, in words that are true of its position.

A quiet mistake shows nothing yet, so it is explained by its endings: where best play leads after each line.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from dots_tui.engine import Engine
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.learn import control
from dots_tui.learn.endings import Endings, endings_of
from dots_tui.learn.ideas import IDEAS, classify, on_offer
from dots_tui.learn.review import lead
from dots_tui.learn.wording import YOU, Names, boxes, sentence
from dots_tui.notation import line_name
from dots_tui.rules import Game

__all__ = ["IDEAS", "Why", "explain", "idea_of", "why"]

_MOST_SAFE_LINES_COUNTED = 8
_VERB = re.compile(r"\[(\w+)\|(\w+)]")
"""In the past, for a line that was drawn, and in the present, for one that might be."""


@dataclass(frozen=True)
class Why:
    idea: str
    wordings: tuple[str, ...]
    """From the fullest to the briefest."""
    warning: str
    """What the line does, said before it is drawn."""
    slot: int
    better: int
    boxes: frozenset[int]
    """Those that the sentences are about."""
    lesson: str
    price: frozenset[int] = frozenset()
    """Others, which have to be given away as a result."""
    cause: str = ""
    """What it gives as the reason. Nothing, if that is only the score."""
    endings: Endings | None = None

    @property
    def title(self) -> str:
        return IDEAS[self.idea].title

    @property
    def text(self) -> str:
        return self.wordings[0]

    @property
    def quiet(self) -> bool:
        return IDEAS[self.idea].quiet


def idea_of(game: Game, slot: int, values: Mapping[int, int]) -> str | None:
    """`game` is the position before the line, and `values` are exact. None for a best line."""
    found = classify(Layout.of(game), slot, values)
    return found[0] if found else None


def why(
    game: Game,
    slot: int,
    values: Mapping[int, int],
    names: Names | None = None,
    endings: Endings | None = None,
) -> Why | None:
    """As `idea_of`, with its explanation. Without `names`, it is the reader who drew the line."""
    if not (found := classify(Layout.of(game), slot, values)):
        return None
    idea, better = found
    names = names or ((YOU, "the opponent") if game.turn == 1 else ("the opponent", YOU))
    said = _EXPLAINERS[idea](_Choice(game, slot, better, values))
    line, better_line = line_name(game.board, slot), line_name(game.board, better)
    past, present = (_VERB.sub(tense, said.did) for tense in (r"\1", r"\2"))
    fault, remedy = sentence(f"{names[game.turn - 1]} {past}"), f"{better_line} {said.instead}."
    plain = Why(
        idea,
        (f"{fault} {remedy}", fault),
        f"{line} {present}.",
        slot,
        better,
        said.boxes,
        said.lesson or IDEAS[idea].lesson,
        said.price,
        idea * said.telling,
        endings,
    )
    return _by_endings(plain, fault, remedy, endings, names) if endings and plain.quiet else plain


def _by_endings(plain: Why, fault: str, remedy: str, endings: Endings, names: Names) -> Why:
    cause, because, briefly = control.reason(endings, names) or ("", "", "")
    drawn, better = (control.story(ending, names) for ending in endings)
    # Where control changes hands, the stories have said so already.
    changes_hands = cause == "control" and endings.drawn.control != endings.better.control
    moral = control.the_count(endings, names) if changes_hands else because
    plain = replace(plain, lesson=_lesson_for(plain, endings, cause))
    if plain.idea != "count":
        text = f"{fault} Then {drawn}. {remedy} Then {better}."
        if plain.cause or not cause:
            return replace(plain, wordings=(text, *plain.wordings))
        deed = remedy if plain.idea == "sacrifice" else fault
        wordings = [
            f"{text} {moral}".strip(),
            f"{plain.text} {because}",
            f"{deed} {because}",
            because,
            briefly,
        ]
        return replace(plain, wordings=tuple(wordings), cause=cause)
    line, better_line = (line_name(endings.drawn.game.board, slot) for slot in (plain.slot, plain.better))
    wordings = [f"After {line}, {drawn}. After {better_line}, {better}. {moral}".strip()]
    warning = f"{line} is safe, but worse. {because}" if cause else plain.warning
    if changes_hands:
        wordings.append(f"After {line}, {drawn}. After {better_line}, {control.fate(endings.better, names)}.")
        # Counting safe lines is a rule of thumb, which explains nothing unless control changes hands.
        wordings += [f"{plain.text} {because}"] * bool(plain.cause)
        warning = f"{line} is safe, but then {control.fate(endings.drawn, names)}."
    wordings += [because, briefly] if cause else plain.wordings
    return replace(plain, wordings=tuple(wordings), warning=warning, cause=cause)


def _lesson_for(plain: Why, endings: Endings, cause: str) -> str:
    game = endings.drawn.positions[0]
    if plain.idea == "wrong-chain" and Layout.of(game).only_long_chains:
        return "which"
    if plain.idea not in ("count", "sacrifice") or cause in ("control", ""):
        return plain.lesson
    return "lost-fight" if endings.better.opener == game.turn else "control"


async def explain(
    engine: Engine,
    game: Game,
    slot: int,
    values: Mapping[int, int],
    names: Names | None = None,
    *,
    who: int | None,
    background: bool = False,
) -> Why | None:
    """As `why`, with the endings of a quiet mistake."""
    plain = why(game, slot, values, names)
    if not (plain and plain.quiet):
        return plain
    return why(game, slot, values, names, await endings_of(engine, game, slot, plain.better, who, background))


class _Choice:
    """A position, the line that was drawn in it, and a better one."""

    def __init__(self, game: Game, slot: int, better: int, values: Mapping[int, int]) -> None:
        self.game, self.slot, self.better, self.values = game, slot, better, values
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
    telling: bool = True
    """False if it only says what the lines do, and not why that matters."""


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
        return _Said(
            did,
            f"gives up {boxes(len(given))} in a way that costs less",
            given,
            "double-cross",
            telling=False,
        )
    instead = f"sacrifices {boxes(len(given))}"
    if not settle(choice.after_better).rest.lines()[1]:
        instead += ", and the taker has no safe line left"
    return _Said(
        "[drew|draws] a safe line, but here every safe line does worse than a gift",
        instead,
        given,
        telling=False,
    )


def _gift(choice: _Choice) -> _Said:
    did = f"{_giving(choice.layout, choice.slot)} while there [was|is] still a safe line"
    return _Said(did, "gives no box a third side", on_offer(choice.after), telling=False)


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
    return _Said(
        did, f"gives away {size}, but leaves the other chains in better shape", given | other, telling=False
    )


def _count(choice: _Choice) -> _Said:
    """The chains that stand so far say little about the ending, so they are not compared."""
    if _gets_last_safe_line(choice.after) and _gets_last_safe_line(choice.after_better) is False:
        instead = (
            "makes the opponent run out first"
            if choice.after_better.lines()[1]
            else "leaves the opponent none"
        )
        return _Said(
            "[drew|draws] a safe line that lets the opponent have the last one", instead, frozenset()
        )
    safe = choice.layout.lines()[1]
    right = sum(choice.values[line] == choice.values[choice.better] for line in safe)
    did = f"[drew|draws] a safe line that ends {_ending(choice, choice.slot)} with best play"
    which = "the only best one" if right == 1 else f"one of the {right} best"
    instead = f"is {which} of {len(safe)} safe lines, and ends {_ending(choice, choice.better)}"
    return _Said(did, instead, frozenset(), "parity", telling=False)


def _ending(choice: _Choice, slot: int) -> str:
    """The final score, with the mover's boxes first."""
    count = choice.game.board.box_count
    mine = (count + lead(choice.game) + choice.values[slot]) // 2
    return f"{mine}-{count - mine}"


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
