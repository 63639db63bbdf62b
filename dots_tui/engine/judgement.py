"""The network's search of any position, boxes on offer included, and what it makes of each line."""

from collections.abc import Callable, Collection

from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.engine.tree import Root, chances, ranking, shared

_VISITS_AT_A_TIME = 8
_SURE = 0.99
_CALIBRATION = 2.1
"""The power of the odds: labels from imperfect play are too near even. Fitted on 5x5, with 36 to 42 slots empty."""
_MOST_CHANCE = 0.9999
"""Only a proof, or a lead of more boxes than are left, gives 0 or 1."""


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
        chance = max(self._taking.chance, 1 - self._declining.chance if self._declining else 0)
        chance = chance**_CALIBRATION / (chance**_CALIBRATION + (1 - chance) ** _CALIBRATION)
        return round(min(max(chance, 1 - _MOST_CHANCE), _MOST_CHANCE), 4)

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
        values = {}
        for slot in slots:
            after = settle(self._layout.without(slot))
            left = after.rest.boxes_left
            value = left - self._offer.rest.boxes_left - by_slot[slot] if slot in by_slot else rest_value
            values[slot] = self._layout.line_value(slot, after.value(max(-left, min(value, left))))
        return values

    def ranked(self, slots: list[int]) -> list[int]:
        """From the likeliest to win. They are chains' openings, or else the lines that take and decline."""
        if self._declining:
            gain = 1 - self._declining.chance - self._taking.chance
            declines = gain > 0 if abs(gain) > 1 - _SURE else self._rest_value() < -self._offer.handout
            return sorted(slots, key=lambda slot: (slot == self._offer.decline) != declines)
        openings = [self._taking.chains[number].opening for number in ranking(self._taking.moves)]
        return [slot for slot in openings if slot in slots] or slots

    def search_only(self, slots: list[int]) -> None:
        if not self._declining:
            self._taking.moves["barred"] = [chain.opening not in slots for chain in self._taking.chains]

    def _rest_value(self) -> int:
        root, lead = self._taking, self._lead
        if self._declining and 1 - self._declining.chance > root.chance:
            root, lead = self._declining, 2 * self._offer.handout - lead
        return root.forecast.median(lead, root.chance)
