import math

import pytest

from dots_tui.engine.timing import Allowance


def test_an_allowance_is_spent_and_comes_back_steadily():
    now = [0.0]
    allowance = Allowance(6, lambda: now[0])
    allowance.charge(1, 4)
    assert (allowance.seconds_left(1), allowance.seconds_left(2)) == pytest.approx((2, 6))
    allowance.charge(1, 1000)
    assert (allowance.seconds_left(1), allowance.wait_for_half(1)) == (0, 30)
    now[0] = 30
    assert (allowance.seconds_left(1), allowance.wait_for_half(1)) == pytest.approx((3, 0))
    now[0] = 1000
    assert allowance.seconds_left(1) == pytest.approx(6)


def test_without_a_limit_or_a_player_nothing_is_counted():
    for allowance, who in (Allowance(None), 1), (Allowance(6), None):
        allowance.charge(who, 1000)
        assert (allowance.seconds_left(who), allowance.wait_for_half(who)) == (math.inf, 0)


def test_only_what_is_above_half_is_spare():
    allowance = Allowance(30, lambda: 0)
    allowance.charge(1, 10)
    assert (allowance.spare_seconds(1), allowance.spare_seconds(2)) == (5, 15)
    assert Allowance(None).spare_seconds(1) == math.inf
