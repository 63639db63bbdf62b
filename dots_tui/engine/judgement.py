"""The network's search of any position, boxes on offer included, and what it makes of each line."""

from collections.abc import Callable, Collection

import numpy as np

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.tree import Root, chances, ranking, shared

_VISITS_AT_A_TIME = 8
_SURE = 0.99
_CALIBRATION = 2.1
"""The power of the odds: labels from imperfect play are too near even. Fitted on 5x5, with 36 to 42 slots empty."""
_MOST_CHANCE = 0.9999
"""Only a proof, or a lead of more boxes than are left, gives 0 or 1."""


def _calibrated(chance: float) -> float:
    chance = min(max(float(chance), 0), 1)
    chance = chance**_CALIBRATION / (chance**_CALIBRATION + (1 - chance) ** _CALIBRATION)
    return round(min(max(chance, 1 - _MOST_CHANCE), _MOST_CHANCE), 4)


class Judgement:
    """The first figures are the network's alone, and `think` improves them. Making another ends this one."""

    def __init__(self, layout: Layout, lead: int) -> None:
        tree = shared()
        tree.make_room()
        self._layout, self._offer = layout, settle(layout)
        self._lead = lead + self._offer.boxes
        self._taking = tree.root(self._offer.rest, self._lead)
        self._declining: Root | None = None
        if self._offer.handout:
            self._declining = tree.root(self._offer.rest, 2 * self._offer.handout - self._lead)

    @classmethod
    def for_play(cls, layout: Layout, lead: int) -> "Judgement":
        """If the result is all but settled every line looks alike, so this plays for a margin that is in doubt."""
        plain = cls(layout, lead)
        forecast, offer = plain._taking.forecast, plain._offer
        if offer.handout:
            return plain
        doubtful = min(
            max(lead, 1 - offer.value(forecast.reached(1 - _SURE))), 1 - offer.value(forecast.reached(_SURE))
        )
        return plain if doubtful == lead else cls(layout, doubtful)

    def think(self, time_is_up: Callable[[], bool]) -> None:
        """Ends early if the tree is full, or there is nothing to search."""
        roots = [root for root in (self._taking, self._declining) if root and root.chains]
        while roots and not time_is_up() and all(root.grow(_VISITS_AT_A_TIME) for root in roots):
            pass

    @property
    def win(self) -> float:
        if abs(lead := self._lead - self._offer.boxes) > self._layout.boxes_left:
            return float(lead > 0)
        return _calibrated(max(self._taking.chance, 1 - self._declining.chance if self._declining else 0))

    @property
    def value(self) -> int:
        return self._offer.value(self._rest_value())

    def line_values(self, slots: Collection[int]) -> dict[int, int]:
        """A line either leaves the same position once every box is taken, or opens one of its chains as well."""
        root, rest_value = self._taking, self._rest_value()
        opened = [
            min(forecast.median(self._lead, chance) if visits else forecast.reached(0.5), rest_value)
            for forecast, chance, visits in zip(
                root.forecasts, chances(root.moves), root.moves["visits"], strict=True
            )
        ]
        if opened:
            # Each of several moves may be unlikely to reach a value that one of them surely does.
            opened[max(ranking(root.moves), key=opened.__getitem__)] = rest_value
        by_slot = {
            slot: value for chain, value in zip(root.chains, opened, strict=True) for slot in chain.slots
        }
        return {slot: self._worth(slot, slot in by_slot)(by_slot.get(slot, rest_value)) for slot in slots}

    def line_wins(self, slots: Collection[int]) -> dict[int, float]:
        """Each line's chance. The best one's is `win`."""
        root, (best, lead) = self._taking, self._best_root()
        spreads = {
            slot: forecast.spread(self._lead, chance)
            for chain, forecast, chance in zip(root.chains, root.forecasts, chances(root.moves), strict=True)
            for slot in chain.slots
        }
        whole, boxes = best.forecast.spread(lead, best.chance), self._offer.rest.boxes_left
        ahead, win, wins = self._lead - self._offer.boxes, self.win, {}
        for slot in slots:
            worth = self._worth(slot, slot in spreads)
            results = np.sign([ahead + worth(value) for value in range(-boxes, boxes + 1, 2)])
            wins[slot] = min(win, _calibrated((1 + results @ spreads.get(slot, whole)) / 2))
        return wins

    def _worth(self, slot: int, opens: bool) -> Callable[[int], int]:
        """A line's value, from that of the chain that it opens, or else from that of the rest."""
        after = settle(self._layout.without(slot))
        left, closed = after.rest.boxes_left, self._layout.closes(slot)
        fallen = self._offer.rest.boxes_left - left

        def worth(value: int) -> int:
            reply = after.value(max(-left, min(-fallen - value if opens else value, left)))
            return closed + reply if closed else -reply

        return worth

    def ranked(self, slots: list[int]) -> list[int]:
        """From the likeliest to win. They are chains' openings, or else the lines that take and decline."""
        if self._declining:
            gain = 1 - self._declining.chance - self._taking.chance
            declines = gain > 0 if abs(gain) > 1 - _SURE else self._rest_value() < -self._offer.handout
            return sorted(slots, key=lambda slot: (slot == self._offer.decline) != declines)
        openings = [self._taking.chains[number].opening for number in ranking(self._taking.moves)]
        return [slot for slot in openings if slot in slots] or slots

    def search_only(self, slots: list[int]) -> None:
        if self._offer.take is None:
            self._taking.moves["barred"] = [chain.opening not in slots for chain in self._taking.chains]

    def _best_root(self) -> tuple[Root, int]:
        """With its mover's lead."""
        if self._declining and 1 - self._declining.chance > self._taking.chance:
            return self._declining, 2 * self._offer.handout - self._lead
        return self._taking, self._lead

    def _rest_value(self) -> int:
        root, lead = self._best_root()
        return root.forecast.median(lead, root.chance)
