"""Who gets control after a line and after a better one, and what it is worth, in words.

The margin that a line loses is a sum: the long chains and loops, each side's small sacrifices, and the short chains.
The reason that is given is its largest term, so it always agrees with the solver.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from dots_tui.engine.chains import Chain
from dots_tui.learn.endings import Ending, Endings, Gift
from dots_tui.learn.wording import Names, boxes, sentence, verb_for
from dots_tui.notation import line_name
from dots_tui.notation.words import listed
from dots_tui.rules import other

QUAD = 4


class Reason(NamedTuple):
    cause: str
    """Such as `control`, `quad` or `sacrifice`."""
    text: str
    brief: str
    """Either can stand alone."""


def what_is_left(ending: Ending) -> str:
    """Such as "chains of 3 and 5, a loop of 4 and a tangle of 9"."""
    tangle = [f"a tangle of {len(ending.tangled)}"] if ending.tangled else []
    return listed([*_by_kind(ending.chains + ending.loops), *tangle])


def _by_kind(chains: list[Chain]) -> list[str]:
    parts = []
    for kind in "chain", "loop":
        if sizes := sorted(len(chain.boxes) for chain in chains if chain.is_loop == (kind == "loop")):
            parts.append(f"{f'{kind}s' if sizes[1:] else f'a {kind}'} of {listed([*map(str, sizes)])}")
    return parts


def story(ending: Ending, names: Names) -> str:
    """A clause on where a line leads: "Blue gets control of chains of 3 and 5, hands back 2, and wins 15-10"."""
    early = _given_early(ending, names)
    if (side := ending.control) is None:
        winner = 1 + (ending.score[1] > ending.score[0])
        result = f"{names[winner - 1]} {_result(ending, winner, names)}"
        return f"{early}nothing long is left to control, and {result}"
    name, mine, theirs = names[side - 1], ending.share(side), ending.share(other(side))
    clause = f"{early}{_gets_control(name)} of {what_is_left(ending)}"
    if not ending.keeps_control:
        clause += f", {verb_for(name, 'take')} {mine} of those {mine + theirs} boxes"
    elif theirs:
        clause += f", {verb_for(name, 'hand')} back {theirs}"
    behind = f"but from {ending.won(side)}-{ending.won(other(side))} down"
    return f"{clause}, {behind if _loses(ending, side) else 'and'} {_result(ending, side, names)}"


def fate(ending: Ending, names: Names) -> str:
    """The story in brief. Whoever loses the fight may still be handed the last chains, and that is not control."""
    if not (opener := ending.opener):
        return "nothing long is left to control"
    side = other(opener) if ending.control == other(opener) else opener
    role = f"{names[side - 1]} must open first" if side == opener else _gets_control(names[side - 1])
    link = "but" if _loses(ending, side) != (side == opener) else "and"
    return f"{role} {link} {_result(ending, side, names)}"


def _gets_control(name: str) -> str:
    return f"{name} {verb_for(name, 'get')} control"


def _given_early(ending: Ending, names: Names) -> str:
    """Without these, the count of the chains that are left would seem to favour the wrong side."""
    if not (gone := [gift for gift in ending.long_gifts if gift.at and not gift.late]):
        return ""
    name = names[gone[0].giver - 1]
    who = (
        "the two sides give" if len({gift.giver for gift in gone}) > 1 else f"{name} {verb_for(name, 'give')}"
    )
    return f"{who} up {listed(_by_kind([gift.chain for gift in gone]))} early; "


def _loses(ending: Ending, side: int) -> bool:
    return ending.score[side - 1] < ending.score[2 - side]


def _result(ending: Ending, side: int, names: Names) -> str:
    mine, theirs = ending.score[side - 1], ending.score[2 - side]
    verb = "win" if mine > theirs else "lose" if mine < theirs else "draw"
    return f"{verb_for(names[side - 1], verb)} {mine}-{theirs}"


def the_count(endings: Endings, names: Names) -> str:
    """The long chain rule as Help gives it, where it alone tells who gets control in both endings."""
    suits = []
    for ending in endings:
        board, count = ending.game.board, len(ending.chains)
        favoured = 1 + ((board.rows + 1) * (board.cols + 1) + count) % 2
        early = any(not gift.late for gift in ending.long_gifts)
        if ending.control != favoured or not count or ending.tangled or early or ending.game.preset:
            return ""
        suits.append((count, names[favoured - 1]))
    (count, name), (better_count, better_name) = suits
    if endings.drawn.control == endings.better.control:
        return ""
    return f"The count of long chains decides it: {count} for {name}, {better_count} for {better_name}."


def reason(endings: Endings, names: Names) -> Reason | None:
    """None where the endings show nothing but the score."""
    contrast, mover = _Contrast(endings, names), endings.drawn.positions[0].turn
    terms = (
        contrast.long_chains(mover),
        contrast.sacrifices(mover, endings.drawn, endings.better),
        contrast.sacrifices(other(mover), endings.better, endings.drawn),
        contrast.short_chains(mover),
    )
    term = max(terms, key=lambda term: term.amount)
    if term.amount <= 0 or not term.cause:
        return None
    return Reason(term.cause, sentence(term.before + term.words + term.after), sentence(term.words))


class _Term(NamedTuple):
    amount: int
    """How much of the lost margin it accounts for."""
    cause: str = ""
    words: str = ""
    before: str = ""
    after: str = ""


@dataclass
class _Contrast:
    endings: Endings
    names: Names

    def long_chains(self, mover: int) -> _Term:
        drawn, better = self.endings
        amount = _margin(better.long_gifts, mover) - _margin(drawn.long_gifts, mover)
        if (opener := drawn.opener) and opener == better.opener:
            dear, cheap = (better, drawn) if opener == mover else (drawn, better)
            return self._price(amount, other(opener), dear, cheap)
        if drawn.opener == other(mover) or better.opener == mover:
            return _Term(amount)
        fates = (f"After {_line(ending)}, {fate(ending, self.names)}" for ending in self.endings)
        return _Term(amount, "control", ". ".join(fates))

    def _either_way(self) -> str:
        """How a reason begins that is not the fight for control."""
        drawn, better = self.endings
        opener = drawn.opener if drawn.opener == better.opener else None
        if drawn.control and drawn.control == better.control and drawn.control != opener:
            return f"{_gets_control(self.names[drawn.control - 1])} either way, but "
        return f"{self.names[opener - 1]} must open first either way, but " if opener else ""

    def _paid_by(self, side: int) -> str:
        """The same, for boxes that this side loses on the way."""
        drawn, better = self.endings
        if side == drawn.positions[0].turn == drawn.control and better.control == other(side):
            return "Control is not worth its price here: "
        return self._either_way()

    def _price(self, amount: int, side: int, dear: Ending, cheap: Ending) -> _Term:
        """Control is worth the boxes of the long chains and loops, less twice those that go to the opener."""

        def extra(counts: Callable[[Gift], int]) -> int:
            return sum(map(counts, dear.long_gifts)) - sum(map(counts, cheap.long_gifts))

        # The figures are those of the two boards, so they are left out if a chain has gone before then.
        plain = all(gift.late for gift in dear.long_gifts + cheap.long_gifts)
        worth = f": it is worth {boxes(dear.worth(side))}, not {cheap.worth(side)}" * plain
        shorter = -extra(lambda gift: gift.size)
        if 2 * extra(lambda gift: gift.boxes_to(other(side))) >= shorter:
            pieces = extra(lambda _: 1)
            for cause, more in (
                ("quad", extra(lambda gift: gift.chain.is_loop and gift.size == QUAD)),
                ("loop", extra(lambda gift: gift.chain.is_loop)),
                ("early sacrifice", min(pieces, extra(lambda gift: gift.sacrifice and gift.giver != side))),
                ("chain", pieces),
            ):
                if more > 0:
                    thing = cause if cause == "early sacrifice" else f"extra {cause}"
                    what = f"an {thing} makes" if more == 1 else f"{more} {thing}s make"
                    words = f"after {_line(dear)}, {what} control dearer"
                    return _Term(amount, cause, words, self._either_way(), worth)
        held = sum(gift.size for gift in dear.long_gifts)
        words = f"after {_line(dear)}, there are {held} boxes to control, not {held + shorter}"
        return _Term(amount, "length" * (shorter > 0), words, self._either_way())

    def sacrifices(self, side: int, worse: Ending, kinder: Ending) -> _Term:
        """`worse` is the ending that is worse for this side."""
        more, fewer = (
            sum(gift.taken for gift in ending.short_gifts if gift.sacrifice and gift.giver == side)
            for ending in (worse, kinder)
        )
        cost = f"{boxes(more)}, not {fewer}" if fewer else boxes(more)
        words = f"{_line(worse)} makes {self.names[side - 1]} sacrifice {cost}"
        return _Term(more - fewer, "sacrifice", words, self._paid_by(side))

    def short_chains(self, mover: int) -> _Term:
        (mine, theirs), (my_best, their_best) = (
            [
                sum(gift.boxes_to(side) for gift in ending.short_gifts if not gift.sacrifice)
                for side in (mover, other(mover))
            ]
            for ending in self.endings
        )
        name = self.names[mover - 1]
        words = (
            f"after {_line(self.endings.drawn)}, {name} {verb_for(name, 'get')} "
            f"{mine} of {mine + theirs} in short chains, not {my_best} of {my_best + their_best}"
        )
        return _Term(my_best - their_best - mine + theirs, "short chains", words, self._paid_by(mover))


def _line(ending: Ending) -> str:
    return line_name(ending.game.board, ending.play[0])


def _margin(gifts: list[Gift], side: int) -> int:
    return sum(gift.boxes_to(side) - gift.boxes_to(other(side)) for gift in gifts)
