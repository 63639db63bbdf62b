"""Who meets whom next, in each format. Every one is a cheapest matching of the players who are free."""

from collections import Counter
from collections.abc import Callable, Sequence

import rustworkx

from dots_tui.tournaments.records import Entrant, Meeting
from dots_tui.tournaments.standings import standings

Round = list[tuple[int, ...]]
"""Entrants' ids: Red and Blue, or one who has a bye."""
Cost = Callable[[int, int], int | None]
"""Of pairing two players; None if they may not meet."""

BYE = 0
"""Stands for the opponent of a player who has none."""
_CROWD, _REACH = 64, 20
_TIER = 10**6
"""So much that one step of a greater concern outweighs a lesser one across the whole round."""


class History:
    def __init__(self, entrants: Sequence[Entrant], meetings: Sequence[Meeting]) -> None:
        self.entrants, self.meetings = entrants, meetings
        self.half_points = Counter(
            {row.entrant.id: int(2 * row.points) for row in standings(entrants, meetings)}
        )
        self.met: dict[int, Counter[int]] = {entrant.id: Counter() for entrant in entrants}
        self.latest: dict[int, Meeting] = {}
        """Each player's last game."""
        self.reds: Counter[int] = Counter()
        """How many more games each has had as Red than as Blue."""
        for meeting in meetings:
            red, blue = (*meeting.entrant_ids, BYE)[:2]
            self.met[red][blue] += 1
            if blue != BYE:
                self.met[blue][red] += 1
                self.latest[red] = self.latest[blue] = meeting
                self.reds[red] += 1
                self.reds[blue] -= 1

    def seated(self, first: int, second: int) -> tuple[int, ...]:
        """Red is whoever has been Red less, or else was not last time."""
        if second == BYE:
            return (first,)
        return tuple(sorted((first, second), key=lambda one: (self.reds[one], self._was_red(one))))

    def _was_red(self, one: int) -> float:
        return self.latest[one].entrant_ids[0] == one if one in self.latest else 0.5


def _match(players: Sequence[int], cost: Cost) -> list[tuple[int, int]]:
    """As many pairs as there can be, at the least cost, and in the order of `players`.

    rustworkx holds the interpreter's lock, and so the event loop. A crowd therefore first tries only near neighbours.
    """
    near = _match_within(_REACH, players, cost) if len(players) > _CROWD else []
    return near if len(near) == len(players) // 2 else _match_within(len(players), players, cost)


def _match_within(reach: int, players: Sequence[int], cost: Cost) -> list[tuple[int, int]]:
    costs = [
        (first, second, price)
        for first in range(len(players))
        for second in range(first + 1, min(first + 1 + reach, len(players)))
        if (price := cost(players[first], players[second])) is not None
    ]
    ceiling = 1 + max((price for _, _, price in costs), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(players)
    graph.add_edges_from([(first, second, ceiling - price) for first, second, price in costs])
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[first], players[second]) for first, second in sorted(map(sorted, pairs))]


def swiss(history: History, free: Sequence[int], last: bool = True) -> Round:
    """Empty unless everyone can have a new opponent, but for one bye."""
    best = _swiss(history, free)
    most_met = max((len(history.met[one]) for one in free), default=0)
    # While each has yet to meet half of the others, a further round is sure to exist (Dirac's theorem).
    if last or len(free) > 2 * (most_met + 2):
        return best

    def leaves_a_round(pairs: Round) -> bool:
        meetings = [*history.meetings, *(Meeting(0, pair) for pair in pairs)]
        return bool(pairs and _swiss(History(history.entrants, meetings), free))

    if leaves_a_round(best):
        return best
    return next(filter(leaves_a_round, (_swiss(history, free, avoid=pair) for pair in best)), best)


def _swiss(history: History, free: Sequence[int], avoid: tuple[int, ...] = ()) -> Round:
    if len(free) < 2:
        return []
    score, reds, met = history.half_points, history.reds, history.met
    players = [*sorted(free, key=lambda one: -score[one]), *[BYE] * (len(free) % 2)]
    place = {one: index for index, one in enumerate(players)}
    fewest_byes, avoided = min(met[one][BYE] for one in free), {*avoid, BYE} if len(avoid) == 1 else {*avoid}

    def cost(first: int, second: int) -> int | None:
        if met[first][second] > (fewest_byes if second == BYE else 0) or (
            first in avoided and second in avoided
        ):
            return None
        # If both are due the same colour, one falls further behind. Three behind is worse than unequal scores.
        clash = min(abs(reds[first]), abs(reds[second])) if reds[first] * reds[second] > 0 else 0
        gap = (score[first] - score[second]) ** 2
        return (((clash > 1) * _TIER + gap) * _TIER + clash) * _TIER + place[second] - place[first]

    pairs = _match(players, cost)
    return [history.seated(*pair) for pair in pairs] if 2 * len(pairs) == len(players) else []


def robin(history: History, free: Sequence[int], times: int) -> Round:
    """The games that are still owed, earliest in the Berger tables first. So one that was missed is made up."""
    paired = {one for one, met in history.met.items() if met}
    field = [entrant.id for entrant in history.entrants if entrant.entered or entrant.id in paired]
    seat, rounds = {one: index for index, one in enumerate(field)}, len(field) - 1 + len(field) % 2

    def cost(first: int, second: int) -> int | None:
        low, high = sorted((seat[first], seat[second]))
        met = history.met[first][second]
        return met * rounds + (low + (low if high == rounds else high)) % rounds if met < times else None

    pairs: Round = [
        (first, second) if (seat[first] + seat[second] + history.met[first][second]) % 2 else (second, first)
        for first, second in _match(sorted(free), cost)
    ]
    spare = set(free).difference(*pairs) if pairs and len(field) % 2 else ()
    return pairs + [(one,) for one in sorted(spare) if history.met[one][BYE] < times]


def byes_owed(history: History) -> Counter[int]:
    """At the end of a round robin, one for each chance to score that others had, against someone who has gone."""
    chances = {one: met.total() for one, met in history.met.items()}
    most = max(chances.values(), default=0)
    return +Counter({one.id: most - chances[one.id] for one in history.entrants if one.state == "active"})


def arena(history: History, free: Sequence[int], rematch_before: float) -> Round:
    """Two who have just met do so again only if that game ended before `rematch_before`."""
    latest, score = history.latest, history.half_points
    longest_wait_first = sorted(free, key=lambda one: latest[one].round if one in latest else 0)

    def cost(first: int, second: int) -> int | None:
        again = first in latest and latest[first] is latest.get(second)
        if again and (latest[first].finished_at or 0) > rematch_before:
            return None
        # This decides who is left over.
        waits = sum(latest[one].round for one in (first, second) if one in latest)
        return ((again * _TIER + waits) * _TIER + history.met[first][second]) * _TIER + abs(
            score[first] - score[second]
        )

    return [history.seated(*pair) for pair in _match(longest_wait_first, cost)]
