"""Whole tournaments with random results, and each round checked from the rules alone.

`python -m tests.tournaments.events` prints the counts of the long test.
"""

import math
from collections import Counter
from copy import copy
from dataclasses import replace
from itertools import combinations, islice
from random import Random

from dots_tui.tournaments import formats
from dots_tui.tournaments.formats import History
from dots_tui.tournaments.records import Entrant, Meeting

SMALL = 10
"""Up to this many players, every possible round is tried."""


def every_pairing(players, may_meet):
    if not players:
        yield []
    for other in players[1:]:
        if may_meet(players[0], other):
            for rest in every_pairing([one for one in players[1:] if one != other], may_meet):
                yield [(players[0], other), *rest]


def most_games(players, may_meet):
    """Every round that has as many games as there can be."""
    for count in range(len(players) // 2, 0, -1):
        groups = combinations(players, 2 * count)
        if rounds := [pairs for group in groups for pairs in every_pairing(group, may_meet)]:
            return rounds
    return [[]]


class Event:
    """In a `rough` one, players come late, pause, return and withdraw, and games are forfeited or void."""

    def __init__(self, count, seed, rough):
        self.chance, self.rough, self.meetings, self.number = Random(seed), rough, [], 0
        self.entrants, self.late = [], [Entrant(one) for one in range(1, count + 1)]
        self.points, self.byes, self.met, self.colours = Counter(), Counter(), Counter(), {}
        self.tally = Counter(events=1)
        for _ in range(count - rough * self.chance.randint(0, count // 4)):
            self.enter()

    def enter(self):
        self.entrants.append(self.late.pop(0))
        self.colours[self.entrants[-1].id] = ""

    def come_and_go(self):
        if self.late and self.chance.random() < 0.5:
            self.enter()
        odds = {"active": (0.95, 0.04, 0.01), "paused": (0.6, 0.35, 0.05), "left": (0, 0, 1)}
        self.entrants = [
            replace(one, state=self.chance.choices([*odds], odds[one.state])[0]) for one in self.entrants
        ]

    def next_round(self):
        if self.rough and self.number:
            self.come_and_go()
        free = [one.id for one in self.entrants if one.state == "active"]
        return History(self.entrants, self.meetings), free

    def play(self, pairs):
        self.number += 1
        self.tally.update(rounds=1, games=sum(len(pair) == 2 for pair in pairs), thirds=self.thirds(pairs))
        seated = [one for pair in pairs for one in pair]
        assert len(seated) == len(set(seated))
        for pair in pairs:
            if len(pair) == 1:
                self.points[pair[0]] += 1
                self.byes[pair[0]] += 1
                self.meetings.append(Meeting(self.number, pair))
                continue
            (reason,) = self.chance.choices(["boxes", "abandoned", "void"], [50, 4 * self.rough, self.rough])
            winner = self.chance.choice({"boxes": [0, 1, 1, 2, 2], "abandoned": [1, 2], "void": [0]}[reason])
            self.meetings.append(Meeting(self.number, pair, None, winner, reason, finished_at=self.number))
            self.met[frozenset(pair)] += 1
            for side, one in enumerate(pair, 1) if reason != "void" else ():
                self.points[one] += (winner == side) if winner else 0.5
                self.colours[one] += " RB"[side]

    def thirds(self, pairs):
        games = [pair for pair in pairs if len(pair) == 2]
        return sum(
            (self.colours[red][-2:] == "RR") + (self.colours[blue][-2:] == "BB") for red, blue in games
        )

    def fewest_thirds(self, rounds):
        return min(
            sum(min(self.thirds([pair]), self.thirds([pair[::-1]])) for pair in pairs) for pairs in rounds
        )

    def times_met(self, first, second):
        return self.met[frozenset((first, second))]

    @property
    def imbalance(self):
        return max(abs(had.count("R") - had.count("B")) for had in self.colours.values())

    def goes_on(self, pairs, free):
        """Whether another Swiss round could follow that one."""
        after = copy(self)
        after.met = self.met + Counter(map(frozenset, pairs))
        after.byes = self.byes + Counter(pair[0] for pair in pairs if len(pair) == 1)
        return bool(after.swiss_rounds(free))

    def swiss_rounds(self, free, every=False):
        """Every round that the rules allow, by who has the bye. It is None in an even field."""
        fewest = min((self.byes[one] for one in free), default=0)
        due = [one for one in free if self.byes[one] == fewest] if len(free) % 2 else [None]
        for points in sorted({self.points[one] for one in due}) if len(free) > 1 else ():
            rounds = {
                bye: every_pairing([one for one in free if one != bye], lambda *two: not self.times_met(*two))
                for bye in due
                if self.points[bye] == points
            }
            # In a large field, one round for each bye shows that there is one.
            found = {
                bye: [*islice(some, None if every or len(free) <= SMALL else 1)]
                for bye, some in rounds.items()
            }
            if any(found.values()):
                return {bye: some for bye, some in found.items() if some}
        return {}


def check_swiss_colours(event, pairs, free, last):
    """No round has fewer third colours, unless the Swiss could not go on after it."""
    assert len(free) <= 14, "A larger field never needs a third colour."
    for bye, some in event.swiss_rounds(free, every=True).items():
        for games in some:
            if event.fewest_thirds([games]) < event.thirds(pairs):
                event.tally["better colours that led to a dead end"] += 1
                assert not last and event.goes_on(pairs, free)
                assert not event.goes_on([*games, (bye,)] if bye else games, free)


def swiss(count, seed, rough, rounds=None):
    event = Event(count, seed, rough)
    rounds = rounds or event.chance.randint(3, 9)
    for number in range(1, rounds + 1):
        history, free = event.next_round()
        pairs, allowed = formats.swiss(history, free, number == rounds), event.swiss_rounds(free)
        assert bool(pairs) == bool(allowed)
        if not pairs:
            event.tally["ran out"] += 1
            break
        assert sorted(one for pair in pairs for one in pair) == free
        assert not any(event.times_met(*pair) for pair in pairs if len(pair) == 2)
        (bye,) = [pair[0] for pair in pairs if len(pair) == 1] or [None]
        assert bye in allowed
        event.tally["byes"] += bye is not None
        if len(free) <= SMALL or event.thirds(pairs):
            event.tally["rounds by brute force"] += 1
            check_swiss_colours(event, pairs, free, last=number == rounds)
        event.play(pairs)
    return event


def robin(count, seed, rough, times=None):
    event = Event(count, seed, rough)
    times = times or event.chance.randint(1, 4 if count <= SMALL else 2)
    while True:
        history, free = event.next_round()
        pairs = formats.robin(history, free, times)
        if len(free) <= SMALL - 2:
            event.tally["rounds by brute force"] += 1
            allowed = most_games(free, lambda *two: event.times_met(*two) < times)
            assert sum(len(pair) == 2 for pair in pairs) == len(allowed[0])
            assert event.thirds(pairs) == event.fewest_thirds(allowed)
        if pairs:
            event.play(pairs)
        elif all(one.state != "paused" for one in event.entrants):
            break
    assert {event.times_met(*two) for two in combinations(free, 2)} <= {times} and max(
        event.met.values()
    ) <= times
    if not rough:
        assert event.number == times * (count - 1 + count % 2)
        assert not event.tally["thirds"] and event.imbalance <= times % 2
        seatings = Counter(meeting.entrant_ids for meeting in event.meetings if not meeting.bye)
        assert {*seatings.values()} <= {times // 2, (times + 1) // 2}
    return event


def arena(count, seed, rough):
    """Some games end while others go on, and nobody has waited for long."""
    event, playing = Event(count, seed, rough), []
    for _ in range(20):
        playing = [pair for pair in playing if event.chance.random() < 0.6]
        history, free = event.next_round()
        free = sorted(set(free).difference(*playing))
        pairs = formats.arena(history, free, 0 if playing else math.inf)
        if playing:
            assert not event.thirds(pairs)
        elif len(free) <= SMALL - 2:
            event.tally["rounds by brute force"] += 1
            allowed = most_games(free, lambda *_: True)
            assert len(pairs) == len(allowed[0]) and event.thirds(pairs) == event.fewest_thirds(allowed)
        event.play(pairs)
        playing += pairs
    return event


def sample(play, seeds, rough):
    """Each size from 3 to 30 in turn."""
    tally = Counter()
    for seed in seeds:
        event = play(3 + seed % 28, seed, rough)
        tally += event.tally + Counter({f"events out of balance by {event.imbalance}": 1})
    return tally


MANY = {swiss: range(36 * 28), robin: range(2 * 28), arena: range(12 * 28)}
"""Seeds. Results do not change a round robin's pairings, so it needs few."""

if __name__ == "__main__":
    for play, seeds in MANY.items():
        tally = sample(play, seeds, rough=False) + sample(play, seeds, rough=True)
        print(play.__name__, dict(sorted(tally.items())), flush=True)
