"""Properties of pairing, over whole tournaments with random results."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dots_tui.tournaments import formats
from dots_tui.tournaments.formats import BYE, History
from dots_tui.tournaments.records import Entrant, Meeting
from dots_tui.tournaments.standings import standings
from tests.tournaments import events

seeds = st.integers(0, 10**6)


def field(count):
    return [Entrant(number) for number in range(1, count + 1)]


def played(pairs, number, chance):
    return [
        Meeting(number, pair, winner=chance.choice([0, 1, 1, 2, 2]), finished_at=number) for pair in pairs
    ]


def games(meetings):
    return Counter(frozenset(meeting.entrant_ids) for meeting in meetings if not meeting.bye)


@settings(max_examples=60)
@given(st.integers(2, 40), st.integers(1, 9), seeds)
def test_swiss_seats_everyone_once_and_repeats_neither_a_game_nor_a_bye(count, rounds, seed):
    chance, entrants, meetings = Random(seed), field(count), []
    for number in range(1, rounds + 1):
        history, free = History(entrants, meetings), [one.id for one in entrants if chance.random() < 0.9]
        pairs = formats.swiss(history, free, last=number == rounds)
        assert pairs or len(free) < 2 * number
        assert sorted(one for pair in pairs for one in pair) == (free if pairs else [])
        byes = [pair[0] for pair in pairs if len(pair) == 1]
        assert len(byes) <= 1
        assert all(history.met[bye][BYE] <= history.met[one][BYE] for bye in byes for one in free)
        meetings += played(pairs, number, chance)
    assert set(games(meetings).values()) <= {1}


@pytest.mark.parametrize("rough", [False, True], ids=["smooth", "rough"])
@pytest.mark.parametrize("play", [events.swiss, events.robin, events.arena])
@pytest.mark.parametrize("events_run", ["few", pytest.param("many", marks=pytest.mark.slow)])
def test_byes_and_colours_keep_to_the_rules(play, rough, events_run):
    tally = events.sample(play, events.MANY[play] if events_run == "many" else [*range(8), 13, 22], rough)
    assert tally["rounds by brute force"] > 0


def test_the_last_bye_goes_to_the_lowest_scorer_and_not_to_the_leader():
    entrants, meetings = field(5), []
    for number, results in enumerate(["AB DC E", "DA EB C", "DE AC B"], 1):
        pairs = formats.swiss(History(entrants, meetings), range(1, 6), last=False)
        winners_first = [tuple(map(" ABCDE".index, result)) for result in results.split()]
        assert {*map(frozenset, pairs)} == {*map(frozenset, winners_first)}
        winners = {result[0] for result in winners_first}
        meetings += [Meeting(number, pair, winner=1 if pair[0] in winners else 2) for pair in pairs]
    for last in (True, False):
        assert (1,) in formats.swiss(History(entrants, meetings), range(1, 6), last)


@pytest.mark.slow
def test_nobody_in_a_swiss_of_25_has_a_colour_three_times_running():
    for seed in range(60):
        event = events.swiss(25, seed, rough=False, rounds=5)
        assert event.number == 5 and event.imbalance <= 2
        assert not any("RRR" in had or "BBB" in had for had in event.colours.values())


@pytest.mark.parametrize("times", [2, 3, 4])
@pytest.mark.parametrize("count", [2, 4, 6])
def test_nobody_in_a_round_robin_has_a_colour_three_times_running(count, times):
    colours = events.robin(count, 0, rough=False, times=times).colours.values()
    assert not any("RRR" in had or "BBB" in had for had in colours)


@pytest.mark.parametrize("count", [3, 4, 5, 6, 8])
def test_a_round_robin_that_began_with_its_cycles_in_one_order_is_played_out(count):
    """Earlier versions paired it so, and a database may hold one at any round."""
    entrants, seats, times = field(count), count + count % 2, 3
    stored = [
        Meeting(cycle * (seats - 1) + number + 1, tuple(one + 1 for one in pair if one < count), winner=1)
        for cycle in range(times)
        for number in range(seats - 1)
        for low, high in combinations(range(seats), 2)
        if (low + (low if high == seats - 1 else high)) % (seats - 1) == number
        for pair in [(low, high) if (low + high + cycle) % 2 else (high, low)]
    ]
    for number in range(1, stored[-1].round):
        meetings = [meeting for meeting in stored if meeting.round <= number]
        while pairs := formats.robin(History(entrants, meetings), range(1, count + 1), times):
            meetings += played(pairs, meetings[-1].round + 1, Random(0))
        assert games(meetings) == {frozenset(pair): times for pair in combinations(range(1, count + 1), 2)}
        assert {row.byes for row in standings(entrants, meetings)} == {times * (count % 2)}


@settings(max_examples=60)
@given(st.integers(2, 9), seeds)
def test_no_swiss_round_with_as_fair_a_bye_and_colours_has_closer_scores(count, seed):
    event = events.Event(count, seed, rough=False)

    def cost(pairs):
        two = [pair for pair in pairs if len(pair) == 2]
        reds = {one: had.count("R") - had.count("B") for one, had in event.colours.items()}
        colours = [
            min(
                (event.thirds([(a, b)]), max(0, reds[a] - 1) + max(0, -reds[b] - 1))
                for a, b in (pair, pair[::-1])
            )
            for pair in two
        ]
        return *map(sum, zip(*colours, strict=True)), sum(
            (event.points[a] - event.points[b]) ** 2 for a, b in two
        )

    while pairs := formats.swiss(*(state := event.next_round())):
        assert cost(pairs) == min(cost(one) for some in event.swiss_rounds(state[1]).values() for one in some)
        event.play(pairs)
    assert event.number <= count and not event.swiss_rounds(state[1])


@pytest.mark.slow
@settings(max_examples=20)
@given(st.integers(16, 120), seeds)
def test_swiss_balances_who_opens(count, seed):
    chance, entrants, meetings = Random(seed), field(count), []
    for number in range(1, 8):
        meetings += played(formats.swiss(History(entrants, meetings), range(1, count + 1)), number, chance)
        assert max(map(abs, History(entrants, meetings).reds.values())) <= 2


def test_a_crowd_pairs_equal_scores_and_looks_further_when_neighbours_have_met():
    chance, entrants, meetings, free = Random(0), field(200), [], range(1, 201)
    for number in range(1, 6):
        history = History(entrants, meetings)
        pairs = formats.swiss(history, free)
        unequal = [(a, b) for a, b in pairs if history.half_points[a] != history.half_points[b]]
        assert len(pairs) == 100 and len(unequal) < len({history.half_points[one] for one in free})
        meetings += played(pairs, number, chance)
    void = [Meeting(1, (1, other), winner=0, reason="void") for other in range(2, 200)]
    assert {1, 200} in map(set, formats.swiss(History(entrants, void), free))


@pytest.mark.parametrize("count", [5, 6])
def test_a_small_swiss_steers_clear_of_a_dead_end(count):
    for seed in range(40):
        chance, entrants, meetings = Random(seed), field(count), []
        for number in range(1, 6):
            pairs = formats.swiss(History(entrants, meetings), range(1, count + 1), last=number == 5)
            meetings += played(pairs, number, chance)
        assert len(games(meetings)) == count * (count - 1) // 2


@pytest.mark.parametrize("times", [1, 2, 3])
@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 13, 24])
def test_a_round_robin_takes_the_fewest_rounds(count, times):
    entrants, meetings, number = field(count), [], 0
    while pairs := formats.robin(History(entrants, meetings), range(1, count + 1), times):
        meetings += played(pairs, number := number + 1, Random(number))
    history = History(entrants, meetings)
    assert number == times * (count - 1 + count % 2)
    assert games(meetings) == {frozenset(pair): times for pair in combinations(range(1, count + 1), 2)}
    assert {row.byes for row in standings(entrants, meetings)} == {times * (count % 2)}
    assert max(map(abs, history.reds.values())) <= times % 2 and not formats.byes_owed(
        history, range(1, count + 1)
    )


@settings(max_examples=40)
@given(st.integers(3, 10), seeds)
def test_a_round_robin_makes_up_games_for_the_late_and_the_absent(count, seed):
    chance, meetings = Random(seed), []
    for number in range(1, 40):
        entrants = field(count - (number < 3))
        free = [one.id for one in entrants if number > 6 or chance.random() < 0.8]
        meetings += played(formats.robin(History(entrants, meetings), free, 1), number, chance)
    assert games(meetings) == {frozenset(pair): 1 for pair in combinations(range(1, count + 1), 2)}


@settings(max_examples=30)
@given(st.integers(3, 15), seeds)
def test_an_arena_leaves_at_most_one_out_and_never_twice_running(count, seed):
    chance, entrants, meetings, left_out = Random(seed), field(count), [], set()
    for number in range(1, 9):
        history = History(entrants, meetings)
        pairs = formats.arena(history, range(1, count + 1), rested_before=0)
        before, left_out = left_out, set(range(1, count + 1)).difference(*pairs)
        assert len(left_out) == count % 2 and not before & left_out
        assert not games(played(pairs, 0, chance)) & games(one for one in meetings if one.round == number - 1)
        meetings += played(pairs, number, chance)


def test_ties_go_by_sonneborn_berger_and_then_boxes():
    meetings = [
        Meeting(1, (1, 2), winner=2, boxes=(1, 3)),
        Meeting(1, (3, 4), winner=0, boxes=(2, 2)),
        Meeting(1, (5,)),
        Meeting(2, (1, 6), winner=1, boxes=(4, 0)),
        Meeting(2, (2, 5), winner=0, reason="void"),
        Meeting(2, (4, 3), winner=0, boxes=(3, 3)),
        Meeting(3, (6, 2)),
    ]
    rows = [
        (r.entrant.id, r.points, r.sonneborn_berger, r.boxes, r.form) for r in standings(field(6), meetings)
    ]
    assert rows == [
        (3, 1, 1, 5, "DD"),
        (4, 1, 1, 5, "DD"),
        (2, 1, 1, 3, "W"),
        (1, 1, 0, 5, "LW"),
        (5, 1, 0, 0, "B"),
        (6, 0, 0, 0, "L"),
    ]
