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

seeds = st.integers(0, 10**6)


def field(count):
    return [Entrant(number) for number in range(1, count + 1)]


def played(pairs, number, chance):
    return [
        Meeting(number, pair, winner=chance.choice([0, 1, 1, 2, 2]), finished_at=number) for pair in pairs
    ]


def every_pairing(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in every_pairing([one for one in players[1:] if one != other]):
            yield [(players[0], other), *rest]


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


@settings(max_examples=60)
@given(st.integers(2, 9), seeds)
def test_no_swiss_round_has_closer_scores_by_brute_force(count, seed):
    chance, entrants, meetings = Random(seed), field(count), []
    free = [one.id for one in entrants]
    for number in range(1, count + 2):
        history = History(entrants, meetings)
        score, met, reds = history.half_points, history.met, history.reds

        def cost(pairs, score=score, reds=reds):
            lopsided = sum(abs(reds[a]) > 1 and abs(reds[b]) > 1 and reds[a] * reds[b] > 0 for a, b in pairs)
            return lopsided, sum((score[a] - score[b]) ** 2 for a, b in pairs)

        fewest = min(met[one][BYE] for one in free)
        allowed = [
            pairs
            for pairs in every_pairing(free + [BYE] * (count % 2))
            if all(met[a][b] <= (fewest if b == BYE else 0) for a, b in pairs)
        ]
        if not (pairs := formats.swiss(history, free)):
            assert not allowed
            return
        assert cost([(*pair, BYE)[:2] for pair in pairs]) == min(map(cost, allowed))
        meetings += played(pairs, number, chance)
    raise AssertionError("There were more rounds than opponents.")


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
    assert max(map(abs, history.reds.values())) <= times % 2 and not formats.byes_owed(history)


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
        pairs = formats.arena(history, range(1, count + 1), rematch_before=0)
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
