"""Each claim of each explanation is checked from the rules and the solver, with none of the theory of chains."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest

from dots_tui.engine import Analysis, Hint
from dots_tui.learn.advice import advice_from
from dots_tui.learn.ideas import IDEAS
from dots_tui.learn.lessons import LESSONS
from dots_tui.learn.why import why
from dots_tui.notation import line_name, parse_line
from dots_tui.rules import Board, Game
from tests.support.claims import chains, gift, safe_lines, taken_greedily
from tests.support.games import THROWN, game_of
from tests.support.positions import lead, random_position

BOARDS = Board(2, 3), Board(3, 3), Board(3, 3), Board(3, 4), Board(4, 4), Board(5, 5)


def handouts(game):
    """The numbers of boxes that the mover can hand back, after taking others, with a line that opens nothing more."""
    offered, found, seen, waiting = taken_greedily(game)[1], set(), set(), [game]
    while waiting:
        now = waiting.pop()
        left = {box for box in offered if not now.owners[box]}
        inside = {side for box in left for side in now.board.box_sides[box] if not now.is_drawn(side)}
        for slot in inside:
            if not now.closes(slot):
                found.add(len(left))
            elif (after := now.play(slot)).drawn not in seen:
                seen.add(after.drawn)
                waiting.append(after)
    return found


def gets_last_safe_line(game):
    return any(not gets_last_safe_line(game.play(slot)) for slot in safe_lines(game))


def idea_by_the_table(game, slot, best):
    safe = safe_lines(game)
    if game.closes(slot):
        return "order" if any(map(game.closes, best)) else "double-cross"
    if any(map(game.closes, best)):
        return "missed-box"
    for pair in (group for group in chains(game) if len(group) == 2):
        sides = [{*game.board.box_sides[box]} & {*game.empty_slots} for box in pair]
        opened = any(map(game.closes, sides[0] | sides[1]))
        if not opened and slot in sides[0] ^ sides[1] and sides[0] & sides[1] & {*best}:
            return "middle"
    if any(line in safe for line in best):
        return "count" if slot in safe else "gift"
    if slot in safe:
        return "sacrifice"
    return "wrong-chain" if any(gift(game, line) != gift(game, slot) for line in best) else "order"


def is_chain(game, boxes, kind, length):
    return len(boxes) == int(length) and chains(game).get(frozenset(boxes)) == (kind == "loop")


def claims(game, slot, other, values):
    """For each thing that a sentence can say about `slot`, whether it is so. `other` is the line it is set against."""
    after, (rest, offered) = game.play(slot), taken_greedily(game)
    given = cache(lambda: gift(game, slot))
    return {
        r"went for the last (\d) boxes": lambda n: game.closes(slot) and len(offered) == int(n),
        r"and so had to open the (chain|loop) of (\d+)": lambda *chain: all(
            is_chain(rest, gift(rest, line), *chain) for line in rest.empty_slots
        ),
        r"and so had to give away at least (\d+) box(?:es)?": lambda n: (
            int(n) == min(len(gift(rest, line)) for line in rest.empty_slots)
        ),
        r"and so had to draw next": lambda: rest.turn == game.turn and safe_lines(rest),
        r"hands them back, so the opponent must": lambda: (
            taken_greedily(after)[0].drawn == rest.drawn and after.turn != game.turn
        ),
        r"hand(?:ed|s) back (\d+) box(?:es)?": lambda n: given() == offered and len(offered) == int(n),
        r"but there is nothing left to win": lambda: rest.over,
        r"but control is not worth that many here": lambda: not rest.over and game.closes(other),
        r"(?:starts taking them|takes them|takes it)": lambda: game.closes(slot),
        r"left (\d+) box(?:es)? (?:for the opponent to take|on offer)": lambda n: (
            len(offered) == int(n) and offered <= given()
        ),
        r"open(?:ed|s) the (chain|loop) of (\d+)": lambda *chain: any(
            is_chain(game, group, *chain) and group <= given() and group & {*game.board.slot_boxes[slot]}
            for group in chains(game)
        ),
        r"at its end, so the opponent can hand it back": lambda: handouts(after),
        r"opens it in the middle, which leaves no such choice": lambda: (
            sum(after.sides_drawn(box) == 3 for box in game.board.slot_boxes[slot]) == 2
        ),
        r"(?:gave away|gives away only|gives away|gives up|sacrifices) (\d+) box(?:es)?": lambda n: (
            int(n) == len(given())
        ),
        r"and the taker has no safe line left": lambda: not safe_lines(taken_greedily(after)[0]),
        r"(?:drew a safe line|gives no box a third side)": lambda: slot in safe_lines(game),
        r"while there was still a safe line": lambda: safe_lines(game),
        r"where keeping control costs 4 boxes, not 2": lambda: (
            min(handouts(after)) == 4 and min(handouts(game.play(other))) == 2
        ),
        r"where the opponent can hand back (\d)": lambda n: min(handouts(after)) == int(n),
        r"with no way to hand any back": lambda: not handouts(after),
        r"gives away as many": lambda: len(given()) == len(gift(game, other)),
        r"gives away more": lambda: len(given()) > len(gift(game, other)),
        r"ends (\d+)-(\d+)(?: with best play)?": lambda mine, theirs: (
            (int(mine) + int(theirs), int(mine) - int(theirs))
            == (game.board.box_count, lead(game) + values[slot])
        ),
        r"is (?:the only best one|one of the (\d+) best) of (\d+) safe lines": lambda best, safe: (
            int(safe) == len(safe_lines(game))
            and int(best or 1) == sum(values[line] == max(values.values()) for line in safe_lines(game))
        ),
        r"that lets the opponent have the last one": lambda: gets_last_safe_line(after),
        r"makes the opponent run out first": lambda: not gets_last_safe_line(after),
        r"leaves the opponent none": lambda: not safe_lines(after),
        r"(?:gave the right boxes away with the wrong line|gives the same boxes)": lambda: (
            given() == gift(game, other)
        ),
        r"(?:took the boxes in the wrong order|comes first)": lambda: game.closes(slot),
        r"and keeps the choice of handing back (\d)": lambda n: int(n) == min(handouts(after)),
    }


FOLLOWS_FROM_THE_VALUES = (
    "but here every safe line does worse than a gift|which costs more than that|in a way that costs less"
    "|but leaves the other chains in better shape"
)


def check(sentence, game, slot, other, values):
    for pattern, holds in claims(game, slot, other, values).items():
        if found := re.search(pattern, sentence):
            assert holds(*found.groups()), f"{found[0]!r} is false of {game.board} {game.lines} {slot}"
            sentence = sentence.replace(found[0], "")
    unchecked = re.sub(rf"{FOLLOWS_FROM_THE_VALUES}|\b(?:and|that|You|[a-z]\d+)\b|\W", "", sentence)
    assert not unchecked, sentence


def positions(seed):
    """The end of one game, in which most lines are sensible and some are not."""
    random = Random(seed)
    board = BOARDS[seed % len(BOARDS)]
    game = random_position(board, min(board.slot_count, 14 + board.box_count // 2), random)
    while len(game.empty_slots) > 1:
        yield game
        empty = game.empty_slots
        sensible = [*filter(game.closes, empty)] or safe_lines(game) or empty
        game = game.play(random.choice(sensible if random.random() < 0.85 else empty))


@pytest.mark.slow
def test_every_idea_and_every_claim_is_true_over_many_games(solver):
    seen = Counter()
    for game in (game for seed in range(72) for game in positions(seed)):
        values = solver.line_values(game)
        best = [slot for slot in values if values[slot] == max(values.values())]
        assert why(game, best[0], values) is None
        # Most mistakes leave boxes or give them away, so the rarer kinds are all kept and these are sampled.
        mistakes = [slot for slot in values if slot not in best]
        rare = [slot for slot in mistakes if game.closes(slot) or game.is_safe(slot)]
        for slot in {*rare[:3], *Random(game.drawn).sample(mistakes, min(2, len(mistakes)))}:
            said = why(game, slot, values)
            assert said.idea == idea_by_the_table(game, slot, best)
            fault, remedy = said.wordings[-1], said.text.removeprefix(f"{said.wordings[-1]} ")
            assert said.better in best and remedy.startswith(line_name(game.board, said.better))
            assert said.boxes or said.idea == "count"
            assert not any(game.owners[box] for box in said.boxes | said.price)
            assert said.lesson in [lesson.key for lesson in LESSONS]
            check(fault, game, slot, said.better, values)
            check(remedy, game, said.better, slot, values)
            seen[said.idea] += 1
    assert set(seen) == set(IDEAS)


def test_the_double_cross_names_both_the_boxes_and_their_price(solver):
    game = game_of(THROWN).after(16)
    said = why(game, parse_line(game.board, "e6"), solver.line_values(game), ("Ada", "Bo"))
    assert said.text == (
        "Ada went for the last 2 boxes, and so had to open the chain of 5. g6 hands them back, so the opponent must."
    )
    assert (said.boxes, said.price, said.lesson) == ({7, 8}, {0, 1, 2, 4, 5}, "double-cross")


@pytest.mark.parametrize("seed", range(6))
def test_a_hint_with_exact_values_is_a_best_line_and_states_the_result(solver, seed):
    for game in positions(seed):
        values = solver.line_values(game)
        guess = Hint(min(values, key=values.get), False, "is a guess")
        advice = advice_from(game, guess, Analysis(values, True))
        assert advice.hint.certain and values[advice.hint.slot] == solver.value(game)
        mine, theirs = map(int, re.findall(r"\d+", advice.outlook))
        assert (mine + theirs, mine - theirs) == (game.board.box_count, lead(game) + solver.value(game))
        assert ("win" in advice.outlook, "lose" in advice.outlook) == (mine > theirs, mine < theirs)
        if advice.trap:
            assert values[parse_line(game.board, advice.trap.warning.split()[0])] < solver.value(game)


def test_a_hint_from_an_estimate_gives_only_a_chance():
    game, guess = Game.of(Board(5, 5)), Hint(0, False, "is safe")
    advice = advice_from(game, guess, Analysis(dict.fromkeys(game.empty_slots, 1), False, 0.617))
    assert (advice.hint, advice.trap) == (guess, None)
    assert advice.outlook == "With best play from here, your chance of winning is about 62%."
