"""Checks what is said about a mistake's endings, from the rules and the solver, with none of the code that said it."""

import re
from itertools import pairwise
from random import Random
from typing import NamedTuple

from dots_tui.engine.best_play import after_each
from dots_tui.engine.club import SKILLS, shortlist
from dots_tui.engine.counting import best_of
from dots_tui.engine.timing import TimeLimit
from dots_tui.learn.endings import Ending, Endings
from dots_tui.learn.why import why
from dots_tui.notation import line_name
from dots_tui.rules import Game, other
from tests.support.positions import lead

NAMES = ("Red", "Blue")


def club_game(solver, board, seed):
    """Between Club and Veteran, who open in turn."""
    game, random = Game.of(board), Random(seed)
    while not game.over:
        lines = shortlist(game, SKILLS["club" if (game.turn + seed) % 2 else "veteran"], random)
        game = game.play(best_of(solver, game, lines))
    return game


def explained(solver, game, slot, values):
    """As `explain`, in this process."""
    said = why(game, slot, values, NAMES)
    if not (said and said.quiet):
        return said
    better, drawn = after_each(solver, game, (said.better, slot), TimeLimit(600))
    return why(game, slot, values, NAMES, Endings(Ending(game, drawn), Ending(game, better)))


def taken_greedily(game):
    """The game once the mover has taken every box on offer, and those boxes."""
    after = game
    while closing := [*filter(after.closes, after.empty_slots)]:
        after = after.play(closing[0])
    return after, {box for box, owner in enumerate(after.owners) if owner != game.owners[box]}


def gift(game, slot):
    return taken_greedily(game.play(slot))[1]


def safe_lines(game):
    return [slot for slot in game.empty_slots if game.is_safe(slot) and not game.closes(slot)]


def chains(game):
    """Each group of two-sided boxes that empty slots join, and whether it is a loop."""
    board, found = game.board, {}
    two = {box for box in range(board.box_count) if game.sides_drawn(box) == 2}
    links = [set(boxes) for slot in game.empty_slots if len(boxes := two & {*board.slot_boxes[slot]}) == 2]
    for box in two:
        group = {box}
        while more := {box for link in links if link & group for box in link} - group:
            group |= more
        found[frozenset(group)] = sum(link <= group for link in links) == len(group)
    return found


def opened_by(game, slot):
    """The size of the group that a line opens, and whether it is a loop."""
    beside = {*game.board.slot_boxes[slot]}
    return next(((len(group), loop) for group, loop in chains(game).items() if group & beside), (0, False))


def is_ending(game):
    if any(game.closes(slot) or game.is_safe(slot) for slot in game.empty_slots):
        return False
    return all(len(group) > 2 for group in chains(game))


class Opening(NamedTuple):
    at: int
    by: int
    size: int
    loop: bool
    needless: bool
    """There was a safe line, or a short chain in place of this long one."""
    boxes: tuple[int, int]
    """What each side got of it."""


class Facts:
    """What happens in a play, which it first proves to be best."""

    def __init__(self, solver, start, play):
        games = [start.play(*play[:count]) for count in range(len(play) + 1)]
        self.line, self.score = line_name(start.board, play[0]), games[-1].score
        assert games[-1].over
        for game in games[1:-1]:
            assert lead(game) + solver.value(game) == self.score[game.turn - 1] - self.score[2 - game.turn]
        self.reached = next(at for at in range(1, len(games)) if is_ending(games[at]))
        self.game = end = games[self.reached]
        self.control = None if end.over else other(end.turn)
        left = {box for box, owner in enumerate(end.owners) if not owner}
        junctions = {box for box in left if end.sides_drawn(box) < 2}
        links = [{*end.board.slot_boxes[slot]} for slot in end.empty_slots]
        joined = {box for link in links if link & junctions for box in link}
        self.alone = sorted((len(group), loop) for group, loop in chains(end).items() if not group & joined)
        self.tangled = len(left) - sum(size for size, _ in self.alone)
        opened = [
            at
            for at, game in enumerate(games[:-1])
            if not any(map(game.closes, game.empty_slots)) and not game.is_safe(play[at])
        ]
        self.openings = []
        for at, until in pairwise([*opened, len(play)]):
            game, (size, loop) = games[at], opened_by(games[at], play[at])
            needless = bool(safe_lines(game)) or (size > 2 and not is_ending(game))
            got = tuple(after - before for before, after in zip(game.score, games[until].score, strict=True))
            self.openings.append(Opening(at, game.turn, size, loop, needless, got))
        self.long = [one for one in self.openings if one.size > 2]
        self.short = [one for one in self.openings if one.size < 3]
        self.opener = self.long[0].by if self.long else None

    def share(self, side):
        return self.score[side - 1] - self.game.score[side - 1]

    def worth(self, side):
        return self.share(side) - self.share(other(side))


def side_of(name):
    return NAMES.index(name) + 1


def pieces(words):
    """The sizes, and whether each is a loop, in "chains of 3 and 5 and a loop of 4"."""
    groups = re.findall(r"(chain|loop)s? of ((?:\d+(?:, | and )?)+)", words)
    return sorted((int(size), kind == "loop") for kind, sizes in groups for size in re.findall(r"\d+", sizes))


def check_result(facts, side, words):
    verb, mine, theirs = re.fullmatch(r"(wins|loses|draws) (\d+)-(\d+)", words).groups()
    mine, theirs = int(mine), int(theirs)
    assert (mine, theirs) == (facts.score[side - 1], facts.score[2 - side])
    assert verb == ("wins" if mine > theirs else "loses" if mine < theirs else "draws")


def check_story(facts, words):
    early, _, words = words.rpartition(" early; ")
    gone = [one for one in facts.long if 0 < one.at < facts.reached]
    assert pieces(early) == sorted((one.size, one.loop) for one in gone)
    if gone:
        givers = {NAMES[one.by - 1] for one in gone}
        assert early.startswith("the two sides give up" if len(givers) > 1 else f"{givers.pop()} gives up")
    if over := re.fullmatch(r"nothing long is left to control, and (\w+) (.*)", words):
        assert facts.control is None
        check_result(facts, side_of(over[1]), over[2])
        return
    name, left, back, mine, total, won, lost, result = re.fullmatch(
        r"(\w+) gets control of (.*?)(?:, hands back (\d+)|, takes (\d+) of those (\d+) boxes)?"
        r", (?:and|but from (\d+)-(\d+) down) (\w+ \d+-\d+)",
        words,
    ).groups()
    side = side_of(name)
    assert (facts.control, facts.alone) == (side, pieces(left))
    assert facts.tangled == sum(map(int, re.findall(r"tangle of (\d+)", left)))
    if mine:
        assert (int(mine), int(total)) == (facts.share(side), facts.game.owners.count(0))
    else:
        assert int(back or 0) == facts.share(other(side))
        assert all(one.by != side for one in facts.openings if one.at >= facts.reached)
    if won:
        assert (int(won), int(lost)) == (facts.game.score[side - 1], facts.game.score[2 - side])
        assert int(won) < int(lost)
    check_result(facts, side, result)


def has_role(facts, name, role):
    return side_of(name) == (facts.control if role == "gets control" else facts.opener)


def reasons(mover, drawn, better):
    """For each clause of a reason, whether it is so, and is to the mover's harm."""
    both = {drawn.line: (drawn, better), better.line: (better, drawn)}

    def suffers(line):
        return mover if line == drawn.line else other(mover)

    def long_margin(facts, side):
        return sum(one.boxes[side - 1] - one.boxes[2 - side] for one in facts.long)

    def cheapens_control(line):
        (here, there), side = both[line], suffers(line)
        return here.opener == there.opener == other(side) and long_margin(here, side) < long_margin(
            there, side
        )

    def fate(line, name, role, result):
        check_result(both[line][0], side_of(name), result)
        fought = drawn.opener != better.opener and long_margin(drawn, mover) < long_margin(better, mover)
        return fought and has_role(both[line][0], name, role)

    def dearer(line, count, thing, worth, instead):
        (here, there), side = both[line], suffers(line)
        counts = {
            "extra quad": lambda one: one.loop and one.size == 4,
            "extra loop": lambda one: one.loop,
            "extra chain": lambda one: True,
            "early sacrifice": lambda one: one.needless and one.by != side,
        }[thing]
        extra = sum(map(counts, here.long)) - sum(map(counts, there.long))
        assert not worth or (int(worth), int(instead)) == (here.worth(side), there.worth(side))
        return cheapens_control(line) and extra >= (1 if count == "an" else int(count))

    def fewer(line, *sizes):
        held = [sum(one.size for one in facts.long) for facts in both[line]]
        return cheapens_control(line) and held == [*map(int, sizes)] and held[0] < held[1]

    def sacrifices(line, name, count, instead):
        side = side_of(name)
        given = [
            sum(one.boxes[2 - side] for one in facts.short if one.needless and one.by == side)
            for facts in both[line]
        ]
        return side == suffers(line) and given == [int(count), int(instead or 0)] and given[0] > given[1]

    def short_chains(line, name, *counts):
        got = [
            sum(one.boxes[side - 1] for one in facts.short if not one.needless)
            for facts in (drawn, better)
            for side in (mover, other(mover))
        ]
        harms = got[0] - got[1] < got[2] - got[3]
        said = [got[0], got[0] + got[1], got[2], got[2] + got[3]]
        return (line, side_of(name)) == (drawn.line, mover) and said == [*map(int, counts)] and harms

    def count(*words):
        """As Help has it: the opener wants the dots and the long chains to come to an even number."""
        dots = (drawn.game.board.rows + 1) * (drawn.game.board.cols + 1)
        return all(
            int(number) == sum(not one.loop for one in facts.long)
            and side_of(name) == facts.control == 1 + (dots + int(number)) % 2
            for facts, number, name in ((drawn, *words[:2]), (better, *words[2:]))
        )

    role = "(gets control|must open first)"
    return {
        rf"After (\w+), (\w+) {role} (?:and|but) (\w+ \d+-\d+)": fate,
        r"After (\w+), nothing long is left to control": lambda line: both[line][0].control is None,
        rf"(\w+) {role} either way, but": lambda *who: has_role(drawn, *who) and has_role(better, *who),
        r"Control is not worth its price here:": lambda: (
            (drawn.control, better.control) == (mover, other(mover))
        ),
        r"[Aa]fter (\w+), (an|\d+) (extra quad|extra loop|extra chain|early sacrifice)s? makes? control dearer"
        r"(?:: it is worth (\d+) box(?:es)?, not (\d+))?": dearer,
        r"[Aa]fter (\w+), there are (\d+) boxes to control, not (\d+)": fewer,
        r"(\w+) makes (\w+) sacrifice (\d+) box(?:es)?(?:, not (\d+))?": sacrifices,
        r"[Aa]fter (\w+), (\w+) gets (\d+) of (\d+) in short chains, not (\d+) of (\d+)": short_chains,
        r"The count of long chains decides it: (\d+) for (\w+), (\d+) for (\w+)": count,
    }


def check(solver, game, values, said):
    """Every word of a quiet mistake's explanation, but for the sentences that it has without its endings."""
    facts = [Facts(solver, game, ending.play) for ending in said.endings]
    assert [ending.play[0] for ending in said.endings] == [said.slot, said.better]
    assert values[said.better] == max(values.values())
    for ending, found in zip(said.endings, facts, strict=True):
        alone = sorted((len(chain.boxes), chain.is_loop) for chain in ending.chains + ending.loops)
        assert (ending.lines, ending.control) == (ending.play[: found.reached], found.control)
        assert (alone, len(ending.tangled), ending.score) == (found.alone, found.tangled, found.score)
    plain = why(game, said.slot, values, NAMES)
    story = r"(?:Then|After \w+,) ([^.]*(?:control of|left to control, and)[^.]*)\."
    assert len(re.findall(story, said.text)) == 2
    safe = f"{facts[0].line} is safe, but"
    warning = said.warning.replace(f"{safe} then", f"After {facts[0].line},").removeprefix(f"{safe} worse.")
    assert warning == said.warning or said.slot in safe_lines(game)
    for words in {*said.wordings, warning} - {plain.warning}:
        for found, told in zip(facts, re.findall(story, words), strict=False):
            check_story(found, told)
        rest = re.sub(story, "", words)
        for known in re.findall(r"\S[^.]*\.", plain.text):
            rest = rest.replace(known, "")
        for pattern, holds in reasons(game.turn, *facts).items():
            for claim in re.finditer(pattern, rest):
                assert holds(*claim.groups()), (
                    f"{claim[0]!r} is false of {game.board} {game.lines} {said.slot}"
                )
            rest = re.sub(pattern, "", rest)
        assert not rest.strip(" ."), words
