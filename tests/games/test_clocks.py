import pytest

from dots_tui.games.clocks import TimeControl, clock_face, parse_clock
from dots_tui.online.terms import parse_room_code, parse_terms
from tests.support.play import refused


@pytest.mark.parametrize(
    ("typed", "base_ms", "increment_ms"),
    [
        ("5+3", 300_000, 3000),
        (" 10 ", 600_000, 0),
        ("0.05+0", 3000, 0),
        ("1/2+1", 30_000, 1000),
        ("½ + 0,5", 30_000, 500),
    ],
)
def test_a_clock_is_minutes_plus_seconds(typed, base_ms, increment_ms):
    control = parse_clock(typed)
    assert control == TimeControl(base_ms, increment_ms) == parse_clock(str(control))


@pytest.mark.parametrize("typed", ["0+3", "-1+0", "5+", "181+0", "5+181", "nan", "1e9", "1/0", ""])
def test_a_bad_clock_is_refused(typed):
    with refused("bad-clock"):
        parse_clock(typed)


def test_terms_ignore_case_and_spaces():
    assert [str(parse_terms(typed)) for typed in ("", "3", "4 X 5  5 + 3", "5×5 None")] == [
        "5x5 none",
        "3x3 none",
        "4x5 5+3",
        "5x5 none",
    ]


def test_terms_may_be_any_distance_apart():
    """Quadratic time would be hours."""
    assert str(parse_terms((" " * 1_000_000).join(["4", "x", "5", "5", "+3"]))) == "4x5 5+3"


def test_a_clock_shows_zero_only_when_it_has_run_out():
    assert [clock_face(ms) for ms in (0, 1, 60_000, 600_001)] == ["0:00", "0:01", "1:00", "10:01"]


@pytest.mark.parametrize("typed", ["", "a;rm", "$(x)", "-t", "x" * 33, "\x1b[0m"])
def test_a_room_code_holds_nothing_that_a_shell_would_act_on(typed):
    with refused("bad-room"):
        parse_room_code(typed)


def test_a_long_clock_is_rounded_up_to_the_minute_and_correspondence_always():
    times = (1, 3 * 3_600_000, 3 * 3_600_000 + 1, 86_400_000 - 1)
    assert [clock_face(ms) for ms in times] == ["0:01", "180:00", "3h 01m", "1d 0h"]
    assert [clock_face(ms, by_days=True) for ms in times] == ["0h 01m", "3h 00m", "3h 01m", "1d 0h"]
