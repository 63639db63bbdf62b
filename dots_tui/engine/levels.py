"""The levels that need no solver, and Streak's stages. Each line takes so little time that it is chosen on the spot."""

from random import Random
from typing import NamedTuple

from dots_tui.engine.captures import Captures, settle
from dots_tui.engine.chains import Chain, Layout, members
from dots_tui.rules import Game

EASY_BREADTH = 3
"""How many lines Easy compares when none is safe."""
HARD_SIGHT = 10
"""How many lines ahead Hard looks."""
HARD_BREADTH = 3
"""How many ways of giving boxes away it compares."""
GIFTS_COMPARED = {"easy": 1, "medium": 3, "hard": None}
"""Among three or four: of how many chains, or of all, each level opens the cheapest."""


class Stage(NamedTuple):
    """How sharp Streak's AI is, from one match of a run on."""

    name: str
    first_match: int
    perfect_lines: int
    """It is perfect once so few slots are empty. With none it is careless throughout."""


STAGES = (Stage("Careless", 1, 0), Stage("Sharp", 3, 12), Stage("Ruthless", 6, 16))


def stage_of(match: int) -> Stage:
    return next((stage for stage in reversed(STAGES) if stage.first_match <= match), STAGES[0])


def streak_is_perfect(game: Game, match: int) -> bool:
    return 0 < len(game.empty_slots) <= stage_of(match).perfect_lines


def streak_line(game: Game, match: int, random: Random) -> int:
    """Streak's AI before it turns perfect."""
    if stage_of(match).perfect_lines:
        return simple_line(game, "medium", random)
    return random.choice(Layout.of(game).lines()[0] or game.empty_slots)


def simple_line(game: Game, level: str, random: Random) -> int:
    """Easy, Medium or Hard."""
    layout = Layout.of(game)
    closing, safe = layout.lines()
    if closing and not safe and level == "hard" and game.seats == 2:
        return _take_or_decline(settle(layout))
    if closing or safe:
        return random.choice(closing or safe)
    if game.seats > 2:
        chains = layout.chains()
        random.shuffle(chains)
        return _cheapest(layout, chains[: GIFTS_COMPARED[level]])[0].opening
    if level == "easy":
        return _fewest_ready(layout, random)
    chains = layout.chains()
    random.shuffle(chains)
    if level == "medium":
        return random.choice(_cheapest(layout, chains)[0].slots)
    shortest = sorted(chains, key=lambda chain: len(chain.boxes))[:HARD_BREADTH]
    return min(
        shortest, key=lambda chain: _outlook(settle(layout.without(chain.opening)), HARD_SIGHT)
    ).opening


def _fewest_ready(layout: Layout, random: Random) -> int:
    slots = list(members(layout.empty))
    random.shuffle(slots)
    beside = layout.board.slot_boxes
    return min(slots[:EASY_BREADTH], key=lambda slot: sum(layout.gaps[box] == 2 for box in beside[slot]))


def _cheapest(layout: Layout, chains: list[Chain]) -> tuple[Chain, Captures]:
    """The chain whose opening gives away the fewest boxes, and that offer."""
    best, *others = sorted(chains, key=lambda chain: len(chain.boxes))
    best_offer = settle(layout.without(best.opening))
    for chain in others:
        if len(chain.boxes) >= best_offer.boxes:
            break
        if (offer := settle(layout.without(chain.opening))).boxes < best_offer.boxes:
            best, best_offer = chain, offer
    return best, best_offer


def _take_or_decline(offer: Captures) -> int:
    assert offer.take is not None
    if offer.decline is None or offer.free:
        return offer.take
    return offer.decline if _outlook_after(offer, HARD_SIGHT) < -offer.handout else offer.take


def _outlook(offer: Captures, sight: int) -> int:
    """The mover's gain over the next lines, if each side always gives away as little as it can."""
    return min(offer.boxes, sight) if offer.boxes + 1 >= sight else offer.value(_outlook_after(offer, sight))


def _outlook_after(offer: Captures, sight: int) -> int:
    if not offer.rest.empty:
        return 0
    return -_outlook(_cheapest(offer.rest, offer.rest.chains())[1], sight - offer.boxes - 1)
