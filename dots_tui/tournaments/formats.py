"""Who meets whom next, in each format. Every one is a cheapest matching of the players who are free."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

import rustworkx

from dots_tui.tournaments.records import Entrant, Meeting
from dots_tui.tournaments.standings import standings

Round = list[tuple[int, ...]]
"""Entrants' ids: Red and Blue, or one who has a bye."""
Cost = Callable[[int, int], int | None]
"""Of a game with the first as Red and the second as Blue; None if it may not be played."""

BYE = 0
"""Stands for the opponent of a player who has none."""
RED, BLUE = 1, -1
_CROWD, _REACH = 64, 20
_TIER = 2**22
"""So much that one step of a greater concern outweighs a lesser one across the whole round."""
_THIRD = _TIER**4
"""The cost of one colour three times running, which in every format is the greatest concern."""


def _tiers(*concerns: int) -> int:
    """Up to four, the greatest first."""
    total = 0
    for concern in concerns:
        total = total * _TIER + concern
    return total


class History:
    def __init__(self, entrants: Sequence[Entrant], meetings: Sequence[Meeting]) -> None:
        self.entrants, self.meetings = entrants, meetings
        self.half_points = Counter(
            {row.entrant.id: int(2 * row.points) for row in standings(entrants, meetings)}
        )
        self.met: dict[int, Counter[int]] = {entrant.id: Counter() for entrant in entrants}
        self.latest: dict[int, Meeting] = {}
        """Each player's last game."""
        self.seatings: Counter[tuple[int, ...]] = Counter()
        """How often that Red has played that Blue. A void game gives nobody a colour."""
        colours: dict[int, list[int]] = defaultdict(list)
        for meeting in meetings:
            red, blue = (*meeting.entrant_ids, BYE)[:2]
            self.met[red][blue] += 1
            if blue != BYE:
                self.met[blue][red] += 1
                self.latest[red] = self.latest[blue] = meeting
            if blue != BYE and meeting.reason != "void":
                self.seatings[red, blue] += 1
                colours[red].append(RED)
                colours[blue].append(BLUE)
        self.reds = Counter({one: sum(had) for one, had in colours.items()})
        """How many more games each has had as Red than as Blue."""
        self._last = Counter({one: had[-1] for one, had in colours.items()})
        self._last_two = Counter({one: sum(had[-2:]) for one, had in colours.items()})

    def thirds(self, red: int, blue: int) -> int:
        """How many of the two would have their colour three times running."""
        return (self._last_two[red] == 2 * RED) + (self._last_two[blue] == 2 * BLUE)

    def lopsided(self, red: int, blue: int) -> int:
        """By how much the two would be more than two games out of balance."""
        return max(0, self.reds[red] - 1) + max(0, -self.reds[blue] - 1)

    def undue(self, red: int, blue: int) -> int:
        """Least if each gets the colour that they have had less, or else did not have last time."""
        out_of_balance = max(0, self.reds[red]) + max(0, -self.reds[blue])
        return 3 * out_of_balance + (self._last[red] == RED) + (self._last[blue] == BLUE)


def _match(players: Sequence[int], cost: Cost) -> Round:
    """As many pairs as there can be, at the least cost, and in the order of `players`.

    rustworkx holds the interpreter's lock, and so the event loop. A crowd therefore first tries only near neighbours.
    """
    near = _match_within(_REACH, players, cost) if len(players) > _CROWD else []
    if len(near) == len(players) // 2 and all((cost(*pair) or 0) < _THIRD for pair in near):
        return near
    return _match_within(len(players), players, cost)


def _match_within(reach: int, players: Sequence[int], cost: Cost) -> Round:
    games: dict[tuple[int, ...], tuple[int, tuple[int, int]]] = {}
    for place, first in enumerate(players):
        for further, second in enumerate(players[place + 1 : place + 1 + reach], place + 1):
            for pair in ((first, second), (second, first)):
                price, other_way = cost(*pair), games.get((place, further))
                if price is not None and (other_way is None or price < other_way[0]):
                    games[place, further] = price, pair
    ceiling = 1 + max((price for price, _ in games.values()), default=0)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(players)
    graph.add_edges_from(
        [(place, further, ceiling - price) for (place, further), (price, _) in games.items()]
    )
    chosen = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [games[tuple(places)][1] for places in sorted(map(sorted, chosen))]


def _with_foresight(
    history: History, best: Round, others: Iterable[Round], next_round: Callable[[History], Round]
) -> Round:
    """`best`, unless another round, or other colours in one game, would leave a better round to follow."""

    def faults(pairs: Round) -> tuple[int, ...]:
        after = History(history.entrants, [*history.meetings, *(Meeting(0, pair) for pair in pairs)])
        following = next_round(after)
        thirds, lopsided = _colour_faults(history, pairs)
        thirds_next, lopsided_next = _colour_faults(after, following)
        return not following, thirds, thirds_next, lopsided, lopsided_next

    if not (best and any(faults(best))):
        return best
    flipped = ([pair[::-1] if pair == one else pair for pair in best] for one in best)
    return min(chain([best], others, flipped), key=faults)


def _colour_faults(history: History, pairs: Round) -> tuple[int, int]:
    games = [pair for pair in pairs if len(pair) == 2]
    return sum(history.thirds(*pair) for pair in games), sum(history.lopsided(*pair) for pair in games)


def swiss(history: History, free: Sequence[int], last: bool = True) -> Round:
    """Empty unless everyone can have a new opponent, but for one bye."""
    best = _swiss(history, free)
    most_met = max((len(history.met[one]) for one in free), default=0)
    # While each has yet to meet half of the others, a further round is sure to exist (Dirac's theorem).
    if last or len(free) > 2 * (most_met + 2):
        return best

    def score_of_bye(pairs: Round) -> list[int]:
        return [history.half_points[pair[0]] for pair in pairs if len(pair) == 1]

    others = (_swiss(history, free, avoid=pair) for pair in best)
    as_fair = (pairs for pairs in others if pairs and score_of_bye(pairs) == score_of_bye(best))
    return _with_foresight(history, best, as_fair, lambda after: _swiss(after, free))


def _swiss(history: History, free: Sequence[int], avoid: tuple[int, ...] = ()) -> Round:
    if len(free) < 2:
        return []
    score, met = history.half_points, history.met
    players = [*sorted(free, key=lambda one: -score[one]), *[BYE] * (len(free) % 2)]
    place = {one: index for index, one in enumerate(players)}
    avoided = {*avoid, BYE} if len(avoid) == 1 else {*avoid}

    def cost(may_sit_out: set[int], red: int, blue: int) -> int | None:
        if red == BYE or (red in avoided and blue in avoided):
            return None
        apart = abs(place[red] - place[blue])
        if blue == BYE:
            return apart if red in may_sit_out else None
        if met[red][blue]:
            return None
        gap = (score[red] - score[blue]) ** 2
        lesser = _tiers(history.lopsided(red, blue), gap, history.undue(red, blue), apart)
        return history.thirds(red, blue) * _THIRD + lesser

    for group in _due_a_bye(history, free) if BYE in place else [set()]:
        if 2 * len(pairs := _match(players, partial(cost, group))) == len(players):
            return [pair[:1] if BYE in pair else pair for pair in pairs]
    return []


def _due_a_bye(history: History, free: Sequence[int]) -> list[set[int]]:
    """Those who have had the fewest, in groups of equal score, the lowest first."""
    fewest = min(history.met[one][BYE] for one in free)
    due = {one: history.half_points[one] for one in free if history.met[one][BYE] == fewest}
    return [{one for one in due if due[one] == score} for score in sorted({*due.values()})]


def robin(history: History, free: Sequence[int], times: int) -> Round:
    return _with_foresight(
        history, _robin(history, free, times), (), lambda after: _robin(after, free, times)
    )


def _robin(history: History, free: Sequence[int], times: int) -> Round:
    """The games that are still owed, earliest in the Berger tables first. So one that was missed is made up.

    Two who meet again change colours. In an even field each further cycle begins one round later in the tables:
    in their own order, some players would have one colour three times running.
    """
    paired = {one for one, met in history.met.items() if met}
    field = [entrant.id for entrant in history.entrants if entrant.entered or entrant.id in paired]
    seat, rounds = {one: index for index, one in enumerate(field)}, len(field) - 1 + len(field) % 2

    def cost(red: int, blue: int) -> int | None:
        if (cycle := history.met[red][blue]) >= times:
            return None
        low, high = sorted((seat[red], seat[blue]))
        in_tables = (low + (low if high == rounds else high)) % rounds
        low_opens = (in_tables + 1 if high == rounds else low + high) % 2
        ahead = history.seatings[red, blue] - history.seatings[blue, red]
        out_of_turn = ahead > 0 if ahead else low_opens != (seat[red] == low)
        number = cycle * rounds + (in_tables - (0 if len(field) % 2 else cycle)) % rounds
        return history.thirds(red, blue) * _THIRD + _tiers(number, history.lopsided(red, blue), out_of_turn)

    pairs = _match(sorted(free), cost)
    spare = set(free).difference(*pairs) if pairs and len(field) % 2 else ()
    return pairs + [(one,) for one in sorted(spare) if history.met[one][BYE] < times]


def byes_owed(history: History, free: Sequence[int]) -> Counter[int]:
    """At the end of a round robin, one for each chance to score that others had, against someone who has gone."""
    chances = {one: met.total() for one, met in history.met.items()}
    most = max(chances.values(), default=0)
    return +Counter({one: most - chances[one] for one in free})


def arena(history: History, free: Sequence[int], rested_before: float) -> Round:
    """Two who have just met, or are both due one colour, play only if their games ended before `rested_before`."""
    latest, score = history.latest, history.half_points
    longest_wait_first = sorted(free, key=lambda one: latest[one].round if one in latest else 0)

    def cost(red: int, blue: int) -> int | None:
        games = [latest[one] for one in (red, blue) if one in latest]
        again, thirds = len(games) == 2 and games[0] is games[1], history.thirds(red, blue)
        if (again or thirds) and min(game.finished_at or 0 for game in games) > rested_before:
            return None
        waits = sum(game.round for game in games)  # This decides who is left over.
        fit = 100 * history.met[red][blue] + abs(score[red] - score[blue]) + history.undue(red, blue)
        return thirds * _THIRD + _tiers(again, waits, history.lopsided(red, blue), fit)

    return _match(longest_wait_first, cost)
