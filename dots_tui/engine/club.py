"""Club and Veteran: which lines they consider, and how well they see. `counting` then compares those lines.

All their effort is counted in chains and playouts, never in time, so they are as strong on any machine.
"""

from dataclasses import dataclass
from random import Random

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import LONG, Chain, Layout
from dots_tui.rules import Game


@dataclass(frozen=True, slots=True)
class Skill:
    sight: tuple[int, int]
    """It always sees to the end through the first number of chains, and never through more than the second."""
    counts_from: int
    """With more safe lines than this it draws any of them."""
    breadth: int
    """How many lines it compares when it cannot see to the end."""
    playouts: int
    """How often it then counts each of them out."""


SKILLS = {"club": Skill((6, 14), 5, 2, 1), "veteran": Skill((12, 20), 8, 4, 2)}


@dataclass(frozen=True, slots=True)
class Shortlist:
    slots: tuple[int, ...]
    """The most natural first."""
    playouts: int
    """For each of them. With none, they are solved."""
    seed: int


def shortlist(game: Game, skill: Skill, random: Random) -> Shortlist:
    layout = Layout.of(game)
    offer = settle(layout)
    chains = offer.rest.chains()
    random.shuffle(chains)
    safe = [chain.opening for chain in chains if not chain.boxes]
    sees_all = len(chains) <= random.randint(*skill.sight)
    if offer.take is not None:
        may_decline = not offer.free and (sees_all or not safe)
        slots = [offer.take, offer.decline] if may_decline and offer.decline is not None else [offer.take]
    elif sees_all:
        slots = _least_generous(layout, chains)
    elif len(safe) > skill.counts_from:
        slots = safe[:1]
    else:
        slots = (safe or _least_generous(layout, chains))[: skill.breadth]
    return Shortlist(tuple(slots), 0 if sees_all else skill.playouts, random.getrandbits(62))


def _least_generous(layout: Layout, chains: list[Chain]) -> list[int]:
    """Their openings, the smallest gift first. Those that give a long chain only if there is no other."""
    gifts = {chain.opening: settle(layout.without(chain.opening)).boxes for chain in chains}
    slots = sorted(gifts, key=gifts.__getitem__)
    return [slot for slot in slots if gifts[slot] < LONG] or slots
